"""Who speaks when, from subtitles, markers, loudness or the motion of mouths."""
