"""The properties that are saved in a .blend file."""
