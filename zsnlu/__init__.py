"""Zero-shot understanding of Japanese questions on any knowledge base."""
