"""What camera rays can meet, and objects that come and go because that is animated."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ..geometry.arrays import Bools
from .curves import is_animated


def blinks(obj: Object) -> bool:
    return is_animated(obj, "hide_render") or is_animated(obj, "visible_camera")


def ever_rendered(obj: Object) -> bool:
    return not obj.hide_render or is_animated(obj, "hide_render")


def ever_meets_camera_rays(obj: Object) -> bool:
    return obj.visible_camera or is_animated(obj, "visible_camera")


class PresenceRecorder:
    """Told of every frame."""

    def __init__(self, objects: Iterable[Object]) -> None:
        self._shown: dict[Object, list[bool]] = {obj: [] for obj in objects if blinks(obj)}

    @property
    def blinking(self) -> set[Object]:
        return set(self._shown)

    def record(self) -> None:
        for obj, shown in self._shown.items():
            shown.append(obj.visible_camera and not obj.hide_render)

    def of(self, owner: Object, source: Object) -> Bools:
        """A piece's, at each frame (n,), or at all of them (1,). Particles and nodes show even a hidden source."""
        own = np.array(self._shown.get(owner, [True]))
        return own & self._shown.get(source, [True]) if owner.instance_type == "COLLECTION" else own
