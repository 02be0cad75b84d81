"""The look-ahead network's inputs, each brought to about -1..1. Training and baking both build them here.

Directions are in the camera's level axes: towards the target, to the left and up.
"""

import numpy as np

from ....geometry.arrays import TINY, UP, Floats, length, split
from ....geometry.obstacles import NOBODY
from ....geometry.pose import around
from ....geometry.rays.caster import RayCaster
from ....geometry.rays.tree import MISS
from ...weights import WEIGHTS
from ..agent import BODY_RADIUS, RING_RADIUS
from .forecast import AHEAD, BEARINGS, BEHIND, DECISION, Forecast
from .motion import Motion, facing, travel

INPUTS = 406

FAN_REACH = 4.0  # metres
_SLANTED = np.pi / 4 + np.arange(4) * np.pi / 2
_FAN = np.array(
    [
        UP,
        -UP,
        *around(np.arange(12) * np.pi / 6, 1.0, 0.0),
        *around(_SLANTED, 0.8, 0.6),
        *around(_SLANTED, 0.8, -0.6),
    ]
)
FAN = slice(0, len(_FAN))

# A probe is a place beside the one that the camera would coast to: so many decisions ahead, and metres left and up.
_PROBES = np.array([(1, 0, 0), (2, 0, 0), (2, 0.45, 0), (2, -0.45, 0), (2, 0, 0.35), (2, 0, -0.35), (4, 0, 0)])
_PROBE_STEPS = _PROBES[:, 0].astype(int)
_PROBE_SHIFTS = _PROBES * [0, 1, 1]
_PROBE_PAST = np.repeat([NOBODY, 0], [1, 8])  # glass is in the way of a move, and not of a look at the target's corners

# Decisions from now at which it is told where the target is, where coasting leads, and which side is wanted.
_PATH_STEPS = np.array([-BEHIND, -5, -2, 1, 2, 3, 5, 7, 10, AHEAD])
_COASTING_STEPS = np.array([0, 2, 5])
_SIDE_STEPS = np.array([0, 4, 10])

HEAVIEST_SIDE = 2 * WEIGHTS.chosen_side  # a heavier weight looks the same
_USUAL_SPEED = 3.0  # metres a second
_USUAL_ACCELERATION = 5.0  # m/s²
_LIMIT = 4.0  # on every input


def observe(rays: RayCaster, forecast: Forecast, motion: Motion) -> Floats:
    """What each camera knows, (n, INPUTS)."""
    axes = facing(forecast, motion)
    coasted = _coasted(forecast, motion)
    parts = [
        _fan(rays, forecast, motion, axes),
        _probes(rays, forecast, motion, coasted[:, _PROBE_STEPS] + _PROBE_SHIFTS @ axes.swapaxes(1, 2)),
        _movement(forecast, motion) @ axes,
        _coasting(forecast, motion, axes, coasted[:, _COASTING_STEPS]),
        _settings(forecast, motion),
        _views(forecast, motion, axes),
    ]
    inputs = np.concatenate([part.reshape(len(axes), -1) for part in parts], axis=1, dtype=np.float32)
    return inputs.clip(-_LIMIT, _LIMIT)


def fan_distances(inputs: Floats) -> Floats:
    """The metres (n, rays) to a surface that observations (n, INPUTS) hold."""
    return (2 - inputs[:, FAN]) ** 2 * FAN_REACH / 4


def _fan(rays: RayCaster, forecast: Forecast, motion: Motion, axes: Floats) -> Floats:
    """How near the surfaces round the camera are, from 0 to 2. The root spends that range on the nearest."""
    hits = rays.cast(motion.eyes[:, None], _FAN @ axes.swapaxes(1, 2), FAN_REACH, forecast.times[motion.rows, None])
    return 2 - 2 * np.sqrt(hits.distance / FAN_REACH)


