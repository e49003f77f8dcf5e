"""Each file here has a function rows() that gives a family's rows."""
