"""Trains the paper's network, on its own clock and for its own reward."""
