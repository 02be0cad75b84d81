"""Refuses NaN and infinity, which a broken driver, import or simulation can leave in a scene."""

from math import isfinite
from typing import Any

import bpy
import numpy as np

from ...support.errors import CameraiError


def check_finite(numbers: Any, what: str, name: str) -> None:
    """For numbers that were read at the current frame: the `what` of the object with that name."""
    if not np.isfinite(numbers).all():
        raise not_a_number(what, name)


def check_matrix(matrix: Any, name: str) -> None:
    """The same for one of Blender's matrices, without the time that it takes to make an array of it."""
    if not isfinite(sum(matrix[0][:] + matrix[1][:] + matrix[2][:])):
        raise not_a_number("transform", name)


def not_a_number(what: str, name: str) -> CameraiError:
    frame = bpy.context.scene.frame_current
    return CameraiError(f"the {what} of {name!r} is not a number (NaN) at frame {frame}; check its keys and drivers")
