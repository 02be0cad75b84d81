"""The setups that could film a scene, and how good the picture of each is."""
