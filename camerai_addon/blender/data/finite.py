"""Refuses NaN and infinity, which a broken driver, import or simulation can leave in a scene."""

from math import isfinite
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...support.errors import CameraiError


def check_finite(numbers: Any, what: str, name: str, frame: int) -> None:
    """Refuses numbers that are not finite. They are the `what` of the object with that name, at one frame."""
    if not np.isfinite(numbers).all():
        raise not_a_number(what, name, frame)


def check_each_frame(numbers: Floats, what: str, name: str, frames: range) -> None:
    """Refuses numbers (n, ...) that are not finite, and names the first such frame."""
    is_finite = np.isfinite(numbers).reshape(len(numbers), -1).all(axis=1)
    if not is_finite.all():
        raise not_a_number(what, name, frames[int(is_finite.argmin())])


def check_matrix(matrix: Any, name: str, frame: int) -> None:
    """Refuses one of Blender's matrices that is not finite. It is quicker than making an array of it."""
    if not isfinite(sum(matrix[0][:] + matrix[1][:] + matrix[2][:])):
        raise not_a_number("transform", name, frame)


def not_a_number(what: str, name: str, frame: int) -> CameraiError:
    return CameraiError(f"the {what} of {name!r} is not a number (NaN) at frame {frame}; check its keys and drivers")
