"""Finds who speaks when in a scene: in its subtitle file, its sounds, its markers or its mouths."""
