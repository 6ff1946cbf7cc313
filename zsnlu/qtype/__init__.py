"""Question types of sentences (QTS) and of predicates (QTP)."""
