"""Co-expression networks, their modules and hubs."""

METHODS = ("wgcna", "module-trait", "hubs", "preservation", "projection", "lmqcm", "cci", "dime", "kinc")
