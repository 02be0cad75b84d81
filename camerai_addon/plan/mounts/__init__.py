"""What carries the camera. mount.py says how to add a mount."""

from collections.abc import Callable

from ...goals.goal import Goal
from ...shot.intent import Intent
from .free import FreeMount
from .mount import Mount

# For each name that an intent may have: what sets that mount up for one stretch of a shot.
# Auto is free too, once no one place has been found to serve.
MOUNTS: dict[str, Callable[[Intent, Goal], Mount]] = {"free": FreeMount.set_up, "auto": FreeMount.set_up}
