"""Sparse models of a trait or of survival."""

METHODS = ("signature", "apply-signature")
