"""Saving, rendering and exporting."""
