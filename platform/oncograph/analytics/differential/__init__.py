"""Differences in expression between groups of samples."""

METHODS = ("limma", "anova")
