"""Checks on samples before any analysis."""

METHODS = ("outliers",)
