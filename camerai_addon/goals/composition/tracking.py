"""The solver at work over a range: it finds the best place at intervals, and heads there as fast as it may."""

from itertools import pairwise

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, knots_for, length, resample, split
from ...geometry.track import Track
from ...picture import visibility
from ...scene.excerpt import Stretch
from ...support.progress import Work
from ..weights import WEIGHTS
from .solver import CLEARANCE, QUICK, THOROUGH, Solver

_INTERVAL = 0.5  # seconds between two solutions
_SKETCH_INTERVAL = 8.0  # in place of that, where the track only guides the search
_BRISK = 8.0  # metres a second about the target, where the profile names no speed
_TRIES = 40
_TRAIL_PLACES = 60  # places on the target's trail that a camera which has lost it looks for


def propose(solver: Solver, stretch: Stretch, is_sketch: bool) -> Work[Track]:
    """A track through solutions at intervals, with no surface between one and the next."""
    interval = _SKETCH_INTERVAL if is_sketch else _INTERVAL
    knots = stretch.frames[knots_for(len(stretch.frames), interval * stretch.fps)].tolist()
    eyes = [solver.solve(knots[0], THOROUGH)]
    for last, frame in pairwise(knots):
        eyes.append(_step(solver, eyes[-1], last, frame, knots[0]))
        yield len(eyes) / len(knots)
    between = _between(solver, stretch, np.array(knots), np.array(eyes))
    return Track(between, solver.objective.aims(solver.bulk, between, stretch.frames))


def _between(solver: Solver, stretch: Stretch, knots: Ints, eyes: Floats) -> Floats:
    """Eyes at every frame, carried along with the target from knot to knot, or going straight where that is blocked."""
    frames = stretch.frames
    centres = stretch.target.centres
    carried = centres + resample(eyes - centres[knots - frames[0]], knots, frames)
    spans = np.searchsorted(knots, frames)
    blocked = spans[1:][solver.bulk.blocked(carried[:-1], carried[1:], stretch.times[1:])]
    return np.where(np.isin(spans, blocked)[:, None], resample(eyes, knots, frames), carried)


def _step(solver: Solver, eye: Floats, last: int, frame: int, first: int) -> Floats:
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

    pull = WEIGHTS.pull
    if visibility.hidden(solver.bulk, eye, excerpt.target.centres[frame], time, excerpt.target.number[frame]):
        goal = _last_seen(solver, eye, np.arange(first, frame + 1))
        pull = WEIGHTS.pull_when_lost
    heading, gap = split(goal - carried)
    steps = solver.rng.normal(size=(_TRIES, 3)) * reach / 2 + heading * min(gap, reach) / 2
    steps[0] = heading * gap
    steps[1] = 0
    steps *= np.minimum(reach / (length(steps) + 1e-9), 1)[:, None]
    directions, lengths = split(carried + steps - eye)
    room = solver.bulk.cast(eye, directions, lengths + 2 * CLEARANCE, time).distance
    places = eye + directions * np.maximum(room - 2 * CLEARANCE, 0)[:, None]
    return places[solver.costs(places, frame, lambda eyes: pull * length(eyes - goal) / away).argmin()]


def _last_seen(solver: Solver, eye: Floats, frames: Ints) -> Floats:
    """The latest place on the target's trail, at the height of its head, that the eye has a clear line to."""
    trail = solver.excerpt.target.centres[frames[:: -max(round(solver.excerpt.fps / 6), 1)][:_TRAIL_PLACES]] + 0.7 * UP
    number = solver.excerpt.target.number[0]
    return trail[visibility.hidden(solver.bulk, eye, trail, solver.excerpt.times[frames[-1]], number).argmin()]
