"""What the look-ahead network is told of the target's future. None of it depends on where the camera goes."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import TINY, UP, Floats, Ints, batches, resample, split
from ....geometry.camera_states import CameraStates
from ....geometry.lens import Lens
from ....geometry.pose import around
from ....geometry.rays.caster import RayCaster
from ....geometry.rays.tree import MISS
from ....scene.excerpt import Stretch
from ..outline import Outline
from ..ring import Ring

DECISION = 0.3  # seconds
BEHIND = 10  # decisions of the target's past that the network sees
AHEAD = 14  # and of its future
RUN_IN = 8  # decisions that are flown before the shot starts, in which the camera finds its place and pace
FIRST = BEHIND + RUN_IN  # the row of the shot's first frame

BEARINGS = 24
RISES = (0.3, 1.2, 2.2)  # metres above the target's centre. The last is higher where the ring is.
WINDOWS = ((1, 3), (3, 5), (5, 9), (9, AHEAD + 1))  # decisions from now over which the views are averaged
_NEARER = 0.75  # the share of the ring's distance at which the views are taken, and the target still fits
_STEEPEST = 0.8  # the sine of a view's elevation
_HALVES = np.array([[0, 3, 5, 6], [1, 2, 4, 7]])  # of a box's corners. Each half has one on every upright edge.
_ROWS_AT_ONCE = 200
_SHORT_OF_A_WALL = 0.6  # metres at which a target stops, beyond the ends of the shot


class Forecast(NamedTuple):
    """A row for each decision of a flight, with some more before and after it.

    The target has `centres` (m, 3) without its footsteps, `corners` (m, 8, 3) and the `shape` (m, 6) of its `Outline`.
    `climb` (m, 3) is the part of its motion that carries the camera along. `half_size` (m, 2) is the lens's.
    `views` (m, bearings, windows × rises) say how well it will be seen from all round, from 0 to 1.
    The rest are the `Ring`'s.
    """

    times: Floats
    centres: Floats
    corners: Floats
    shape: Floats
    climb: Floats
    half_size: Floats
    radius: Floats
    height: Floats
    sides: Floats
    side_weight: Floats
    highest: Floats
    views: Floats

    def fill_and_gaps(self, eyes: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """The share of the picture that the target fills from eyes (..., 3), and how far outside it those are."""
        return Outline(self.centres, self.shape).seen_by(CameraStates(eyes, Lens(self.half_size[rows])), rows)


def decision_frames(stretch: Stretch) -> Floats:
    """The frame (m,) of each row of a forecast, counted from the stretch's first. Most are not whole."""
    spacing = DECISION * stretch.fps
    count = int(np.ceil((len(stretch.frames) - 1) / spacing)) + 1
    return spacing * np.arange(-FIRST, count + AHEAD)


def forecast_of(rays: RayCaster, stretch: Stretch, ring: Ring) -> Forecast:
    frames = decision_frames(stretch)

    def sampled(values: Floats) -> Floats:
        return resample(values, np.arange(len(values)), frames)

    nearest = np.rint(frames).astype(int).clip(0, len(stretch.frames) - 1)
    beyond = _travel_beyond_the_ends(rays, stretch, frames)
    forecast = Forecast(
        times=sampled(stretch.times),
        centres=sampled(stretch.course) + beyond,
        corners=sampled(stretch.target.corners) + beyond[:, None],
        shape=Outline.of(stretch.target[nearest]).shape,
        climb=sampled(stretch.climb),
        half_size=stretch.lens.half_size[nearest],
        radius=ring.radius[nearest],
        height=ring.height[nearest],
        sides=ring.sides[nearest],
        side_weight=ring.side_weight[nearest],
        highest=ring.highest[nearest],
        views=np.empty(0),
    )
    rows = np.arange(len(frames))
    views = np.concatenate([_views(rays, forecast, rows[some]) for some in batches(len(rows), _ROWS_AT_ONCE)])
    return forecast._replace(views=_averaged(views))


def _travel_beyond_the_ends(rays: RayCaster, stretch: Stretch, frames: Floats) -> Floats:
    """How far (m, 3) the target would go on at its last speed. Seeing it stop there, the camera would brake."""
    course = stretch.course
    last = len(course) - 1
    ends = np.where(frames < 0, 0, last)
    inwards = np.where(frames < 0, min(1, last), max(last - 1, 0))
    ways, speeds = split(course[ends] - course[inwards])
    distances = speeds * abs(frames - frames.clip(0, last))
    room = rays.cast(course[ends], ways, distances + _SHORT_OF_A_WALL, stretch.times[ends], past=0).distance
    return ways * np.maximum(room - _SHORT_OF_A_WALL, 0)[:, None]


def _views(rays: RayCaster, forecast: Forecast, rows: Ints) -> Floats:
    """How well (m, bearings, rises) the target is seen from places round it.

    That is 1 for a clear view, and else half the share of the way there that is free.
    """
    centres = forecast.centres[rows]
    radii = _NEARER * forecast.radius[rows]
    distances = (radii * np.hypot(1, forecast.height[rows]))[:, None]
    rises = np.tile(RISES, (len(rows), 1))
    rises[:, -1] = np.maximum(rises[:, -1], radii * forecast.height[rows])
    rises = np.minimum(rises, _STEEPEST * distances)
    bearings = 2 * np.pi * np.arange(BEARINGS)[:, None] / BEARINGS
    places = centres[:, None, None] + around(bearings, np.sqrt(distances**2 - rises**2)[:, None], rises[:, None])

    corners = forecast.corners[rows[:, None], _HALVES[rows % 2]].astype(np.float32)
    starts = corners.swapaxes(0, 1)[:, :, None, None]
    ways, lengths = split(places.astype(np.float32) - starts)
    hits = rays.cast(starts, ways, lengths, forecast.times[rows, None, None], past=0)
    headroom = ((forecast.highest[rows] - centres @ UP)[:, None] / rises)[:, None]
    free = np.minimum((hits.distance / (lengths + TINY)).min(axis=0), headroom.clip(0))
    is_clear = (hits.face == MISS).all(axis=0) & (headroom >= 1)
    return np.where(is_clear, 1, free / 2)


def _averaged(views: Floats) -> Floats:
    """Views (m, bearings, rises) as the mean in each window from each row on, (m, bearings, windows × rises)."""
    totals = np.pad(np.pad(views, [(0, AHEAD), (0, 0), (0, 0)], "edge"), [(1, 0), (0, 0), (0, 0)]).cumsum(axis=0)
    rows = np.arange(len(views))
    means = [(totals[rows + stop] - totals[rows + start]) / (stop - start) for start, stop in WINDOWS]
    return np.concatenate(means, axis=-1).astype(np.float16)
