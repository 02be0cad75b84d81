"""The live preview: a draft of the shot round the playhead, on a camera that is in no scene."""
