"""Finds which way the camera goes round things.

It is dynamic programming over a beam of moving cameras. At each knot every camera tries several accelerations, and the
cheapest arrivals in each neighbourhood survive. Keeping the best of every neighbourhood, and not just the best, is
what lets a camera take the dear side of a pillar now for the sake of a door that comes later.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, blurred, dot
from ...geometry.pose import around
from ...geometry.rays.tree import MISS
from ...geometry.track import slopes_of
from ...goals.weights import WEIGHTS
from ...picture.visibility import LANDMARKS
from ...support.progress import Work
from ..costs import Costs

# The spread of each of a camera's tries, in m/s². The first two have none, since they steer for the guides.
_JOLTS = np.array([0.0, 0.0, 0.5, 1.0, 1.0, 1.0, 2.0, 4.0])
_TRIES = len(_JOLTS)
_INERTIA = 0.5  # the share of its acceleration that a camera carries on to the next knot
_FORESIGHT = 0.5  # seconds: cameras are compared by where they are heading
# The size of each kind of neighbourhood in metres, and the handicap for not being the best in one.
_NEIGHBOURHOODS = ((1.5, 600.0), (0.5, 60.0))
# When each landmark is looked at, as a share of a move. Between them they watch all of it, low and high.
_SIGHT_PHASES = np.arange(LANDMARKS) * 3 % LANDMARKS / LANDMARKS

Penalty = Callable[[Floats, int], Floats]  # a further cost for values (m, k) at a frame


# The grid of `grid_route`.
_BEARINGS = 24
_DISTANCES = 9
_NEAREST = 0.55  # metres from the subject's centre
_HEIGHTS = (0.35, 0.8)  # metres above that
_HURRY = 60.0  # the weight of the camera's speed about the subject
_ROUNDING_OFF = 0.6  # knots over which the grid's steps are smoothed


class Beam(NamedTuple):
    """Cameras in motion: their mount's values (m, k), how those are changing, and what each has cost so far (m,)."""

    values: Floats
    velocities: Floats
    accelerations: Floats
    totals: Floats

    def chosen(self, indices: Ints) -> "Beam":
        return Beam(*(column[indices] for column in self))


