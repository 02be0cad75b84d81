"""Refuses what cannot be baked: more geometry than a workstation has memory for, and numbers that are NaN."""

from collections import Counter
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..support.errors import CameraiError

MOST_TRIANGLES = 20_000_000  # within reach; a mesh counts once, however many instances it has
MOST_INSTANCES = 500_000  # still objects and instances within reach
MOST_POSES = 20_000_000  # moving objects, instances and bones, times frames


def check_poses(poses: Counter[str]) -> None:
    check_limit(poses, MOST_POSES, "poses of moving things (their number times the frames)")


def check_limit(weights: Counter[str], limit: int, what: str) -> None:
    """Refuses a shot with more than `limit` of `what`. `weights` has how many of them each object has."""
    if weights.total() > limit:
        heaviest = ", ".join(f"{name!r} ({weight:,})" for name, weight in weights.most_common(3))
        raise CameraiError(
            f"the shot has more than {limit:,} {what}. The heaviest objects are {heaviest}: "
            "put what the camera need not avoid in a collection to ignore, simplify it, or bake a shorter range"
        )


def check_finite(numbers: Any, what: str, name: str, frame: int) -> None:
    """Refuses numbers that are not finite. They are the `what` of the object with that name, at one frame."""
    if not np.isfinite(numbers).all():
        raise not_a_number(what, name, frame)


def check_each_frame(numbers: Floats, what: str, name: str, frames: range) -> None:
    """Refuses numbers (n, ...) that are not finite, and names the first such frame."""
    is_finite = np.isfinite(numbers).reshape(len(numbers), -1).all(axis=1)
    if not is_finite.all():
        raise not_a_number(what, name, frames[int(is_finite.argmin())])


def not_a_number(what: str, name: str, frame: int) -> CameraiError:
    return CameraiError(f"the {what} of {name!r} is not a number (NaN) at frame {frame}; check its keys and drivers")
