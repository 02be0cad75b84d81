"""A pose that the camera must have at one frame."""

from collections import Counter
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from ..support.entries import each_of, flag, is_whole_number, number, table_of
from ..support.errors import CameraiError

MOST_PINS = 1000
FRAME_LIMITS = (-1_048_574, 1_048_574)  # Blender's own
_LARGEST = 1e9


@dataclass(frozen=True, kw_only=True)
class Pin:
    """A camera's pose at a frame. `location` and `rotation` are as an object's, with XYZ Euler angles in radians.

    They are in the world or, if `relative`, in a level space that stands at the target and has its front along -Y.
    """

    frame: int
    location: tuple[float, ...]
    rotation: tuple[float, ...]
    relative: bool = False

    @classmethod
    def from_table(cls, table: Any) -> Self:
        entries = table_of(vars(table) if isinstance(table, cls) else table, [entry.name for entry in fields(cls)])
        if not is_whole_number(frame := entries.get("frame")):
            raise CameraiError(f"frame must be a whole number, not {frame!r}")
        return cls(
            frame=int(number("frame", frame, FRAME_LIMITS)),
            location=_triple("location", entries.get("location")),
            rotation=_triple("rotation", entries.get("rotation")),
            relative=flag("relative", entries.get("relative", False)),
        )


def pins_from(tables: Any) -> tuple[Pin, ...]:
    pins = each_of("pin", tables, Pin.from_table)
    if len(pins) > MOST_PINS:
        raise CameraiError(f"a shot has at most {MOST_PINS:,} pins; to keep a whole track, repair it instead")
    for frame, count in Counter(pin.frame for pin in pins).most_common(1):
        if count > 1:
            raise CameraiError(f"frame {frame} has {count} pins; remove all but one")
    return tuple(sorted(pins, key=lambda pin: pin.frame))


def _triple(key: str, value: Any) -> tuple[float, ...]:
    if np.array(value, object).shape != (3,):
        raise CameraiError(f"{key} must be three numbers, not {value!r}")
    return tuple(number(key, one, (-_LARGEST, _LARGEST)) for one in value)
