"""Where a camera would be if nothing were in its way."""
