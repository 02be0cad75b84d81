"""A small set, with a figure who walks through it or two who talk in it."""
