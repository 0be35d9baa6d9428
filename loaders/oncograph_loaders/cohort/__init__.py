"""Puts a cohort together: its layers' features, its samples and their clinical values."""
