"""Chooses a setup for each moment, and where to cut."""
