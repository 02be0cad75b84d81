"""The set in which a scene is played: the outline of its walls, its front, and who is in the wings beyond it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, split
from ..geometry.pose import around
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts, runs_between
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from .rooms import DISTANT, HIGHEST, LOWEST, WALLED, WIDEST

LONGEST_WAIT = 10.0  # seconds for which a set may stand empty. After that, the scene is where its actors are.
_COMPASS = around(np.arange(120) * np.pi / 60, 1.0, 0.0)
_CELL = 2.0  # metres from one look round to the next
_MARKS = 6  # of those, where most time is spent, that tell the front. One who only travels has none.
_THRESHOLD = 0.3  # metres on either side of the outline, in which someone is in a doorway or against a wall
_BUILT = 0.1  # the share of bearings with something beyond the set, from which that is a place of its own
_OPEN = 0.17  # the length of the mean of all open bearings, from which those are a front. Three walls give 0.25.
_PACES = np.arange(0, WIDEST, 0.5)  # metres out, at which the floor is sounded for a ledge
_LEDGE = 0.6  # metres that the floor drops in one pace, at the edge of a stage


@dataclass(frozen=True)
class Sets:
    """The set round someone at each of n frames. Each of k stretches has one, and `at` (n,) says which.

    Its walls have `extents` (k, d) along the bearings of a compass, which are infinite in the open and towards its
    front. `fronts` (k, 3) are level unit vectors, or zero where it has none. Some frames (n,) are played `indoors`.
    """

    at: Ints
    extents: Floats
    fronts: Floats
    indoors: Bools

    @classmethod
    def round(cls, subject: Subject, times: Floats, cuts: Sequence[int], rays: RayCaster) -> Self:
        return cls.seen_from(subject.centres, subject, times, cuts, rays)

    @classmethod
    def seen_from(cls, places: Floats, subject: Subject, times: Floats, cuts: Sequence[int], rays: RayCaster) -> Self:
        """The sets round some places (n, 3), by what stands still and is taller than a subject."""
        heads = np.column_stack([places[:, :2], subject.box[..., 2].max(axis=1) + LOWEST])
        stretches = between_cuts(cuts, len(places))
        still = rays.without_movers()
        found = [_set_round(heads[frames], times[frames], still, subject.number[0]) for frames in stretches]
        extents, fronts, indoors = zip(*found, strict=True)
        at = np.searchsorted(cuts, np.arange(len(places)), side="right")
        return cls(at, np.array(extents), np.array(fronts), np.concatenate(indoors))

    def inside(self, points: Floats, frames: Ints) -> Floats:
        """How far (m,) points (m, 3) are inside the walls. It is negative beyond them, and infinite with no walls."""
        return (self.extents[self.at[frames]] - points @ _COMPASS.T).min(axis=1)

    def wings(self, subject: Subject, times: Floats, rays: RayCaster) -> Bools:
        """The frames (n,) before a subject comes on or after it goes off, where nothing is built but the set's back."""
        rays = rays.without_movers()
        frames = np.arange(len(times))
        inside = self.inside(subject.centres, frames)
        cuts = (np.flatnonzero(np.diff(self.at)) + 1).tolist()
        is_off = np.zeros(len(times), bool)
        for start, stop in runs_between(cuts, inside < _THRESHOLD):
            farthest = start + inside[start:stop].argmin()
            comes_or_goes = stop - start < (self.at == self.at[start]).sum()
            if comes_or_goes and inside[farthest] < -_THRESHOLD:
                sights, is_met = _look_round(subject.body[farthest, :1], times[[farthest]], rays, subject.number[0])
                points = subject.body[farthest, 0] + sights[0, :, None] * _COMPASS
                is_beyond = self.inside(points, np.full(len(points), farthest)) < -2 * _THRESHOLD
                is_off[start:stop] = (is_met[0] & is_beyond).mean() < _BUILT
        return is_off


def awaited(excerpt: Excerpt, eyes: Floats, cuts: Sequence[int], rays: RayCaster) -> Bools:
    """The frames (n,) in which a camera at some eyes (n, 3) waits in a set, while the target is in the wings."""
    sets = Sets.seen_from(eyes, excerpt.target, excerpt.times, cuts, rays)
    is_awaited = sets.wings(excerpt.target, excerpt.times, rays)
    for start, stop in runs_between(cuts, is_awaited):
        is_awaited[start:stop] = stop - start <= LONGEST_WAIT * excerpt.fps
    return is_awaited


def _set_round(heads: Floats, times: Floats, rays: RayCaster, past: int) -> tuple[Floats, Floats, Bools]:
    """The extents (d,) and the front (3,) of the set round some places (m, 3), and which of those are indoors."""
    _, firsts, cells = np.unique(heads // _CELL, axis=0, return_index=True, return_inverse=True)
    cells = cells.ravel()
    places = heads[firsts]
    times = times[firsts]
    sights, is_met = _look_round(places, times, rays, past)
    is_indoors = _is_walled(sights, is_met)
    walled = np.flatnonzero(is_indoors)
    is_roofed = rays.cast(places[walled], UP, HIGHEST, times[walled], past).face != MISS
    is_street = _is_walled(*_look_round(places[walled] + HIGHEST * UP, times[walled], rays, past))
    is_indoors[walled] = is_roofed | ~is_street

    stays = np.bincount(cells) * (is_indoors | ~is_indoors.any())
    marks = stays.argsort()[-_MARKS:]
    is_open = ~is_met[marks] | _ends_at_a_ledge(places[marks], sights[marks], times[marks], rays, past)
    front, openness = split(stays[marks] / stays.sum() @ is_open @ _COMPASS / len(_COMPASS))
    front = front * (openness > _OPEN)

    extents = np.full(len(_COMPASS), np.inf)
    if is_indoors.any():
        walls = (places[:, None] + sights[..., None] * _COMPASS)[is_met & is_indoors[:, None]]
        extents = np.where(_COMPASS @ front > 0.5, np.inf, (walls @ _COMPASS.T).max(axis=0))
    return extents, front, is_indoors[cells]


def _look_round(places: Floats, times: Floats, rays: RayCaster, past: int) -> tuple[Floats, Bools]:
    """How far (m, d) one sees along each bearing from places (m, 3), and whether that meets anything."""
    hits = rays.cast(places[:, None], _COMPASS, DISTANT, times[:, None], past)
    return hits.distance, hits.face != MISS


def _is_walled(sights: Floats, is_met: Bools) -> Bools:
    return (is_met & (sights < WIDEST)).mean(axis=1) >= WALLED


def _ends_at_a_ledge(places: Floats, sights: Floats, times: Floats, rays: RayCaster, past: int) -> Bools:
    """Whether (m, d) the floor drops away below the level that it has under each place, before any wall."""
    starts = places[:, None, None] + _COMPASS[:, None] * _PACES[:, None]
    depths = rays.cast(starts, -UP, HIGHEST, times[:, None, None], past).distance
    drops = np.diff(np.maximum(depths, depths[..., :1]), axis=-1) > _LEDGE
    return (drops & (sights[..., None] > _PACES[1:])).any(axis=-1)
