"""Readers, names and the compiled index."""
