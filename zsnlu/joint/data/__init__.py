"""Labelled and unlabelled utterances: reading, splitting and tagging them."""
