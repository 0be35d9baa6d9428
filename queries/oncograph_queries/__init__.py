"""The Cypher catalogue, its reader, and the tour and style for Neo4j Browser."""
