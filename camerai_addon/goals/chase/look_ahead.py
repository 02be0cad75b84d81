"""The network that looks ahead: it knows where the target will go, and from where that will be seen.

Here are its forecast, its actions, its inputs and its flight. Training and baking both use them. Each input is brought
to about -1..1, and directions are in the camera's level axes: towards the target, to the left and up.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import TINY, UP, Floats, Ints, batches, length, resample, rotate, split
from ...geometry.lens import CameraStates, Lens
from ...geometry.obstacles import NOBODY
from ...geometry.pose import aim_along, around, yaw_matrices
from ...geometry.rays.caster import Casters, RayCaster
from ...geometry.rays.tree import MISS
from ...geometry.rays.walls import slide
from ...geometry.track import Track
from ...scene.excerpt import Stretch
from ...support.progress import Work
from ..aim import aim_limits
from ..weights import WEIGHTS
from . import agent
from .agent import BODY_RADIUS, RING_RADIUS, Decide
from .outline import Outline
from .ring import Ring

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


ACTIONS = 3  # towards the target, to the left and up; each from -1 to 1
TOP_ACCELERATION = np.array([12.0, 12.0, 6.0])  # m/s²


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


class Motion(NamedTuple):
    """Cameras in flight, each at its own row (n,) of a forecast. The rest are (n, 3), and leave out any climb."""

    rows: Ints
    eyes: Floats
    velocities: Floats
    accelerations: Floats


def start(rays: RayCaster, forecast: Forecast, rows: Ints) -> Motion:
    """Cameras on the ring, as near the chosen side as has a view, that keep pace with the target."""
    scale = forecast.radius[rows] / agent.RING_RADIUS
    lift = forecast.radius[rows] * forecast.height[rows] - scale * agent.RING_HEIGHT
    away_from_the_side = aim_along(-forecast.sides[rows])[:, 0]
    target = agent.Target(forecast.centres[rows], away_from_the_side, forecast.corners[rows])
    scaling = agent.PolicyScale(Lens(forecast.half_size[rows]), scale, lift)
    eyes = agent.start(rays, target, scaling, forecast.times[rows], forecast.highest[rows]).eyes
    return Motion(rows, eyes, travel(forecast, rows, rows + 1) / DECISION, np.zeros_like(eyes))


def act(rays: RayCaster, forecast: Forecast, motion: Motion, actions: Floats) -> Motion:
    """The cameras one decision later. They slide along what they meet."""
    rows = motion.rows + 1
    accelerations = rotate(facing(forecast, motion), actions * TOP_ACCELERATION)
    carried = motion.eyes + forecast.climb[rows] - forecast.climb[motion.rows]
    ends = carried + (motion.velocities + accelerations * DECISION) * DECISION
    eyes = slide(rays, motion.eyes, ends, agent.BODY_RADIUS, forecast.times[rows])
    velocities = (eyes - carried) / DECISION
    return Motion(rows, eyes, velocities, (velocities - motion.velocities) / DECISION)


def facing(forecast: Forecast, motion: Motion) -> Floats:
    """Level axes (n, 3, 3) for each camera. The columns point towards the target, to the left and up."""
    x, y, _ = (forecast.centres[motion.rows] - motion.eyes).T.copy()
    return yaw_matrices(np.arctan2(y, x))


def travel(forecast: Forecast, rows: Ints, later: Ints) -> Floats:
    """How far (..., 3) the target goes between two rows, apart from its climb."""
    return forecast.centres[later] - forecast.centres[rows] - (forecast.climb[later] - forecast.climb[rows])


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
        _turned_views(forecast, motion, axes),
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


def _turned_views(forecast: Forecast, motion: Motion, axes: Floats) -> Floats:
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


def fly(casters: Casters, policy: Decide, stretch: Stretch, ring: Ring) -> Work[Track]:
    """The AI camera at each frame. The network moves it, and it always frames the target.

    The forecast is cast in bulk, and all that the camera feels on its way is cast on the exact trees.
    """
    forecast = forecast_of(casters.bulk, stretch, ring)
    frames = decision_frames(stretch)[BEHIND:-AHEAD]
    motion = start(casters.exact, forecast, np.array([BEHIND]))
    flown = [motion.eyes[0]]
    while len(flown) < len(frames):
        motion = act(casters.exact, forecast, motion, policy(observe(casters.exact, forecast, motion)))
        flown.append(motion.eyes[0])
        yield len(flown) / len(frames)
    eyes = resample(np.array(flown), frames, np.arange(len(stretch.frames)))
    aims, _, _ = aim_limits(stretch, eyes)
    return Track(eyes, aims)
