"""The structure of any stored network, inferred or curated."""

METHODS = ("topology", "compare-networks", "gpea", "cancer-share")
