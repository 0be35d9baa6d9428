"""Markers that are subnetworks, pathways or altered regulators."""

METHODS = ("subnetwork-markers", "pathchemo", "pather", "regnetdriver")
