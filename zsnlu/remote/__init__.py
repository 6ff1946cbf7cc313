"""Running programs on the facts that a SPARQL endpoint holds now."""
