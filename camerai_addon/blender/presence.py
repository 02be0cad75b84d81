"""Objects that come and go, because their visibility in renders is animated."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ..geometry.arrays import Bools
from .keys import curves_on


def blinks(obj: Object) -> bool:
    return bool(obj.animation_data) and any(curves_on(obj, "hide_render"))


def ever_rendered(obj: Object) -> bool:
    return not obj.hide_render or blinks(obj)


class PresenceRecorder:
    """Told of every frame."""

    def __init__(self, objects: Iterable[Object]) -> None:
        self._shown: dict[Object, list[bool]] = {obj: [] for obj in set(objects) if blinks(obj)}

    def record(self) -> None:
        for obj, shown in self._shown.items():
            shown.append(not obj.hide_render)

    def of(self, obj: Object) -> Bools:
        """At each frame (n,), or at all of them (1,)."""
        return np.array(self._shown.get(obj, [True]))
