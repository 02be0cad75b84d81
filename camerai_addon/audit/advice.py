"""Things that the animator may not have noticed about a shot."""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import TINY, length
from ..geometry.pose import in_camera
from ..take import Take
from .findings import Findings
from .footage import Footage

_TRAVEL = 0.5  # metres: a subject that stays within this of one place is not travelling
_LONG_WAIT, _LONG_WAIT_SHARE = 3.0, 0.25  # seconds, and share of the range
_OFTEN = 0.01  # share of frames
_PRIMES = (8, 10, 12, 14, 16, 18, 21, 24, 28, 32, 35, 40, 50, 65, 75, 85, 100, 135, 200, 300)  # millimetres


def travel_advice(take: Take) -> Iterator[str]:
    centres, name = take.target.centres, take.target.name
    away = np.flatnonzero(length(centres - centres[-1]) > _TRAVEL)
    if not len(away):
        yield f"{name} does not travel in this range."
        return
    steps = length(np.diff(centres[away[-1] :], axis=0))
    stop = away[-1] + min(np.flatnonzero(steps < 0.05 * steps[0]), default=len(steps))
    if take.times[-1] - take.times[stop] > max(_LONG_WAIT, _LONG_WAIT_SHARE * take.times[-1]):
        last = take.first_frame + len(centres) - 1
        yield f"{name} stops at frame {take.first_frame + stop}, long before the range ends at {last}."


def lens_advice(take: Take, footage: Footage, findings: Findings) -> Iterator[str]:
    """Where the subject is often too big for the picture, the longest usual lens that would hold it from there."""
    corners = in_camera(footage.axes, take.target.corners - footage.eyes[:, None])
    facing = findings.framed.any(axis=1) & (corners[..., 2] > TINY).all(axis=1)
    extents = np.ptp(corners[facing, :, :2] / corners[facing, :, 2:], axis=1)
    overflow = (extents / (2 * footage.lens.half_size[facing])).max(axis=1)
    if (overflow > 1).sum() > _OFTEN * len(corners):
        fitting = np.quantile(footage.millimetres[facing] / overflow, _OFTEN)
        lens = max((prime for prime in _PRIMES if prime <= fitting), default=_PRIMES[0])
        yield f"The lens is too long for the room that there is: {lens} mm would hold the whole subject."
