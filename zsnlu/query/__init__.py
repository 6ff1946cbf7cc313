"""Typed programs: what a question asks, in a form that can be run, written as SPARQL and put into words."""