def _probes(rays: RayCaster, forecast: Forecast, motion: Motion, places: Floats) -> Floats:
    """For each probe's place (n, k, 3): how much of the way there is blocked, and what would be hidden from there.

    That is the share of the low corners, the share of the high ones, and how near the target the obstacle is.
    """
    rows = motion.rows[:, None] + _PROBE_STEPS
    starts = np.empty((*rows.shape, 9, 3), np.float32)
    starts[:, :, 0] = motion.eyes[:, None]
    starts[:, :, 1:] = forecast.corners[rows]
    ways, lengths = split(places[:, :, None].astype(np.float32) - starts)
    lengths[:, :, 0] += BODY_RADIUS
    hits = rays.cast(starts, ways, lengths, forecast.times[rows, None], _PROBE_PAST)
    blocked = 1 - hits.distance / (lengths + TINY)
    hidden = hits.face[:, :, 1:] != MISS
    low = np.sqrt(hidden[:, :, ::2].sum(axis=-1))
    high = np.sqrt(hidden[:, :, 1::2].sum(axis=-1))
    return np.stack([2 * blocked[:, :, 0], low, high, 2 * blocked[:, :, 1:].max(axis=-1)], axis=-1)


def _movement(forecast: Forecast, motion: Motion) -> Floats:
    """Vectors (n, k, 3) in the world: the camera's motion, the target's mean velocities, and the side to be on."""
    rows = motion.rows[:, None]
    paces = travel(forecast, rows, rows + _PATH_STEPS) / (_PATH_STEPS[:, None] * DECISION)
    weights = np.minimum(forecast.side_weight[rows + _SIDE_STEPS], HEAVIEST_SIDE) / WEIGHTS.chosen_side
    vectors = [
        motion.velocities[:, None] / _USUAL_SPEED,
        motion.accelerations[:, None] / _USUAL_ACCELERATION,
        paces / _USUAL_SPEED,
        forecast.sides[rows + _SIDE_STEPS] * 2 * np.sqrt(weights)[..., None],
    ]
    return np.concatenate(vectors, axis=1)


def _coasting(forecast: Forecast, motion: Motion, axes: Floats, places: Floats) -> Floats:
    """How the places (n, k, 3) that it would coast to lie: to the ring, round the target, for framing and height."""
    rows = motion.rows[:, None] + _COASTING_STEPS
    offsets = (places - forecast.centres[rows]) @ axes
    out = length(offsets[..., :2]) + TINY
    radii = forecast.radius[rows]
    fill, _ = forecast.fill_and_gaps(places, rows)
    columns = [
        3 * np.log(out / radii),
        4 * (offsets[..., 2] / radii - forecast.height[rows]),
        1 + offsets[..., 0] / out,
        2 * offsets[..., 1] / out,
        3 * (np.minimum(fill, 2) - 1),
        2 * np.maximum(places[..., 2] - forecast.highest[rows] + 1, 0),
    ]
    return np.stack(columns, axis=-1)


def _settings(forecast: Forecast, motion: Motion) -> Floats:
    """The ring and the lens, and how far off and how high the camera is in metres."""
    rows = motion.rows
    offsets = motion.eyes - forecast.centres[rows]
    columns = [
        np.log(np.minimum(forecast.radius[rows] / RING_RADIUS, 6)),
        np.log(3 * forecast.half_size[rows].min(axis=1).clip(0.1, 1)),
        2 * forecast.height[rows],
        np.log(length(offsets).clip(0.5, 20) / RING_RADIUS),
        offsets[:, 2] - 1,
    ]
    return np.stack(columns, axis=-1)


def _views(forecast: Forecast, motion: Motion, axes: Floats) -> Floats:
    """The forecast's views, turned so that the first bearing is the camera's own."""
    bearings = np.arctan2(-axes[:, 1, 0], -axes[:, 0, 0]) * BEARINGS / (2 * np.pi)
    firsts, shares = np.divmod(bearings, 1)
    columns = (firsts.astype(int)[:, None] + np.arange(BEARINGS + 1)) % BEARINGS
    views = forecast.views[motion.rows[:, None], columns].astype(np.float32)
    return views[:, :-1] + shares.astype(np.float32)[:, None, None] * (views[:, 1:] - views[:, :-1]) - 0.5


def _coasted(forecast: Forecast, motion: Motion) -> Floats:
    """Where (n, k, 3) the cameras are now and would be after each of the next decisions, with no acceleration."""
    steps = np.arange(_COASTING_STEPS[-1] + 1)
    rows = motion.rows[:, None]
    climbed = forecast.climb[rows + steps] - forecast.climb[rows]
    return motion.eyes[:, None] + motion.velocities[:, None] * (DECISION * steps[:, None]) + climbed
