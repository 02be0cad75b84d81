"""A small set with a walking figure, and a contact sheet of its shot."""
