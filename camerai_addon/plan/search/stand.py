"""Where a camera that only pans and tilts gets the most of a shot, and whether that is enough."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints, knots_for, length, split
from ...geometry.pose import around
from ...goals.score import BREACH, UNSAFE, has
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs.costs import Costs
from .path import Path

_PLACES = 400  # that are rated without rays
_HOPEFUL = 50  # of those, which get rays too
_POLISHED = (4, 4, 2, 2, 2, 2)  # the places that are left in each round
_TRIES = 12
_FIRST_STEP = 0.2  # of the distance to the subject
_FIRST_LOOK = 20  # frames that every place is rated at
_SECOND_LOOK = 60  # the most frames that the polished ones are
_GLANCES = 2  # a second, up to that
_FROM_WALLS = 0.37  # metres
_HOPELESS = 500.0  # what standing still may cost a second, and yet be worth polishing


class Stand(NamedTuple):
    """A path that stays in one place. It `suffices` if a camera that moved could not be better by enough to matter."""

    path: Path
    suffices: bool


def best_stand(costs: Costs, rng: np.random.Generator) -> Work[Stand | None]:
    """The best safe place for the whole stretch, or None where the shot plainly needs the camera to move."""
    guidance = costs.goal.guidance
    if guidance.is_a_move:
        return None
    if costs.fixed.runs:
        return _stand_at_fixed_frames(costs)

    frames = _some_frames(costs, _FIRST_LOOK)
    places = _places(costs, frames, rng)
    everywhere = np.repeat(places[:, None], len(frames), axis=1)
    rated = costs.of_places(everywhere, frames).cost + costs.view.at_a_glance(everywhere, frames)
    for_all = _apart(places, rated.mean(axis=1), _HOPEFUL, 0.15 * guidance.radius)
    hopeful = places[np.union1d(for_all, rated.argmin(axis=0))]
    seen = _costs_at(costs, hopeful, frames)
    attainable = seen.min(axis=0).mean()  # by a camera that could be anywhere at no cost
    if seen.mean(axis=1).min() > attainable + _HOPELESS:
        return None
    yield 0.3

    leaders = hopeful[_apart(hopeful, seen.mean(axis=1), _POLISHED[0], 0.4 * guidance.radius)]
    looks = int(np.clip(_GLANCES * len(costs.frames) / costs.fps, _FIRST_LOOK, _SECOND_LOOK))
    polished = _polished(costs, leaders, _some_frames(costs, looks), rng)
    yield 0.8
    paths = [path for path in (_standing(costs, place) for place in polished) if _is_safe(path)]
    if not paths:
        return None
    best = min(paths, key=Path.rank)
    return Stand(best, best.sample_costs.mean() < attainable + WEIGHTS.moving)


def stillest(stand: Stand, moving: Path) -> Path:
    """The stand, unless the moving path is better by more than moving costs."""
    rank = moving.rank()
    seconds = len(moving.frames) * moving.dt
    return stand.path if stand.path.rank() <= rank._replace(cost=rank.cost + WEIGHTS.moving * seconds) else moving


def _stand_at_fixed_frames(costs: Costs) -> Stand | None:
    """A pin, or the rest of a camera that is baked again in part, says where to stand, if they all agree."""
    given = costs.fixed_values[costs.fixed.at]
    if np.ptp(given, axis=0).max() > 1e-4:
        return None
    path = _standing(costs, given[0])
    return Stand(path, suffices=False) if _is_safe(path) else None


def _standing(costs: Costs, place: Floats) -> Path:
    if costs.safety.fence:  # the costs let a hair's breadth pass
        place = costs.safety.fence.levelled(place)
    return Path(costs, costs.frames, np.tile(place, (len(costs.frames), 1)))


def _is_safe(path: Path) -> bool:
    return not has(path.faults, UNSAFE | BREACH).any()


def _some_frames(costs: Costs, count: int) -> Ints:
    """The middles of so many equal parts of the stretch."""
    knots = knots_for(len(costs.frames), len(costs.frames) / count)
    return (knots[1:] + knots[:-1]) // 2


def _places(costs: Costs, frames: Ints, rng: np.random.Generator) -> Floats:
    """The ideal places and others (m, 3) all round, each drawn in front of any wall between it and the subject."""
    guidance = costs.goal.guidance
    moments = np.append(frames, rng.choice(frames, _PLACES))
    centres = guidance.centres[moments]
    offsets = guidance.ideal[moments] - centres
    reach = length(offsets[len(frames) :, :2]) * np.exp(rng.normal(0, 0.25, _PLACES))
    heights = offsets[len(frames) :, 2] + rng.normal(0, 0.05, _PLACES) * reach
    offsets[len(frames) :] = around(rng.uniform(0, 2 * np.pi, _PLACES), reach, heights)

    ways, distances = split(offsets)
    number = costs.goal.watch.subject.number[moments]
    hits = costs.safety.casters.bulk.cast(centres, ways, distances + _FROM_WALLS, costs.safety.times[moments], number)
    inside = centres + ways * np.maximum(hits.distance - _FROM_WALLS, hits.distance / 2)[:, None]
    # What is in the way may be another actor, and the place behind them a good one.
    places = np.vstack([inside, (centres + offsets)[hits.distance < distances], guidance.proposal[frames]])
    return costs.safety.in_bounds(places, 0)


def _apart(places: Floats, costs: Floats, count: int, gap: float) -> Ints:
    """The indices of the cheapest places that are not within `gap` of a cheaper one."""
    chosen: list[int] = []
    costs = costs.copy()
    while len(chosen) < count and np.isfinite(costs).any():
        chosen.append(int(costs.argmin()))
        costs[length(places - places[chosen[-1]]) <= gap] = np.inf
    return np.array(chosen)


def _costs_at(costs: Costs, places: Floats, frames: Ints) -> Floats:
    """What each of the places (m, 3) costs at each of some frames, (m, f)."""
    values = np.repeat(places, len(frames), axis=0)
    each = np.tile(frames, len(places))
    return (costs.of_places(values, each) + costs.of_moves(values, values, each)).cost.reshape(len(places), -1)


def _polished(costs: Costs, places: Floats, frames: Ints, rng: np.random.Generator) -> Floats:
    """The best of the places (m, 3), each after ever smaller steps downhill."""
    best = _costs_at(costs, places, frames).mean(axis=1)
    for done, count in enumerate(_POLISHED):
        kept = best.argsort()[:count]
        places = places[kept]
        best = best[kept]
        spread = _FIRST_STEP * costs.goal.guidance.radius * 0.65**done
        steps = rng.normal(size=(len(places), _TRIES, 3)) * np.exp(rng.uniform(-2, 0, (_TRIES, 3)))
        tries = places[:, None] + spread * steps
        rated = costs.of_places(np.repeat(tries[:, :, None], len(frames), axis=2), frames).cost.mean(axis=2)
        hopeful = rated < best[:, None]
        if hopeful.any():
            rated[hopeful] = _costs_at(costs, tries[hopeful], frames).mean(axis=1)
        better = rated.min(axis=1) < best
        places[better] = tries[better, rated.argmin(axis=1)[better]]
        best = np.minimum(best, rated.min(axis=1))
    return places
