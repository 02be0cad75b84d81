"""Joins the scene to the director, and audits any cut."""
