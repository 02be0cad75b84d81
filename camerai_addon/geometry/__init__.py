"""Poses, lenses, boxes and ray casting, on plain arrays. Z is up."""
