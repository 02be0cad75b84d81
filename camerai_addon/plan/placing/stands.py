"""Where a tripod, or a camera that is locked off, gets the most of a shot. Every mount's search starts from that."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, knots_for, length, runs
from ...geometry.pose import around
from ...geometry.rays.walls import drawn_in
from ...goals.aim import AT_REST
from ...goals.goal import BREACH, UNSAFE, has
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs import COMFORT, Costs
from ..mounts import LockedOff, Tripod
from ..search.path import Path, Rank

FIRST_LOOK = 20  # frames that every place is rated at
SECOND_LOOK = 60  # the most that the best are rated at
SCATTER = 0.25  # how far from a good place others are tried, as a share of the distance to the subject
NARROWING = 0.6  # the share of that which is left after each round
_PLACES = 400  # that are rated with one ray
_HOPEFUL = 50  # of those, which get all their rays

_POLISHED = (4, 4, 2, 2, 2, 2)  # the places that are left in each round
_TRIES = 12  # steps from each of those
_GLANCES = 2  # frames a second that they are rated at
_LAST_LOOK = 300  # the most frames that they are rated at, where the best was unsafe
_NEARER = 3  # steps towards the subject that are then tried too
_OVER_ITS_HEAD = 1.0  # metres above its centre


class Stands(NamedTuple):
    """The values (m, k) of some places to stand, best first, as they were rated at some frames (f,).

    The shot costs `at_best_stand` a second from the first, and about `attainable` at the least, on any mount.
    """

    values: Floats
    frames: Ints
    at_best_stand: float
    attainable: float


def rate_stands(costs: Costs, rng: np.random.Generator, looks: int = FIRST_LOOK) -> Stands:
    """A first look at places all round the subject, at so many frames, for the tripod that the costs have."""
    tripod = costs.mount
    assert isinstance(tripod, Tripod)
    frames = _some_frames(costs, looks)
    if not isinstance(tripod, LockedOff):
        return _stands_among(costs, _places_round(costs, frames, rng), frames)

    # The subject's furthest places must be in the picture too.
    guidance = costs.goal.guidance
    frames = np.union1d(frames, [guidance.centres.argmin(axis=0), guidance.centres.argmax(axis=0)])
    travel = length(np.ptp(guidance.centres, axis=0))
    widening = 2 + travel / (guidance.radius * tripod.lens.half_size[:, 0].min())
    places = _places_round(costs, frames, rng, widening)
    return _stands_among(costs, tripod.standing_at(places, costs.goal, frames), frames)


def best_stand(costs: Costs, stands: Stands, rng: np.random.Generator, insists: bool) -> Work[Path]:
    """The best of some stands, once polished.

    Only some frames are looked at, so it is polished again with any fault that lay between them. Where it is still
    unsafe, a search that `insists` looks at many more, and takes the best that is safe at all.
    """
    frames = _some_frames(costs, int(np.clip(_GLANCES * len(costs.frames) / costs.fps, FIRST_LOOK, SECOND_LOOK)))
    best = standing(costs, _polished(costs, stands.values[: _POLISHED[0]], frames, rng))
    faulty = [best.frames[start:stop] for start, stop in runs(best.faults > 0)]
    missed = [run[len(run) // 2] for run in faulty if not np.isin(run, frames).any()]
    if missed:
        values = np.vstack([best.values[:1], stands.values[:_TRIES]])
        frames = np.union1d(frames, missed[:FIRST_LOOK])
        best = min(best, standing(costs, _polished(costs, values, frames, rng)), key=_merit)
    if is_safe(best) or not insists:
        return best
    nearer = _nearer(costs, stands.values[:_TRIES], frames)
    frames = _some_frames(costs, _LAST_LOOK)
    polished = [standing(costs, _polished(costs, values, frames, rng)) for values in (stands.values, nearer)]
    best = min(best, *polished, key=_merit)
    for done, values in enumerate([*stands.values, *nearer]):  # a post can lie between the frames even so
        if is_safe(best):
            break
        best = min(best, standing(costs, values), key=_merit)
        yield done / (len(stands.values) + len(nearer))
    return best


def standing(costs: Costs, values: Floats) -> Path:
    """The path of a tripod with some values (k,), exactly within the height limits."""
    eye = costs.safety.fence.levelled(values[:3])  # the costs let a hair's breadth pass
    return Path.parked(costs, np.append(eye, values[3:]))


def is_safe(path: Path) -> bool:
    return not has(path.faults, UNSAFE | BREACH).any()


def before_walls(costs: Costs, offsets: Floats, frames: Ints) -> Floats:
    """The places (m, 3) at offsets (m, 3) from the subject, drawn in front of any wall."""
    centres = costs.goal.guidance.centres[frames]
    number = costs.goal.watch.subject.number[frames]
    return drawn_in(costs.safety.casters.bulk, centres, offsets, COMFORT, costs.safety.times[frames], number)


def _stands_among(costs: Costs, values: Floats, frames: Ints) -> Stands:
    """The best of the values (m, k) at all of some frames, and the best at each."""
    everywhere = np.repeat(values[:, None], len(frames), axis=1)
    rated = costs.of_places(everywhere, frames).cost + costs.view.at_a_glance(everywhere[..., :3], frames)
    hopeful = values[np.union1d(rated.mean(axis=1).argsort()[:_HOPEFUL], rated.argmin(axis=0))]
    rated = _costs_at(costs, hopeful, frames)
    means = rated.mean(axis=1)
    # While the subject rests, no camera hops about to the best place for each glance. It is held still, or pays.
    attainable = rated.min(axis=0).mean() + WEIGHTS.moving * costs.smoothness.rest.mean()
    order = (means + _blemishes(costs, hopeful)).argsort()
    given_up = means[order[0]] - means.min()  # for the sake of the set, which no other mount would mind
    return Stands(hopeful[order], frames, float(means[order[0]]), float(attainable + given_up))


def _blemishes(costs: Costs, values: Floats) -> Floats:
    """What the set costs (m,) each of some stands, while the subject rests. It is judged at one such frame."""
    resting = np.flatnonzero(costs.smoothness.rest > AT_REST)
    if not len(resting):
        return np.zeros(len(values))
    frames = np.full(len(values), resting[len(resting) // 2])
    return costs.goal.blemishes(values[:, :3], frames) * len(resting) / len(costs.frames)


def _some_frames(costs: Costs, count: int) -> Ints:
    """The middles of so many equal parts of the stretch."""
    if len(costs.frames) == 1:
        return costs.frames
    knots = knots_for(len(costs.frames), len(costs.frames) / count)
    return (knots[1:] + knots[:-1]) // 2


def _places_round(costs: Costs, frames: Ints, rng: np.random.Generator, widening: float = 1.0) -> Floats:
    """The ideal places and others (m, 3) all round. Some are up to `widening` times further off."""
    guidance = costs.goal.guidance
    moments = np.append(frames, rng.choice(frames, _PLACES))
    offsets = guidance.ideal[moments] - guidance.centres[moments]
    reach = length(offsets[len(frames) :, :2]) * np.exp(rng.normal(0, SCATTER, _PLACES))
    heights = offsets[len(frames) :, 2]
    reach *= widening ** np.linspace(-0.5, 1, _PLACES).clip(0)
    offsets[len(frames) :] = around(rng.uniform(0, 2 * np.pi, _PLACES), reach, heights)

    places = before_walls(costs, offsets, moments)
    return costs.safety.in_bounds(np.vstack([places, guidance.proposal[frames]]), 0)


def _costs_at(costs: Costs, values: Floats, frames: Ints) -> Floats:
    """What standing with each of the values (m, k) costs at each of some frames, (m, f)."""
    repeated = np.repeat(values, len(frames), axis=0)
    each = np.tile(frames, len(values))
    return (costs.of_places(repeated, each) + costs.of_moves(repeated, repeated, each)).cost.reshape(len(values), -1)


def _merit(path: Path) -> tuple[bool, Rank]:
    return not is_safe(path), path.rank()


def _nearer(costs: Costs, values: Floats, frames: Ints) -> Floats:
    """Values like these (m, k), but ever nearer to the subject. A camera that it carries then hits less."""
    assert isinstance(costs.mount, Tripod)
    over_its_head = costs.goal.guidance.centres[frames].mean(axis=0) + _OVER_ITS_HEAD * UP
    shares = NARROWING ** np.arange(1, _NEARER + 1)
    places = over_its_head + np.multiply.outer(shares, values[:, :3] - over_its_head)
    return costs.mount.standing_at(costs.safety.in_bounds(places.reshape(-1, 3), 0), costs.goal, frames)


def _polished(costs: Costs, values: Floats, frames: Ints, rng: np.random.Generator) -> Floats:
    """The best (k,) of the values (m, k), each after ever smaller steps downhill."""
    play = costs.mount.play
    best = _costs_at(costs, values, frames).mean(axis=1) + _blemishes(costs, values)
    for done, count in enumerate(_POLISHED):
        kept = best.argsort()[:count]
        values = values[kept]
        best = best[kept]
        spread = SCATTER * costs.goal.guidance.radius * NARROWING**done
        steps = rng.normal(size=(len(values), _TRIES, len(play))) * np.exp(rng.uniform(-2, 0, (_TRIES, len(play))))
        tries = values[:, None] + spread * play * steps
        rated = costs.of_places(np.repeat(tries[:, :, None], len(frames), axis=2), frames).cost.mean(axis=2)
        hopeful = rated < best[:, None]
        if hopeful.any():
            rated[hopeful] = _costs_at(costs, tries[hopeful], frames).mean(axis=1) + _blemishes(costs, tries[hopeful])
        better = rated.min(axis=1) < best
        values[better] = tries[better, rated.argmin(axis=1)[better]]
        best = np.minimum(best, rated.min(axis=1))
    return values[best.argmin()]
