"""The cameras in the scene: their keys, lenses and markers."""
