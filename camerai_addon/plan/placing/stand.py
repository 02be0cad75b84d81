"""Where a tripod, or a camera that is locked off, gets the most of a shot."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, length, runs
from ...goals.score import BREACH, UNSAFE, Fault, has
from ...support.progress import Work
from ..costs.costs import Costs
from ..mounts.tripod import LockedOff, Tripod
from ..search.path import Path
from .places import FIRST_LOOK, Lookout, apart, costs_at, lookout, places_round, some_frames

_POLISHED = (4, 4, 2, 2, 2, 2)  # the places that are left in each round
_POLISHED_AGAIN = (2, 2, 2, 1)
_LEADERS = 4
_APART = 0.4  # of the distance to the subject, between two of those
_TRIES = 12
_FIRST_STEP = 0.2  # of the distance to the subject
_SECOND_LOOK = 60  # the most frames that the polished ones are rated at
_GLANCES = 2  # a second, up to that
_MISSED = 6  # faults that a further attempt may hope to mend
_ATTEMPTS = 4
_ATTEMPTS_AT_A_VIEW = 2
_NEARLY_RIGHT = 0.08  # the share of frames with a fault in the view that is worth those
_SWEPT = 300  # the most frames at which every place is checked for a crossing, where the best is unsafe
_SHRUNK = 10  # places that are tried nearer to the subject, where none is safe
_SHRINKINGS = (0.6, 0.35, 0.2)
_OVER_ITS_HEAD = 0.8  # metres above its centre


def look_out(costs: Costs, rng: np.random.Generator, looks: int = FIRST_LOOK) -> Lookout:
    """A first look at places all round the subject, at so many frames, for the tripod that the costs have."""
    tripod = costs.mount
    assert isinstance(tripod, Tripod)
    frames = some_frames(costs, looks)
    if not isinstance(tripod, LockedOff):
        return lookout(costs, places_round(costs, frames, rng), frames)

    # The subject's furthest places must be in the picture too.
    guidance = costs.goal.guidance
    frames = np.union1d(frames, [guidance.centres.argmin(axis=0), guidance.centres.argmax(axis=0)])
    travel = length(np.ptp(guidance.centres, axis=0))
    widening = 1.5 + travel / (guidance.radius * tripod.lens.half_size[:, 0].min())
    places = places_round(costs, frames, rng, widening)
    return lookout(costs, tripod.standing_at(places, costs.goal, frames), frames)


def best_stand(costs: Costs, seen: Lookout, rng: np.random.Generator, insists: bool) -> Work[Path]:
    """The best of the places that were seen, once polished.

    Only some frames are looked at. A search that `insists` tries again with those at which that hid a grave fault.
    """
    looks = int(np.clip(_GLANCES * len(costs.frames) / costs.fps, FIRST_LOOK, _SECOND_LOOK))
    frames = some_frames(costs, looks)
    values = seen.values
    totals = seen.costs.sum(axis=1)
    gap = _APART * costs.goal.guidance.radius
    best = _best_of(
        costs, _polished(costs, values[apart(values[:, :3], totals, _LEADERS, gap)], frames, rng, _POLISHED)
    )
    if insists and not is_safe(best):
        nearer = _nearer(costs, seen.best_first, seen.frames)
        kept = totals.argsort()[: 2 * _SHRUNK]
        values = np.vstack([values[kept], nearer])
        totals = np.append(totals[kept], costs_at(costs, nearer, seen.frames).sum(axis=1))
        totals += _crossings(costs, values)

    for attempt in range(_ATTEMPTS if insists else 0):
        yield (attempt + 1) / (_ATTEMPTS + 1)
        missed = _missed_faults(best, frames, attempt)
        if not len(missed):
            break
        frames = np.union1d(frames, missed)
        totals = totals + costs_at(costs, values, missed).sum(axis=1)
        leaders = values[apart(values[:, :3], totals, _LEADERS, gap)]
        tried = [] if is_safe(best) else list(leaders[:2])  # polishing may lead back into what lies between the frames
        if best.rank().collisions <= _MISSED:
            tried += list(_polished(costs, np.vstack([leaders, best.values[:1]]), frames, rng, _POLISHED_AGAIN))
        found = _best_of(costs, np.array(tried))
        if attempt and best.rank().collisions and found.rank().collisions >= best.rank().collisions:
            break
        best = min(best, found, key=_merit)
    return best


def _best_of(costs: Costs, values: Floats) -> Path:
    return min((standing(costs, one) for one in values), key=_merit)


def _crossings(costs: Costs, values: Floats) -> Floats:
    """What it costs (m,) that standing with each of the values (m, k) takes a camera through things, on a carrier."""
    frames = some_frames(costs, _SWEPT) if len(costs.frames) > _SWEPT else costs.frames
    eyes = np.repeat(values[:, None, :3], len(frames), axis=1)
    return costs.safety.of_moves(eyes, eyes, frames, 1).cost.sum(axis=1)


def _nearer(costs: Costs, values: Floats, frames: Ints) -> Floats:
    """Values like the first few (m, k), but nearer to the subject. A camera that it carries then hits less."""
    assert isinstance(costs.mount, Tripod)
    over_its_head = costs.goal.guidance.centres[frames].mean(axis=0) + _OVER_ITS_HEAD * UP
    places = over_its_head + np.multiply.outer(_SHRINKINGS, values[:_SHRUNK, :3] - over_its_head)
    return costs.mount.standing_at(costs.safety.in_bounds(places.reshape(-1, 3), 0), costs.goal, frames)


def standing(costs: Costs, values: Floats) -> Path:
    """The path of a tripod with some values (k,), exactly within the height limits."""
    if costs.safety.fence:  # the costs let a hair's breadth pass
        values = np.append(costs.safety.fence.levelled(values[:3]), values[3:])
    return Path.parked(costs, values)


def is_safe(path: Path) -> bool:
    return not has(path.faults, UNSAFE | BREACH).any()


def _merit(path: Path) -> tuple[object, ...]:
    return not is_safe(path), *path.rank()


def _missed_faults(path: Path, frames: Ints, attempt: int) -> Ints:
    """The dearest frame in each of the longest spans of a fault, if another attempt has a hope of mending that.

    What is unsafe is worth more attempts than what is not seen.
    """
    faulty = has(path.faults, UNSAFE | BREACH)
    spans = runs(faulty)
    if attempt and len(spans) > _MISSED:
        spans = []
    if not faulty.any() and attempt < _ATTEMPTS_AT_A_VIEW:
        is_locked = isinstance(path.costs.mount, LockedOff)
        faulty = has(path.faults, Fault.LOST | Fault.CROPPED if is_locked else Fault.LOST)
        unseen = [(start, stop) for start, stop in runs(faulty) if not ((start <= frames) & (frames < stop)).any()]
        spans = unseen if faulty.mean() < _NEARLY_RIGHT else []
    spans.sort(key=lambda span: span[0] - span[1])
    return np.array([start + path.sample_costs[start:stop].argmax() for start, stop in spans[: 2 * _MISSED]], int)


def _polished(costs: Costs, values: Floats, frames: Ints, rng: np.random.Generator, rounds: Sequence[int]) -> Floats:
    """The best of the values (m, k), each after ever smaller steps downhill. So many are left in each round."""
    play = costs.mount.play
    best = costs_at(costs, values, frames).mean(axis=1)
    for done, count in enumerate(rounds):
        kept = best.argsort()[:count]
        values = values[kept]
        best = best[kept]
        spread = _FIRST_STEP * costs.goal.guidance.radius * 0.65**done
        steps = rng.normal(size=(len(values), _TRIES, len(play))) * np.exp(rng.uniform(-2, 0, (_TRIES, len(play))))
        tries = values[:, None] + spread * play * steps
        rated = costs.of_places(np.repeat(tries[:, :, None], len(frames), axis=2), frames).cost.mean(axis=2)
        hopeful = rated < best[:, None]
        if hopeful.any():
            rated[hopeful] = costs_at(costs, tries[hopeful], frames).mean(axis=1)
        better = rated.min(axis=1) < best
        values[better] = tries[better, rated.argmin(axis=1)[better]]
        best = np.minimum(best, rated.min(axis=1))
    return values
