"""Where to set up a mount that moves. Many layouts are sketched at a few frames, and the best are varied."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot, length, resample, split
from ...geometry.camera_states import CameraStates
from ...geometry.pose import BEARING, from_orbits, orbits_of, yaw_matrices
from ...goals.goal import TURNING
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs.costs import Costs
from ..mounts.mount import Mount
from .places import Lookout, before_walls

_DRAWN = 28  # layouts at first
_STANDS = 6  # of the best places to stand, which each give two more
_CORRECTIONS = 2
_ROUNDS = ((4, 5), (2, 6), (1, 8))  # the layouts that are kept, and how often each is varied
_CHECKED = 2  # of the best in each round, which get all their rays
_SECOND_LOOK = 48  # frames at which they do
_FIRST_STEP = 0.25  # of the distance to the subject
_TURNS = np.radians([0, 45, -45, 110, -110, 180])  # from the ideal track, of the tracks that a sketch may follow
_ANY_SIDE = 0.4  # the share of layouts that start from any side of the subject
_CHANGEOVER = 3.0  # the most seconds that a change from one of those tracks to another takes
_TRAVEL = 0.1  # the weight of speed, so that the shorter of two moves is taken


class Layouts(Protocol):
    """The ways to set up one kind of mount. A layout is a few numbers, in metres."""

    def through(self, starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
        """Layouts (m, d) that each reach a start (m, 3), and come near an end (m, 3)."""

    def mounts(self, layouts: Floats) -> Sequence[Mount]:
        """The mount for each layout (m, d), changed as little as will take it through the given poses."""


class Sketch(NamedTuple):
    """A mount, the layout (d,) that it came from, its values (f, k) at some frames (f,), and their cost a second."""

    mount: Mount
    layout: Floats
    values: Floats
    frames: Ints
    cost: float

    @property
    def is_parked(self) -> bool:
        return bool(np.allclose(self.values, self.values[0]))

    def eyes(self, frames: Ints) -> Floats:
        """Its track (n, 3) over all the frames."""
        return self.mount.cameras(resample(self.values, self.frames, frames), frames).eyes


def scout(costs: Costs, layouts: Layouts, seen: Lookout, rng: np.random.Generator, hopeless: float) -> Work[Sketch]:
    """The best sketch that is found. It gives up if the first ones all cost more than is `hopeless`."""
    frames = seen.frames
    tracks = _tracks_to_follow(costs, seen)
    pairs = np.concatenate([_starts_and_ends(costs, frames, rng), _from_stands(costs, seen)], axis=1)
    starts, ends = costs.safety.in_bounds(pairs, 0)
    drawn = layouts.through(starts, ends, rng)
    sketches = _sketched(costs, layouts.mounts(drawn), drawn, tracks, frames)
    for done, (kept, varied) in enumerate(_ROUNDS):
        yield (done + 1) / (len(_ROUNDS) + 1)
        if sketches[0].cost > hopeless:
            break
        tries = np.repeat([sketch.layout for sketch in sketches[:kept]], varied, axis=0)
        spread = _FIRST_STEP * costs.goal.guidance.radius * 0.6**done
        tries += spread * rng.normal(size=tries.shape) * np.exp(rng.uniform(-2.5, 0, tries.shape))
        sketches += _sketched(costs, layouts.mounts(tries), tries, tracks, frames)
        sketches.sort(key=lambda sketch: sketch.cost)
    return sketches[0]


def sketch_of(costs: Costs, seen: Lookout) -> Sketch:
    """The sketch for a mount that is already set up."""
    return _sketched(costs, [costs.mount], np.empty((1, 0)), _tracks_to_follow(costs, seen), seen.frames)[0]


def _tracks_to_follow(costs: Costs, seen: Lookout) -> Floats:
    """The ideal track, the same from other sides, and last the best place to stand (j, f, 3)."""
    guidance = costs.goal.guidance
    frames = seen.frames
    centres = guidance.centres[frames]
    tracks = centres + (guidance.ideal[frames] - centres) @ yaw_matrices(_TURNS)
    return np.vstack([tracks, np.broadcast_to(seen.best_first[0], (1, len(frames), 3))])


def _starts_and_ends(costs: Costs, frames: Ints, rng: np.random.Generator) -> Floats:
    """Pairs of good places (2, m, 3), one early in the shot and one late, that are alike as the subject sees them."""
    guidance = costs.goal.guidance
    turns = np.where(rng.random(_DRAWN) < _ANY_SIDE, rng.uniform(-np.pi, np.pi, _DRAWN), rng.normal(0, 0.5, _DRAWN))
    turns[: len(_TURNS)] = _TURNS
    moments = np.stack([rng.choice(half, _DRAWN) for half in np.array_split(frames.repeat(2), 2)])
    moments[:, : len(_TURNS)] = frames[[[0], [-1]]]
    orbits = orbits_of(guidance.ideal[moments] - guidance.centres[moments])
    orbits[1, ::2, BEARING] = orbits[0, ::2, BEARING]  # or as the set sees them, for a subject that only looks about
    orbits[..., BEARING] += turns
    places, _ = before_walls(costs, from_orbits(orbits).reshape(-1, 3), moments.ravel())
    pairs = places.reshape(2, -1, 3)
    return np.where(rng.random((_DRAWN, 1)) < 0.5, pairs[::-1], pairs)


def _from_stands(costs: Costs, seen: Lookout) -> Floats:
    """Pairs (2, m, 3) at the best places to stand, and at the shot's first and last distance from their sides."""
    guidance = costs.goal.guidance
    stands = seen.best_first[:_STANDS]
    sides, _ = split(stands - guidance.centres.mean(axis=0))
    ends = np.repeat([0, len(costs.frames) - 1], len(stands))
    distances = length(guidance.ideal[ends] - guidance.centres[ends])
    places, _ = before_walls(costs, np.tile(sides, (2, 1)) * distances[:, None], ends)
    return np.concatenate([np.stack([stands, stands]), places.reshape(2, -1, 3)], axis=1)


