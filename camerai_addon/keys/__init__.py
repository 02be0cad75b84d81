"""Turns a camera's pose at every frame into the keys that are written."""
