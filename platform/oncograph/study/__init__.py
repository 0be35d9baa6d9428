"""Loads, runs and study files: the layer that joins files, analytics and the graph."""
