"""Where to set up a dolly or a crane. Many are drawn through good places, and the move on each is sketched."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, blurred, dot, length, resample, split
from ...geometry.curves import Polyline
from ...geometry.lens import CameraStates
from ...geometry.pose import BEARING, aim_along, around, from_orbits, orbits_of, yaw_matrices
from ...geometry.rays.tree import MISS
from ...goals.goal import TURNING
from ...goals.weights import WEIGHTS
from ..costs import COMFORT, TUBE, Costs
from ..mounts import Crane, CurvedDolly, Dolly, Mount
from .given import ON_THE_MOUNT, Given
from .stands import FIRST_LOOK, SCATTER, SECOND_LOOK, Stands, before_walls

_DRAWN = 60  # mounts
_CHECKED = 4  # of the best, which get all their rays
_TURNS = np.radians([0, 45, -45, 110, -110, 180])  # from the ideal track, of the tracks that a sketch may follow

_LONGEST = 1000.0  # metres either way
_STEEPEST = 0.1  # the slope that rails take on, between two pins that are not quite level
_ON_THE_FLOOR = 0.2  # metres

LONGEST_ARM = 15.0  # metres
_ARMS = (1.2, LONGEST_ARM)  # from a jib to a large crane
_PIVOT = 1.7  # metres above the subject's feet


class Sketch(NamedTuple):
    """A mount, its values (f, k) at some frames (f,), and their cost a second."""

    mount: Mount
    values: Floats
    frames: Ints
    cost: float

    def eyes(self, frames: Ints) -> Floats:
        """Its track (n, 3) over all the frames."""
        return self.mount.cameras(resample(self.values, self.frames, frames), frames).eyes


def starts_and_ends(costs: Costs, stands: Stands, rng: np.random.Generator) -> Floats:
    """Pairs of good places (2, m, 3), one early in the shot and one late, that are alike as the subject sees them.

    The last few are both at one of the best stands.
    """
    guidance = costs.goal.guidance
    frames = stands.frames
    turns = rng.choice(_TURNS, _DRAWN) + rng.normal(0, SCATTER, _DRAWN)
    turns[: len(_TURNS)] = _TURNS
    moments = np.stack([rng.choice(half, _DRAWN) for half in np.array_split(frames.repeat(2), 2)])
    moments[:, : len(_TURNS)] = frames[[[0], [-1]]]
    orbits = orbits_of(guidance.ideal[moments] - guidance.centres[moments])
    orbits[1, ::2, BEARING] = orbits[0, ::2, BEARING]  # or as the set sees them, for a subject that only looks about
    orbits[..., BEARING] += turns
    places = before_walls(costs, from_orbits(orbits).reshape(-1, 3), moments.ravel())
    pairs = places.reshape(2, -1, 3)
    pairs = np.where(rng.random((_DRAWN, 1)) < 0.5, pairs[::-1], pairs)
    return costs.safety.in_bounds(np.concatenate([pairs, np.stack([stands.values[:_CHECKED]] * 2)], axis=1), 0)


def best_sketch(costs: Costs, mounts: Sequence[Mount], stands: Stands) -> Sketch:
    """The best move on any of the mounts. Each tries the ideal track, that from other sides, and the best stand."""
    guidance = costs.goal.guidance
    frames = stands.frames
    centres = guidance.centres[frames]
    tracks = centres + (guidance.ideal[frames] - centres) @ yaw_matrices(_TURNS)
    tracks = np.vstack([tracks, np.broadcast_to(stands.values[0], (1, len(frames), 3))])
    values = np.stack([_stations(mount, tracks, centres, frames) for mount in mounts])
    eyes = np.stack([mount.cameras(own, frames).eyes for mount, own in zip(mounts, values, strict=True)])
    rated: Floats = costs.goal(CameraStates(eyes, costs.mount.lens[frames]), frames).cost
    rated = rated + costs.view.at_a_glance(eyes, frames) + costs.safety.of_heights(eyes)
    for row, mount in enumerate(mounts):
        rated[row] += WEIGHTS.overreach * mount.overreach(values[row], frames)
    totals = rated.sum(axis=2)
    chosen = [(row, totals[row].argmin()) for row in totals.min(axis=1).argsort()[:_CHECKED]]
    chosen.append((totals[:, -1].argmin(), -1))  # to stay parked may be dearer, and yet calmer
    sketches = [_checked(costs.on(mounts[row]), values[row, track], frames) for row, track in chosen]
    return min(sketches, key=lambda sketch: sketch.cost)


def _stations(mount: Mount, tracks: Floats, centres: Floats, frames: Ints) -> Floats:
    """The values (j, f, k) nearest to the tracks. All but the last are then moved towards the right distance."""
    distances = length(tracks[0] - centres)[:, None]
    wanted = tracks.copy()
    for _ in range(2):
        ways, _ = split(mount.cameras(mount.nearest(wanted[:-1], frames), frames).eyes - centres)
        wanted[:-1] = centres + distances * ways
    return mount.following(wanted, frames)


def _checked(costs: Costs, values: Floats, frames: Ints) -> Sketch:
    """The sketch through values (f, k) at some frames. It is rated at others, since it was chosen to suit those."""
    count = len(costs.frames)
    looks = np.unique(np.linspace(0, count - 1, SECOND_LOOK).round().astype(int))
    seconds = count / costs.fps / len(looks)
    own_motion = resample(*_run_out(values - costs.carrier[frames], frames), looks)
    values = costs.carrier[looks] + blurred(own_motion, max(len(looks) / len(frames) / 3, TURNING / seconds))
    drifts = np.gradient(values - costs.carrier[looks], seconds, axis=0)
    accelerations = np.gradient(drifts, seconds, axis=0)
    smoothness = costs.smoothness
    motion = smoothness.drift[looks] * dot(drifts, drifts) + smoothness.acceleration * dot(accelerations, accelerations)
    rated = costs.of_places(values, looks) + costs.of_moves(values, values, looks)
    return Sketch(costs.mount, values, looks, float((rated.cost + motion).mean()))


def _run_out(values: Floats, frames: Ints) -> tuple[Floats, Ints]:
    """Values (f, k) and their frames (f,), with one more step beyond each end, since those are not the stretch's."""
    before_and_after = [(1, 1), (0, 0)]
    values = np.pad(values, before_and_after, "reflect", reflect_type="odd")
    return values, np.pad(frames, 1, "reflect", reflect_type="odd")


