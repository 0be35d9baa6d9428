"""Synthetic studies with planted truth. Start from `simulation.study.simulate`."""
