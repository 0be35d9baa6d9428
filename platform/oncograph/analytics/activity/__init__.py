"""The activity of regulators, read from their targets."""

METHODS = ("viper", "marina")
