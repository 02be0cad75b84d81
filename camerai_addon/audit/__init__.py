"""Judges the camera that Blender evaluates, whoever animated it."""
