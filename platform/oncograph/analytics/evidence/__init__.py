"""What several runs say together."""

METHODS = ("candidates",)
