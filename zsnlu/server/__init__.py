"""`zsnlu serve`: the HTTP API, the visitor's page and widget, and the owner's page."""