def _sketched(costs: Costs, mounts: Sequence[Mount], layouts: Floats, tracks: Floats, frames: Ints) -> list[Sketch]:
    """The best few of the mounts, cheapest first. At each frame, one is where it comes nearest to one of the tracks."""
    values = np.stack([_stations(costs, mount, tracks, frames) for mount in mounts])
    eyes = np.stack([mount.cameras(own, frames).eyes for mount, own in zip(mounts, values, strict=True)])
    rated: Floats = costs.goal(CameraStates(eyes, costs.mount.lens[frames]), frames).cost
    rated = rated + costs.view.at_a_glance(eyes, frames) + costs.safety.of_heights(eyes)
    for row, mount in enumerate(mounts):
        rated[row] += WEIGHTS.overreach * mount.overreach(values[row], frames)
    choices, totals = _cheapest_chains(costs, eyes, rated, frames)

    each = np.arange(len(frames))
    chains = [(row, values[row, choices[row], each]) for row in totals.argsort()[:_CHECKED].tolist()]
    parked = int(rated[:, -1].sum(axis=1).argmin())
    chains.append((parked, values[parked, -1]))
    sketches = [_checked(costs.on(mounts[row]), layouts[row], chain, frames) for row, chain in chains]
    return sorted(sketches, key=lambda sketch: sketch.cost)


def _checked(costs: Costs, layout: Floats, chain: Floats, frames: Ints) -> Sketch:
    """The sketch through values (f, k) at some frames. It is rated at others, since it was chosen to suit those."""
    count = len(costs.frames)
    looks = np.unique(np.linspace(0, count - 1, _SECOND_LOOK).round().astype(int))
    seconds = count / costs.fps / len(looks)
    own_motion = resample(*_run_out(chain - costs.carrier[frames], frames), looks)
    values = costs.carrier[looks] + blurred(own_motion, max(len(looks) / len(frames) / 3, TURNING / seconds))
    drifts = np.gradient(values - costs.carrier[looks], seconds, axis=0)
    accelerations = np.gradient(drifts, seconds, axis=0)
    smoothness = costs.smoothness
    motion = smoothness.drift[looks] * dot(drifts, drifts) + smoothness.acceleration * dot(accelerations, accelerations)
    rated = costs.of_places(values, looks) + costs.of_moves(values, values, looks)
    return Sketch(costs.mount, layout, values, looks, float((rated.cost + motion).mean()))


def _run_out(values: Floats, frames: Ints) -> tuple[Floats, Ints]:
    """Values (f, k) and their frames (f,), with one more step beyond each end, since those are not the stretch's."""
    before_and_after = [(1, 1), (0, 0)]
    values = np.pad(values, before_and_after, "reflect", reflect_type="odd")
    return values, np.pad(frames, 1, "reflect", reflect_type="odd")


def _stations(costs: Costs, mount: Mount, tracks: Floats, frames: Ints) -> Floats:
    """The values (j, f, k) nearest to the tracks. All but the last are then moved towards the right distance."""
    centres = costs.goal.guidance.centres[frames]
    distances = length(tracks[0] - centres)[:, None]
    wanted = tracks.copy()
    for _ in range(_CORRECTIONS):
        ways, _ = split(mount.cameras(mount.nearest(wanted[:-1], frames), frames).eyes - centres)
        wanted[:-1] = centres + distances * ways
    return mount.following(wanted, frames)


def _cheapest_chains(costs: Costs, eyes: Floats, rated: Floats, frames: Ints) -> tuple[Ints, Floats]:
    """For eyes (m, j, f, 3) that cost so much (m, j, f): the best of the j at each frame (m, f), and the sum (m,)."""
    count = rated.shape[2]
    seconds = len(costs.frames) / costs.fps / count
    changeover = costs.smoothness.acceleration * 16 / min(max(seconds, 1), _CHANGEOVER) ** 4
    paces = np.diff(costs.goal.guidance.pacer[frames], axis=0)
    totals = rated[..., 0]
    parents = []
    for frame in range(1, count):
        sideways = eyes[:, :, None, frame] - eyes[:, None, :, frame]
        moves = eyes[:, :, None, frame] - eyes[:, None, :, frame - 1]
        ahead = moves - paces[frame - 1]
        travel = np.minimum(dot(moves, moves), dot(ahead, ahead)) / seconds**2
        arrivals = (
            totals[:, None]
            + changeover * dot(sideways, sideways)
            + (_TRAVEL + costs.smoothness.drift[frames[frame]]) * travel
        )
        parents.append(arrivals.argmin(axis=2))
        totals = arrivals.min(axis=2) + rated[..., frame]
    chain = [totals.argmin(axis=1)]
    for parent in reversed(parents):
        chain.append(parent[np.arange(len(parent)), chain[-1]])
    return np.column_stack(chain[::-1]), totals.min(axis=1)
