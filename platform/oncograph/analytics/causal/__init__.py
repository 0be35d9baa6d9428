"""From association to direction."""

METHODS = ("ida", "bayes-net", "sygnal", "intrinsic", "tci", "mendelian")
