"""From a mapping to a query, its result, SPARQL and a message."""
