"""Corpora and fitting."""
