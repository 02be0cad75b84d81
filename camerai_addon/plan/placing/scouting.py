"""Where to set up a mount that moves. Many layouts are sketched at a few frames, and the best are varied."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot, resample
from ...geometry.camera_states import CameraStates
from ...geometry.pose import yaw_matrices
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs.costs import Costs
from ..mounts.mount import Mount
from .places import FIRST_LOOK, before_walls, some_frames

_DRAWN = 48  # layouts at first
_ROUNDS = ((4, 5), (2, 6), (1, 8))  # the layouts that are kept, and how often each is varied
_CHECKED = 3  # of the best in each round, which get all their rays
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

    def eyes(self, frames: Ints) -> Floats:
        """Its smooth track (n, 3) over all the frames."""
        values = blurred(resample(self.values, self.frames, frames), len(frames) / len(self.frames) / 3)
        return self.mount.cameras(values, frames).eyes


def scout(costs: Costs, layouts: Layouts, rng: np.random.Generator, hopeless: float = np.inf) -> Work[Sketch]:
    """The best sketch that is found. It gives up if the first ones all cost more than is `hopeless`."""
    frames = some_frames(costs, FIRST_LOOK)
    tracks = _tracks_to_follow(costs, frames)
    drawn = layouts.through(*_starts_and_ends(costs, frames, rng), rng)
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


def sketch_of(costs: Costs) -> Sketch:
    """The sketch for a mount that is already set up."""
    frames = some_frames(costs, FIRST_LOOK)
    return _sketched(costs, [costs.mount], np.empty((1, 0)), _tracks_to_follow(costs, frames), frames)[0]


def _tracks_to_follow(costs: Costs, frames: Ints) -> Floats:
    """The ideal track, the same from other sides, and one place to stand (j, f, 3)."""
    guidance = costs.goal.guidance
    centres = guidance.centres[frames]
    tracks = centres + (guidance.ideal[frames] - centres) @ yaw_matrices(_TURNS)
    return np.vstack([tracks, np.broadcast_to(np.median(tracks[0], axis=0), (1, len(frames), 3))])


def _starts_and_ends(costs: Costs, frames: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Pairs of good places (m, 3), one early in the shot and one late, that are alike as the subject sees them."""
    guidance = costs.goal.guidance
    turns = np.where(rng.random(_DRAWN) < _ANY_SIDE, rng.uniform(-np.pi, np.pi, _DRAWN), rng.normal(0, 0.5, _DRAWN))
    turns[: len(_TURNS)] = _TURNS
    moments = np.stack([rng.choice(half, _DRAWN) for half in np.array_split(frames.repeat(2), 2)])
    moments[:, : len(_TURNS)] = frames[[[0], [-1]]]
    offsets = (guidance.ideal[moments] - guidance.centres[moments])[..., None, :] @ yaw_matrices(turns)
    places, _ = before_walls(costs, offsets.reshape(-1, 3), moments.ravel())
    starts, ends = costs.safety.in_bounds(places, 0).reshape(2, -1, 3)
    is_swapped = rng.random((_DRAWN, 1)) < 0.5
    return np.where(is_swapped, ends, starts), np.where(is_swapped, starts, ends)


def _sketched(costs: Costs, mounts: Sequence[Mount], layouts: Floats, tracks: Floats, frames: Ints) -> list[Sketch]:
    """The best few of the mounts, cheapest first. At each frame, one is where it comes nearest to one of the tracks."""
    values = np.stack([mount.following(tracks, frames) for mount in mounts])
    eyes = np.stack([mount.cameras(own, frames).eyes for mount, own in zip(mounts, values, strict=True)])
    rated = costs.goal(CameraStates(eyes, costs.mount.lens[frames]), frames).cost + costs.view.at_a_glance(eyes, frames)
    rated += costs.safety.of_heights(eyes)
    for row, mount in enumerate(mounts):
        rated[row] += WEIGHTS.overreach * mount.overreach(values[row], frames)
    choices, totals = _cheapest_chains(costs, eyes, rated)

    sketches = []
    each = np.arange(len(frames))
    for row in totals.argsort()[:_CHECKED].tolist():
        chosen = values[row, choices[row], each]
        own = costs.on(mounts[row])
        exact = (own.of_places(chosen, frames) + own.of_moves(chosen, chosen, frames)).cost
        cost = (totals[row] + (exact - rated[row, choices[row], each]).sum()) / len(frames)
        sketches.append(Sketch(mounts[row], layouts[row], chosen, frames, float(cost)))
    return sorted(sketches, key=lambda sketch: sketch.cost)


def _cheapest_chains(costs: Costs, eyes: Floats, rated: Floats) -> tuple[Ints, Floats]:
    """For eyes (m, j, f, 3) that cost so much (m, j, f): the best of the j at each frame (m, f), and the sum (m,)."""
    count = rated.shape[2]
    seconds = len(costs.frames) / costs.fps / count
    changeover = costs.smoothness.acceleration * 16 / min(max(seconds, 1), _CHANGEOVER) ** 4
    paces = np.diff(costs.goal.guidance.pacer[some_frames(costs, FIRST_LOOK)], axis=0)
    totals = rated[..., 0]
    parents = []
    for frame in range(1, count):
        sideways = eyes[:, :, None, frame] - eyes[:, None, :, frame]
        moves = eyes[:, :, None, frame] - eyes[:, None, :, frame - 1]
        ahead = moves - paces[frame - 1]
        travel = np.minimum(dot(moves, moves), dot(ahead, ahead)) / seconds**2
        arrivals = totals[:, None] + changeover * dot(sideways, sideways) + _TRAVEL * travel
        parents.append(arrivals.argmin(axis=2))
        totals = arrivals.min(axis=2) + rated[..., frame]
    chain = [totals.argmin(axis=1)]
    for parent in reversed(parents):
        chain.append(parent[np.arange(len(parent)), chain[-1]])
    return np.column_stack(chain[::-1]), totals.min(axis=1)
