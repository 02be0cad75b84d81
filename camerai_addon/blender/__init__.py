"""The only layer that touches the scene: it captures an excerpt, and writes a track back."""
