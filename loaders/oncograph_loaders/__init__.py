"""Files to typed tables. One module a format; no database and no statistics."""
