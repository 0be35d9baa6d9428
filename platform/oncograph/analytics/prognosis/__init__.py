"""Association with survival."""

METHODS = ("survival",)
