"""Chooses a mount, and where it stands."""
