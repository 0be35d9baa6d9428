"""The graph: its schema, the one writer, and reads."""
