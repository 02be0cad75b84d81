"""What a track is scored on."""
