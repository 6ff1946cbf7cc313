"""A KB compiled for one model: the catalogue that the stages look things up in, and its cache."""
