"""A graph behind a SPARQL endpoint: talking to it, and harvesting its catalogue."""
