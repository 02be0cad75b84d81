"""Hands the cut to editors: as an edit, as clips, as a storyboard, or in Blender's own sequencer."""
