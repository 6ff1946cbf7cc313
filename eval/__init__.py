"""Scripts that build the word table and produce each published figure."""
