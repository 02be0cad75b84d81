"""A chase: a trained network flies one camera, and a second one follows it smoothly."""
