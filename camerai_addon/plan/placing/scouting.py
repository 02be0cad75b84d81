"""Where to set up a mount that moves. Many layouts are sketched at a few frames, and the best are varied."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot, length, resample, split
from ...geometry.lens import CameraStates
from ...geometry.pose import BEARING, from_orbits, orbits_of, yaw_matrices
from ...goals.goal import TURNING
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs.costs import Costs
from ..mounts import Mount
from .stands import NARROWING, SCATTER, SECOND_LOOK, Stands, before_walls

_DRAWN = 36  # layouts at first
_VARIED = 16  # layouts in each later round
_KEPT = (4, 2, 1)  # the best that those start from
_CORRECTIONS = 2
_CHECKED = 2  # of the best in each round, which get all their rays
_TURNS = np.radians([0, 45, -45, 110, -110, 180])  # from the ideal track, of the tracks that a sketch may follow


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
        """Its track (n, 3) over all the frames."""
        return self.mount.cameras(resample(self.values, self.frames, frames), frames).eyes


def scout(costs: Costs, layouts: Layouts, stands: Stands, rng: np.random.Generator, hopeless: float) -> Work[Sketch]:
    """The best sketch that is found. It gives up if the first ones all cost more than is `hopeless`."""
    frames = stands.frames
    tracks = _tracks_to_follow(costs, stands)
    at_stands = np.stack([stands.values[: _KEPT[0]]] * 2)
    pairs = np.concatenate([_starts_and_ends(costs, frames, rng), at_stands], axis=1)
    starts, ends = costs.safety.in_bounds(pairs, 0)
    drawn = layouts.through(starts, ends, rng)
    sketches = _sketched(costs, layouts.mounts(drawn), drawn, tracks, frames)
    for done, kept in enumerate(_KEPT):
        yield done / len(_KEPT)
        if sketches[0].cost > hopeless:
            break
        tries = np.repeat([sketch.layout for sketch in sketches[:kept]], _VARIED // kept, axis=0)
        spread = SCATTER * costs.goal.guidance.radius * NARROWING**done
        tries += spread * rng.normal(size=tries.shape) * np.exp(rng.uniform(-2, 0, tries.shape))
        sketches += _sketched(costs, layouts.mounts(tries), tries, tracks, frames)
        sketches.sort(key=lambda sketch: sketch.cost)
    return sketches[0]


def sketch_of(costs: Costs, stands: Stands) -> Sketch:
    """The sketch for a mount that is already set up."""
    return _sketched(costs, [costs.mount], np.empty((1, 0)), _tracks_to_follow(costs, stands), stands.frames)[0]


def _tracks_to_follow(costs: Costs, stands: Stands) -> Floats:
    """The ideal track, the same from other sides, and last the best place to stand (j, f, 3)."""
    guidance = costs.goal.guidance
    frames = stands.frames
    centres = guidance.centres[frames]
    tracks = centres + (guidance.ideal[frames] - centres) @ yaw_matrices(_TURNS)
    return np.vstack([tracks, np.broadcast_to(stands.values[0], (1, len(frames), 3))])


def _starts_and_ends(costs: Costs, frames: Ints, rng: np.random.Generator) -> Floats:
    """Pairs of good places (2, m, 3), one early in the shot and one late, that are alike as the subject sees them."""
    guidance = costs.goal.guidance
    turns = rng.choice(_TURNS, _DRAWN) + rng.normal(0, SCATTER, _DRAWN)
    turns[: len(_TURNS)] = _TURNS
    moments = np.stack([rng.choice(half, _DRAWN) for half in np.array_split(frames.repeat(2), 2)])
    moments[:, : len(_TURNS)] = frames[[[0], [-1]]]
    orbits = orbits_of(guidance.ideal[moments] - guidance.centres[moments])
    orbits[1, ::2, BEARING] = orbits[0, ::2, BEARING]  # or as the set sees them, for a subject that only looks about
    orbits[..., BEARING] += turns
    places, _ = before_walls(costs, from_orbits(orbits).reshape(-1, 3), moments.ravel())
    pairs = places.reshape(2, -1, 3)
    return np.where(rng.random((_DRAWN, 1)) < 0.5, pairs[::-1], pairs)


def _sketched(costs: Costs, mounts: Sequence[Mount], layouts: Floats, tracks: Floats, frames: Ints) -> list[Sketch]:
    """The best few of the mounts, cheapest first. Each keeps as near as it can to the best of the tracks (j, f, 3)."""
    values = np.stack([_stations(costs, mount, tracks, frames) for mount in mounts])
    eyes = np.stack([mount.cameras(own, frames).eyes for mount, own in zip(mounts, values, strict=True)])
    rated: Floats = costs.goal(CameraStates(eyes, costs.mount.lens[frames]), frames).cost
    rated = rated + costs.view.at_a_glance(eyes, frames) + costs.safety.of_heights(eyes)
    for row, mount in enumerate(mounts):
        rated[row] += WEIGHTS.overreach * mount.overreach(values[row], frames)
    totals = rated.sum(axis=2)
    chosen = [(row, totals[row].argmin()) for row in totals.min(axis=1).argsort()[:_CHECKED]]
    chosen.append((totals[:, -1].argmin(), -1))  # to stay parked may be dearer, and yet calmer
    sketches = [_checked(costs.on(mounts[row]), layouts[row], values[row, track], frames) for row, track in chosen]
    return sorted(sketches, key=lambda sketch: sketch.cost)


def _checked(costs: Costs, layout: Floats, values: Floats, frames: Ints) -> Sketch:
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