def dollies_between(costs: Costs, given: Given, starts: Floats, ends: Floats, rng: np.random.Generator) -> list[Dolly]:
    """Dollies on level rails, each through a start (m, 3) or the given place, and towards an end (m, 3)."""
    ways, lengths = split((ends - starts) * [1, 1, 0])
    any_ways = around(rng.uniform(0, np.pi, len(starts)), 1.0, 0.0)
    ways = np.where(lengths[:, None] > COMFORT, ways, any_ways)  # a camera that hardly moves may point anywhere
    origins = np.column_stack([starts[:, :2], (starts[:, 2] + ends[:, 2]) / 2])
    if len(given.frames):
        origins = np.broadcast_to(given.eyes[0], origins.shape)
    behind = _room(costs, origins, -ways)
    ahead = _room(costs, origins, ways)
    return [Dolly(costs.mount.lens, *rails) for rails in zip(origins, ways, -behind, ahead, strict=True)]


def _room(costs: Costs, origins: Floats, ways: Floats) -> Floats:
    """How far (m,) a camera can go. What is only in the way at some times does not count."""
    safety = costs.safety
    starts = origins[:, None] + TUBE[:, :1] * np.cross(ways, UP)[:, None] + TUBE[:, 1:] * UP
    times = safety.times[[0, len(safety.times) // 2, -1], None, None]
    target = costs.goal.stretch.target.number[0]
    rays = safety.casters.bulk.stopped_by_glass()
    hits = rays.cast(np.stack([starts] * len(times)), ways[:, None], _LONGEST, times, target)
    return np.maximum(hits.distance.min(axis=2).max(axis=0) - COMFORT, 0)


def rails_through(costs: Costs, given: Given) -> Dolly:
    """The one dolly on straight rails through poses that are not all in one place."""
    origin = given.eyes[length(given.eyes - given.eyes[0]).argmax()]
    offsets = given.eyes - origin
    way, _ = split(offsets[length(offsets).argmax()])
    if abs(way[2]) > _STEEPEST:
        raise given.conflict("at different heights, but a dolly's track is level", "pin them alike, or use a crane")
    dolly = Dolly(costs.mount.lens, origin, way, -_LONGEST, _LONGEST)
    if not given.is_on(dolly):
        raise given.conflict("not in a straight line, as a dolly's track is", "remove a pin, or use a crane")
    return dolly


def own_rails(costs: Costs, rails: Polyline, given: Given) -> CurvedDolly:
    """A dolly on the user's curve. Where that lies on the floor, the camera rides above it at one height."""
    marks = rails.at(np.linspace(0, rails.length, FIRST_LOOK))
    floors = costs.safety.casters.bulk.cast(marks + _ON_THE_FLOOR * UP, -UP, 2 * _ON_THE_FLOOR, costs.safety.times[0])
    if (floors.face != MISS).mean() > 0.5:
        wanted = given.eyes if len(given.frames) else costs.safety.in_bounds(costs.goal.guidance.ideal, costs.frames)
        height = np.median(wanted[:, 2] - rails.at(rails.nearest(wanted))[:, 2])
        rails = replace(rails, points=rails.points + max(height, _ON_THE_FLOOR) * UP)
    dolly = CurvedDolly(costs.mount.lens, rails)
    if not given.is_on(dolly):
        raise given.conflict("not on the Track", "remove what is off it, or clear the Track")
    return dolly


def cranes_between(costs: Costs, given: Given, starts: Floats, ends: Floats, rng: np.random.Generator) -> list[Crane]:
    """Cranes that each reach a start (m, 3) or else the given poses, and come near an end (m, 3)."""
    pivots = _pivots(costs, starts, ends, rng)
    arms = length(starts - pivots).clip(*_ARMS)
    if len(given.frames):
        pivots = _equally_far(pivots, given.eyes)
        starts = given.eyes[:1]
        arms = np.maximum(length(starts - pivots), ON_THE_MOUNT)
    safety = costs.safety
    bearings = aim_along(starts - pivots)[:, 0]
    bounds = safety.fence.bounds
    rises = np.arcsin((([bounds.lowest, bounds.highest] - pivots[:, 2:]) / arms[:, None]).clip(-1, 1))
    layouts = zip(pivots, arms, bearings, rises, strict=True)
    target = costs.goal.stretch.target.number[0]
    cranes = [Crane(costs.mount.lens, *layout, safety.casters.bulk, safety.times, target) for layout in layouts]
    cranes = [crane for crane in cranes if crane.arm <= 2 * LONGEST_ARM and given.is_on(crane)]
    if not cranes:
        raise given.conflict("not all within one arm's swing of a crane", "remove a pin, or use Free")
    return cranes


def _pivots(costs: Costs, starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
    """Places (m, 3) that are about as far from a start (m, 3) as from its end, by an arm of any length."""
    count = len(starts)
    chords, widths = split((ends - starts) * [1, 1, 0])
    arms = np.clip(np.maximum(widths / 2, _ARMS[0]) * np.exp(rng.uniform(0, 2, count)), *_ARMS)
    across = np.cross(chords, UP) * rng.choice([-1, 1], (count, 1))
    across = np.where(widths[:, None] > COMFORT, across, around(rng.uniform(0, 2 * np.pi, count), 1.0, 0.0))
    halves = np.minimum(widths / 2, arms)
    pivots = starts + chords * halves[:, None] + across * np.sqrt(arms**2 - halves**2)[:, None]
    feet = np.median(costs.goal.stretch.target.box[..., 2].min(axis=1))
    pivots[:, 2] = np.maximum(feet + _PIVOT, np.maximum(starts, ends)[:, 2] - arms / 2)
    return pivots


def _equally_far(pivots: Floats, eyes: Floats) -> Floats:
    """The nearest points to some pivots (m, 3) that are as far from each of the eyes (g, 3) as from any other."""
    middle = eyes.mean(axis=0)
    offsets = eyes - middle
    squares = dot(offsets, offsets)
    left, spreads, directions = np.linalg.svd(offsets, full_matrices=False)
    is_fixed = abs(left * spreads).max(axis=0) > ON_THE_MOUNT / 10  # along the others, the eyes leave it free
    wanted = left[:, is_fixed].T @ (squares - squares.mean()) / (2 * spreads[is_fixed])
    directions = directions[is_fixed]
    return pivots + (wanted - (pivots - middle) @ directions.T) @ directions
