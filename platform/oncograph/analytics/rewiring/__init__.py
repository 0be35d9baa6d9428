"""Networks that differ between groups of patients, or that copy number drives."""

METHODS = ("dingo", "epoc")
