"""Patient subtypes from several omics layers."""

METHODS = ("snf", "wsnf", "csprv")
