"""What a picture shows of the set: its foreground, the void beyond it, and what is right behind a head."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, length, split
from ..geometry.lens import CameraStates
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from .rooms import DISTANT

FOREGROUND = 0.7  # of the way to the subject
COLUMNS = 10  # of sights, which run from the left of the picture, and each from its bottom
_GRID = np.array(list(product(np.linspace(-0.95, 0.95, COLUMNS), np.linspace(-0.9, 0.9, 6))))
_UNDERFOOT = 0.15  # metres above the soles, up to which a surface is the floor
_HORIZON = 15.0  # metres from which on the ground's edge passes for the horizon
_ACROSS_A_HEAD = (-0.1, -0.05, 0, 0.05, 0.1)  # metres
_BESIDE_A_HEAD = (0.26,)  # metres to either side
_CROWN = 0.15  # metres above the eyes
_STANDS_OUT = 0.4  # metres by which a thing is nearer than what is on both sides of it


@dataclass(frozen=True)
class Surroundings:
    """What k sights through each of m pictures meet: the `faces` (m, k), or MISS, at `points` (m, k, 3).

    Those are at some `depths` (m, k) in front of the cameras, whose `eyes` (m, 3) and `times` (m,) it has too.
    """

    eyes: Floats
    times: Floats
    faces: Ints
    points: Floats
    depths: Floats

    @classmethod
    def of(cls, cameras: CameraStates, times: Floats, rays: RayCaster, past: Ints | int = 0) -> Self:
        """For cameras (m,) that have axes. They look through glass, and past the subject with a number (m,)."""
        assert cameras.axes is not None
        slopes = cameras.lens.shift[:, None] + _GRID * cameras.lens.half_size[:, None]
        sights, lengths = split(cameras.axes[:, None, 2] + slopes @ cameras.axes[:, :2])
        hits = rays.cast(cameras.eyes[:, None], sights, DISTANT, times[:, None], np.reshape(past, (-1, 1)))
        points = cameras.eyes[:, None] + sights * hits.distance[..., None]
        return cls(cameras.eyes, times, hits.face, points, hits.distance / lengths)

    def in_foreground(self, depths: Floats, soles: Floats) -> Bools:
        """Which sights (m, k) meet something well in front of a subject at some depths (m,), other than its floor."""
        is_near = (self.faces != MISS) & (self.depths < FOREGROUND * depths[:, None])
        return is_near & (self.points[..., 2] > soles[:, None] + _UNDERFOOT)

    def in_the_void(self, soles: Floats, is_indoors: Bools, rays: RayCaster) -> Bools:
        """Which sights (m, k) go off the set. They meet nothing, and not just because they go up to an open sky."""
        is_void = self.faces == MISS
        rows, columns = np.nonzero(is_void & ~is_indoors[:, None])
        bearings, _ = split((self.points[rows, columns] - self.eyes[rows]) * [1, 1, 0])
        ends = self.eyes[rows] + _HORIZON * bearings
        ends[:, 2] = soles[rows] + _HORIZON
        is_void[rows, columns] = rays.cast(ends, -UP, DISTANT, self.times[rows]).face == MISS
        return is_void


def grows_out_of_head(
    cameras: Floats,
    eyes: Floats,
    scale: float,
    times: Floats,
    rays: RayCaster,
    beside: Sequence[float] = _BESIDE_A_HEAD,
) -> Bools:
    """Whether cameras (m, 3) see something narrow, such as a trunk or a post, right behind the top of a head.

    The head has its `eyes` (m, 3), and a person's has a `scale` of 1. The thing stands out from what is `beside` it.
    """
    sideways, _ = split(np.cross(UP, eyes - cameras))
    across = np.concatenate([_ACROSS_A_HEAD, beside, np.negative(beside)])
    starts = eyes[:, None] + scale * (_CROWN * UP + across[:, None] * sideways[:, None])
    sights = starts - cameras[:, None]
    behind = rays.cast(starts, sights / length(sights)[..., None], _HORIZON, times[:, None], 0).distance
    middle, sides = np.split(behind, [len(_ACROSS_A_HEAD)], axis=1)
    return middle.min(axis=1) + _STANDS_OUT < sides.min(axis=1)
