"""A camera and its subjects frame by frame, in the formats that computer vision reads."""
