"""Makes measured values comparable between samples. Pure functions on frames of features by samples."""
