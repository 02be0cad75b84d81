"""The names of what can carry a camera."""

# Blender saves a mount by its place, so new ones go at the end.
MOUNTS = ("free", "auto", "locked", "tripod", "dolly", "crane", "attached")
DEFAULT_MOUNT = "default"  # in place of one of those: the profile's, or free for a chase
UNBOUND = ("free", "auto")  # on these the camera may go anywhere
STANDING = ("locked", "tripod")
ON_THE_GROUND = ("locked", "tripod", "dolly", "crane")
# On these a zoom changes the subject's size. The others travel, so as to keep that.
ZOOMING = ("auto", "locked", "tripod", "attached")
