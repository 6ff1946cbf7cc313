"""Readers of tables, which also find their layout, keys and joins."""