@dataclass(frozen=True)
class Router:
    """Keeps `width` cameras, each of which also tries steering for the two tracks in `guides` (2, n, 3).

    A `careful` one takes exact clearances at every frame, which is many times slower.
    """

    costs: Costs
    width: int
    rng: np.random.Generator
    guides: Floats
    careful: bool = False

    def opening(self) -> Beam:
        """Cameras all round the subject, the guides among them, for a route from the first frame of the stretch."""
        costs = self.costs
        guidance = costs.goal.guidance
        count = self.width * _TRIES
        bearings = self.rng.uniform(0, 2 * np.pi, count)
        offsets = around(bearings, self.rng.uniform(0, 1, count), self.rng.uniform(0, 0.5, count))
        eyes = guidance.centres[0] + guidance.radius * offsets
        eyes[: len(self.guides)] = self.guides[:, 0]
        values = costs.mount.nearest(costs.safety.in_bounds(eyes, 0), 0)

        later = self._later(0, max(round(_FORESIGHT * costs.fps), 1))
        pace = costs.mount.carried(guidance.centres, guidance.ideal)
        velocities = np.tile(pace[later] - pace[0], (count, 1))
        velocities[: len(self.guides)] = self._guides[:, later] - self._guides[:, 0]
        velocities /= self._seconds(0, later)
        if costs.fixed.at[0]:
            values[:] = costs.fixed_values[0]
            if costs.fixed.at[1]:
                velocities[:] = (costs.fixed_values[1] - values) * costs.fps

        totals = _FORESIGHT * costs.of_moves(values, values, np.zeros(count, int)).cost
        beam, _ = self._survivors(Beam(values, velocities, np.zeros_like(values), totals), 0, _FORESIGHT)
        return beam

    def route(self, beam: Beam, knots: Ints, penalty: Penalty | None = None) -> Work[Floats]:
        """The cheapest chain of values (m, k) at the frames `knots`, from a beam at the first of those."""
        play = self.costs.mount.play
        noise = self.rng.normal(size=(3 * self.width * _TRIES, len(play))) * play
        choices = [beam.values]
        parents = []
        for last, frame in pairwise(knots.tolist()):
            tries = self._branch(beam, last, frame, noise)
            if penalty:
                tries.totals[:] += penalty(tries.values, frame)
            beam, kept = self._survivors(tries, frame, self._seconds(last, frame))
            beam.totals[:] += self._passage(beam, last, frame)
            choices.append(beam.values)
            parents.append(kept // _TRIES)
            yield len(choices) / len(knots)
        chain = [beam.totals.argmin()]
        for parent in reversed(parents):
            chain.append(parent[chain[-1]])
        return np.array([values[link] for values, link in zip(choices, reversed(chain), strict=True)])

    @cached_property
    def _guides(self) -> Floats:
        return self.costs.mount.following(self.guides, self.costs.frames)

    @cached_property
    def _carried(self) -> Floats:
        """The velocities (n, k) of the motion that costs nothing."""
        return slopes_of(self.costs.carrier, ()) * self.costs.fps

    def _later(self, frame: int, frames: int) -> int:
        return min(frame + frames, len(self.costs.frames) - 1)

    def _seconds(self, first: int, second: int) -> float:
        return (second - first) / self.costs.fps

    def _branch(self, beam: Beam, last: int, frame: int, noise: Floats) -> Beam:
        """Every camera's tries, with the cost of their motion."""
        costs = self.costs
        smoothness = self.costs.smoothness
        dt = self._seconds(last, frame)
        tried = self._accelerations(beam, last, frame, noise)
        starts, velocities, accelerations, totals = (column.repeat(_TRIES, axis=0) for column in beam)
        if costs.fixed.at[frame] or costs.safety.fence.is_set:
            coasting = starts + velocities * dt
            tried = (self._allowed(starts, coasting + tried * dt**2, last, frame) - coasting) / dt**2
        velocities = velocities + tried * dt
        values = starts + velocities * dt

        felt = tried - (self._carried[frame] - self._carried[last]) / dt
        jerks = (tried - accelerations) / dt
        motion = smoothness.acceleration * dot(felt, felt) + smoothness.jerk * dot(jerks, jerks)
        drifts = velocities - self._carried[frame]
        motion += smoothness.drift[frame] * dot(drifts, drifts)
        if smoothness.has_top_speed:
            moves = costs.eyes(values, frame) - costs.eyes(starts, last)
            motion += smoothness.of_speed(moves, frame, frame - last).cost
        if costs.fixed.at[frame]:  # all of a camera's tries are then the same
            motion.reshape(-1, _TRIES)[:, 1:] = np.inf
        return Beam(values, velocities, tried, totals + dt * motion)

    def _accelerations(self, beam: Beam, last: int, frame: int, noise: Floats) -> Floats:
        """What each camera tries on its way to the next knot, one camera after another."""
        dt = self._seconds(last, frame)
        count = len(beam.totals) * _TRIES
        first = self.rng.integers(len(noise) - count)
        jolts = noise[first : first + count].reshape(len(beam.totals), _TRIES, -1) * _JOLTS[:, None]
        tried = _INERTIA * beam.accelerations[:, None] + jolts

        # The first tries would meet the guides one knot later still.
        later = self._later(frame, frame - last)
        lead = self._seconds(last, later)
        misses = self._guides[:, later] - (beam.values + beam.velocities * lead)[:, None]
        tried[:, : len(self.guides)] = misses / (lead * (lead + dt) / 2)
        return tried.reshape(count, -1)

    def _allowed(self, starts: Floats, ends: Floats, last: int, frame: int) -> Floats:
        """Where cameras that head for `ends` must go instead."""
        costs = self.costs
        if costs.fixed.at[frame]:
            return np.broadcast_to(costs.fixed_values[frame], ends.shape)
        eyes = costs.safety.reined_in(costs.eyes(starts, last), costs.eyes(ends, frame), frame - last)
        return costs.mount.nearest(eyes, frame)

    def _survivors(self, beam: Beam, frame: int, seconds: float) -> tuple[Beam, Ints]:
        """The cameras that are worth casting rays for, charged for so long by the goal, and their indices."""
        later = self._later(frame, round(_FORESIGHT * self.costs.fps))
        heading_for = beam.values + beam.velocities * self._seconds(frame, later)
        soon = (frame + later) // 2  # one place halfway serves for both, since the goal is slow to rate
        goal_costs = self.costs.of_places(beam.values + beam.velocities * self._seconds(frame, soon), soon).cost
        beam = beam._replace(totals=beam.totals + seconds * goal_costs)
        if len(beam.totals) <= self.width:
            return beam, np.arange(len(beam.totals))

        ranks = beam.totals + _FORESIGHT * goal_costs
        order = ranks.argsort()
        eyes = self.costs.eyes(heading_for[order], later)
        ranks = ranks[order] + sum(handicap * _is_outdone(eyes, size) for size, handicap in _NEIGHBOURHOODS)
        kept = order[ranks.argpartition(self.width)[: self.width]]
        return beam.chosen(kept), kept

    def _passage(self, beam: Beam, last: int, frame: int) -> Floats:
        """What rays say of each camera's way from the last knot to this one."""
        costs = self.costs
        dt = self._seconds(last, frame)
        motions = np.stack([beam.values, beam.velocities, beam.accelerations], axis=1)

        def values_at(frames: Ints) -> Floats:
            early = (frames.ravel() - frame) / costs.fps
            shares = np.stack([np.ones_like(early), early, early * (early + dt) / 2], axis=1)
            return (shares @ motions).reshape(len(motions), *frames.shape, -1)

        if self.careful:
            frames = np.arange(last, frame + 1)
            way = values_at(frames)
            return costs.of_moves(way[:, :-1], way[:, 1:], frames[1:]).cost.sum(axis=1) / costs.fps

        stops = np.array(sorted({last, (last + frame) // 2, frame}))
        way = values_at(stops)
        eyes = costs.eyes(way, stops)
        looks = stops[:-1, None] + 1 + np.outer(np.diff(stops), _SIGHT_PHASES).astype(int)
        halves = costs.view.roughly(costs.eyes(values_at(looks), looks), looks)
        halves += costs.occlusion(costs.mount.cameras(way[:, 1:], stops[1:]), stops[1:])
        halves += costs.safety.roughly(eyes[:, :-1], eyes[:, 1:], stops[1:])
        panning = costs.smoothness.of_panning(eyes[:, 0], eyes[:, -1], frame, frame - last)
        return dt * (halves.mean(axis=1) + panning)


def _is_outdone(eyes: Floats, size: float) -> Bools:
    """For eyes (m, 3) in order of merit: whether a better one is in the same cube of that size."""
    cells = ((eyes - eyes.min(axis=0)) / size).astype(int)
    _, best = np.unique(np.ravel_multi_index(tuple(cells.T), cells.max(axis=0) + 1), return_index=True)
    is_outdone = np.ones(len(eyes), bool)
    is_outdone[best] = False
    return is_outdone


def grid_route(costs: Costs, knots: Ints, penalty: Penalty) -> Work[Floats]:
    """The cheapest chain of values (m, k) at the frames `knots`, among those with a clear line to the subject.

    It finds a way into a lift or through a revolving door. A beam drops the cameras that squeeze in, long before the
    door shuts on the rest. This keeps a fixed grid of places round the subject, so that none is dropped.
    """
    guidance = costs.goal.guidance
    offsets, neighbours = _grid(max(guidance.radius, 2 * _NEAREST))
    steps = offsets[neighbours] - offsets[:, None]
    totals = np.zeros(len(offsets))
    parents = []
    for done, frame in enumerate(knots.tolist()):
        seconds = max(frame - knots[max(done - 1, 0)], 1) / costs.fps
        arrivals = totals[neighbours] + _HURRY * dot(steps, steps) / seconds
        parents.append(neighbours[np.arange(len(offsets)), arrivals.argmin(axis=1)])
        eyes = guidance.centres[frame] + offsets
        totals = arrivals.min(axis=1) + seconds * (_costs_at(costs, eyes, frame) + penalty(eyes, frame))
        yield done / len(knots)
    chain = [totals.argmin()]
    for parent in reversed(parents[1:]):
        chain.append(parent[chain[-1]])
    return guidance.centres[knots] + blurred(offsets[chain[::-1]], _ROUNDING_OFF)


def _grid(radius: float) -> tuple[Floats, Ints]:
    """Offsets (g, 3) from the subject, and for each the indices (g, 27) of those beside it, its own among them."""
    shape = (_BEARINGS, _DISTANCES, len(_HEIGHTS))
    cells = np.indices(shape).reshape(3, -1)
    bearings, distances, heights = cells
    radii = np.geomspace(_NEAREST, radius, _DISTANCES)
    offsets = around(2 * np.pi * bearings / _BEARINGS, radii[distances], np.take(_HEIGHTS, heights))
    beside = cells[..., None] + np.array(list(product((0, -1, 1), repeat=3))).T[:, None]
    return offsets, np.ravel_multi_index(tuple(beside), shape, mode=("wrap", "clip", "clip"))


def _costs_at(costs: Costs, eyes: Floats, frame: int) -> Floats:
    """What cameras (g, 3) cost. One with a wall between it and the subject could only have come through that."""
    safety = costs.safety
    centre = costs.goal.guidance.centres[frame]
    number = costs.goal.watch.subject.number[frame]
    is_with_it = safety.casters.bulk.between(eyes, centre, safety.times[frame], number).face == MISS
    rated = np.full(len(eyes), float(WEIGHTS.crossing))
    eyes = eyes[is_with_it]
    frames = np.full(len(eyes), frame)
    if len(eyes):
        rated[is_with_it] = (costs.of_places(eyes, frames) + costs.of_moves(eyes, eyes, frames)).cost
    return rated
