"""Gene tables and the one resolver that every loader uses."""
