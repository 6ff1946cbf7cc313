"""Normalising with offsets, tokens, amounts and dates."""
