"""Trains and evaluates chase policies. It needs the `train` extra, and is not part of the extension."""
