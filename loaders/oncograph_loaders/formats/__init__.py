"""One module a file format. Each gives a typed table with the names as the file spells them."""
