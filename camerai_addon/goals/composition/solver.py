"""The best place for a camera at one frame, and a track through such places.

At a frame, a population is scored in one batch and the best few are polished. Over a stretch, the camera heads for the
best place at intervals, as fast as it may.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints, knots_for, length, resample, split
from ...geometry.bounds import Fence
from ...geometry.pose import aim_along, around, from_orbits
from ...geometry.rays.caster import RayCaster
from ...geometry.track import Track
from ...scene.excerpt import Excerpt, Stretch
from ...support.progress import Work
from ..penalties import climbing
from ..weights import WEIGHTS
from .objective import STEEPEST, Objective

CLEARANCE = 0.2  # metres from surfaces
_NEAREST = 0.3  # times the ideal distance
_FARTHEST = 5.0
_WIDEST_STEP = 0.35  # radians, and the logarithm of distance
_LOOKS = 1300  # pairs of an eye and a subject that a population casts rays between
_FEWEST_EYES = 30  # that get rays, however many subjects there are
_ROUGH_ROUNDS = 2  # enough to settle on a side, for a live preview

_INTERVAL = 0.5  # seconds between two solutions
_SKETCH_INTERVAL = 8.0  # in place of that, where the track only guides the search
_BRISK = 8.0  # metres a second about the target, where the profile names no speed
_TRIES = 40


class Effort(NamedTuple):
    """The size of the population, how many of it are polished, in how many rounds, and with how many tries each."""

    population: int
    polished: int
    rounds: int
    tries: int


THOROUGH = Effort(500, 5, 9, 16)
QUICK = Effort(40, 1, 2, 24)
Penalty = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Solver:
    """Finds the best eye for an objective, a frame at a time. `bulk` casts the rays, and `exact` gives clearances."""

    objective: Objective
    bulk: RayCaster
    exact: RayCaster
    rng: np.random.Generator
    is_rough: bool = False

    @property
    def excerpt(self) -> Excerpt:
        return self.objective.excerpt

    def solve(self, frame: int, effort: Effort, seeds: Floats | None = None, penalty: Penalty | None = None) -> Floats:
        """The best eye (3,). `seeds` (k, 3) join the population, and `penalty` adds to the shortfall of places."""
        eyes = np.concatenate([np.empty((0, 3)) if seeds is None else seeds, self._population(frame, effort)])
        costs = self.costs(eyes, frame, penalty, most=max(_LOOKS // len(self.excerpt.subjects), _FEWEST_EYES))
        chosen = self._leaders(eyes, costs, frame, effort.polished)
        eyes = eyes[chosen]
        costs = costs[chosen]
        for done in range(_ROUGH_ROUNDS if self.is_rough else effort.rounds):
            rows = np.arange(len(eyes))
            tries = self._nudged(eyes, frame, effort.tries, _WIDEST_STEP * 0.65**done)
            tried = self.costs(tries, frame, penalty, to_beat=costs[:, None])
            best = tried.argmin(axis=1)
            better = tried[rows, best] < costs
            eyes[better] = tries[rows, best][better]
            costs[better] = tried[rows, best][better]
        return eyes[costs.argmin()]

    def solve_in_bounds(self, frame: int, fence: Fence) -> Floats:
        time = self.excerpt.times[frame]

        def trespass(eyes: Floats) -> Floats:
            return WEIGHTS.unsafe * length(fence.pushed_in(eyes, time) - eyes)

        seeds = fence.pushed_in(self.objective.ideal[frame, None], time)
        return fence.pushed_in(self.solve(frame, THOROUGH, seeds, trespass)[None], time)[0]

    def costs(
        self, eyes: Floats, frame: int, penalty: Penalty | None = None, to_beat: Floats | float = np.inf, most: int = 0
    ) -> Floats:
        """The shortfall of eyes (..., 3). Rays are only cast for those that could come in under `to_beat`.

        With `most`, all but so many of the likeliest eyes (m, 3) are written off.
        """
        objective = self.objective
        costs, _ = objective.shortfall(objective.cameras(eyes, frame), frame)
        if penalty:
            costs += penalty(eyes)
        costs += WEIGHTS.unsafe * (self.excerpt.target.gap(eyes, frame) < CLEARANCE)
        costs += climbing(eyes, objective.highest[frame]) / WEIGHTS.profile
        if most:
            costs[costs.argsort()[most:]] = np.inf
        if (hopeful := costs < to_beat).any():
            gaps = self.exact.clearance(eyes[hopeful], CLEARANCE, self.excerpt.times[frame]).distance
            cramped = (gaps < CLEARANCE) * WEIGHTS.unsafe * (2 - gaps / CLEARANCE)
            costs[hopeful] += cramped + objective.occlusion(self.bulk, objective.cameras(eyes[hopeful], frame), frame)
        return costs

    def _population(self, frame: int, effort: Effort) -> Floats:
        """The ideal place and others all round, each also drawn in front of any wall between it and the subject."""
        pivot = self.objective.pivots[frame]
        count = effort.population
        ideal, distance = split(self.objective.ideal[frame] - pivot)
        rises = np.arcsin(self.rng.uniform(-0.6, 1, count) * self.rng.uniform(0, np.sin(STEEPEST), count))
        outwards = np.vstack([ideal, around(self.rng.uniform(0, 2 * np.pi, count), np.cos(rises), np.sin(rises))])
        reach = distance * np.exp(np.append(0, self.rng.normal(0.2, 0.6, count))).clip(_NEAREST, _FARTHEST)
        own = self.objective.lead.number[frame]
        room = self.bulk.cast(pivot, outwards, reach + CLEARANCE, self.excerpt.times[frame], own).distance
        inside = np.minimum(np.maximum(room - 2.5 * CLEARANCE, room / 2), reach)
        # Past a wall there may be no way back to the subject, so only the ideal place is tried where it stands.
        return pivot + np.vstack([distance * ideal, np.where(room < reach, inside, reach)[:, None] * outwards])

    def _leaders(self, eyes: Floats, costs: Floats, frame: int, count: int) -> list[int]:
        """The best eyes that are not beside a better one."""
        leaders = []
        costs = costs.copy()
        for _ in range(count):
            best = int(costs.argmin())
            leaders.append(best)
            costs[length(eyes - eyes[best]) < 0.4 * length(eyes[best] - self.objective.pivots[frame])] = np.inf
        return leaders

    def _nudged(self, eyes: Floats, frame: int, count: int, spread: float) -> Floats:
        """Tries (k, count, 3) round each eye. They step in bearing, rise and distance, which the terms keep apart."""
        offsets = eyes[:, None] - self.objective.pivots[frame]
        steps = self.rng.normal(size=(len(eyes), count, 3)) * spread * np.exp(self.rng.uniform(-3, 0, (count, 3)))
        aims = aim_along(offsets) + steps[..., :2]
        rises = aims[..., 1].clip(-STEEPEST, STEEPEST)
        distances = length(offsets) * np.exp(steps[..., 2])
        return self.objective.pivots[frame] + from_orbits(np.stack([aims[..., 0], rises, distances], axis=-1))


def solve_stretch(solver: Solver, stretch: Stretch, is_sketch: bool) -> Work[Track]:
    """A track through solutions at intervals, with no surface between one and the next."""
    interval = _SKETCH_INTERVAL if is_sketch else _INTERVAL
    knots = stretch.frames[knots_for(len(stretch.frames), interval * stretch.fps)].tolist()
    eyes = [solver.solve(knots[0], THOROUGH)]
    for last, frame in pairwise(knots):
        eyes.append(_step(solver, eyes[-1], last, frame))
        yield len(eyes) / len(knots)
    between = _between(solver, stretch, np.array(knots), np.array(eyes))
    return Track(between, solver.objective.aims(solver.bulk, between, stretch.frames))


def _between(solver: Solver, stretch: Stretch, knots: Ints, eyes: Floats) -> Floats:
    """Eyes at every frame, carried along with the target from knot to knot, or going straight where that is blocked."""
    frames = stretch.frames
    centres = stretch.target.centres
    carried = centres + resample(eyes - centres[knots - frames[0]], knots, frames)
    legs = np.searchsorted(knots, frames)
    blocked = legs[1:][solver.bulk.blocked(carried[:-1], carried[1:], stretch.times[1:])]
    return np.where(np.isin(legs, blocked)[:, None], resample(eyes, knots, frames), carried)


def _step(solver: Solver, eye: Floats, last: int, frame: int) -> Floats:
    """The eye at `frame`: the best place that the camera can get to from where it was at `last`."""
    excerpt = solver.excerpt
    objective = solver.objective
    carried = eye + excerpt.target.centres[frame] - excerpt.target.centres[last]
    away = length(eye - objective.pivots[last])
    time = excerpt.times[frame]
    reach = min(objective.strides[frame], _BRISK / excerpt.fps + away / (frame - last) / 4) * (frame - last)
    effort = QUICK if objective.phase_at[frame] == objective.phase_at[last] else THOROUGH

    def inertia(eyes: Floats) -> Floats:
        return WEIGHTS.inertia * length(eyes - carried) / away

    goal = solver.solve(frame, effort, np.array([carried, eye]), inertia)
    if length(goal - carried) <= reach and not solver.bulk.blocked(eye, goal, time):
        return goal

    heading, gap = split(goal - carried)
    steps = solver.rng.normal(size=(_TRIES, 3)) * reach / 2 + heading * min(gap, reach) / 2
    steps[0] = heading * gap
    steps[1] = 0
    steps *= np.minimum(reach / (length(steps) + 1e-9), 1)[:, None]
    directions, lengths = split(carried + steps - eye)
    room = solver.bulk.cast(eye, directions, lengths + 2 * CLEARANCE, time).distance
    places = eye + directions * np.maximum(room - 2 * CLEARANCE, 0)[:, None]
    return places[solver.costs(places, frame, lambda eyes: WEIGHTS.pull * length(eyes - goal) / away).argmin()]
