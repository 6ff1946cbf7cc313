"""`zsnlu serve`: the HTTP API, and the page to try a KB on."""
