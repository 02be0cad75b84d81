"""What is tried on the spans of a path that still have a grave fault."""
