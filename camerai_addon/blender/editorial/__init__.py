"""Hands the edit to editors: as a timeline, as clips, as a storyboard, or in Blender's own sequencer."""
