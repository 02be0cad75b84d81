"""Who speaks when, from subtitles or from a level over time."""
