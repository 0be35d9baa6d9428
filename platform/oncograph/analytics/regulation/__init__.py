"""Regulatory networks inferred from expression."""

METHODS = ("relevance", "clr", "c3net", "bc3net", "aracne")
