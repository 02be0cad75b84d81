"""Shots asked for in terms of the picture: profiles of weighted constraints, and the solver that meets them."""
