"""The private local Neo4j: install, start, stop, back up."""
