"""What carries the camera. mount.py says how to add a mount."""
