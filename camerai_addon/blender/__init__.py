"""The only layer that touches the scene: it captures a take, and writes a track back."""
