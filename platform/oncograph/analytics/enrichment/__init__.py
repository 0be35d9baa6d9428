"""Gene sets that stand out in a list, a ranking or a network."""

METHODS = ("ora", "gsea", "ssgsea")
