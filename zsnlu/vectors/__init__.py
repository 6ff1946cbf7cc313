"""The word table, its tuning and domain word2vec."""
