"""From a camera's pose at every frame to the keys that are written."""
