"""Genes, modules and pathways that mark each stage of a disease."""

METHODS = ("stage-genes", "stage-modules", "pathway-network")
