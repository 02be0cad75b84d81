"""Finds the head, the eyes and the front of a body at rest, from its bones and its skin."""
