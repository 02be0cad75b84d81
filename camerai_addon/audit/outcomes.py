"""How well footage meets the profiles of a composed shot, and where it is off its brief."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, length
from ..geometry.lens import CameraStates, Lens
from ..geometry.rays.caster import RayCaster
from ..goals.composition.kinds import KINDS, Moment, Verdict, bearing_error, verdict_on
from ..goals.composition.objective import Objective
from ..goals.composition.outlines import Batch
from ..goals.composition.scoring import Scoring, is_guarded
from ..goals.composition.terms import HEAVY, Term
from ..shot.constraints import Constraint
from ..shot.zones import NO_ZONE
from .footage import Footage
from .report import Outcome, ProfilePeriod

_ANOTHER_SIZE = 1.5  # times larger or smaller, which is one step from a close-up towards a full shot
_ANOTHER_HEIGHT = np.radians(20)
_ANOTHER_SIDE = np.radians(60)
_OVER_THE_LINE = 5.0  # degrees
_A_MOVE = 0.15  # radians, or the logarithm of a ratio of sizes
_OF_A_MOVE = 0.4  # the share of a move that is made, at least
_FAR_OUT = 0.32  # of the picture, from its middle
_INTRUDING = 0.2  # of half the picture
_WELL_OUTSIDE = 0.75  # pictures from the middle, where not even a shoulder is at the edge

# By a profile's name and a constraint: the verdict on each member in each phase, after that phase's first frame index.
Judged = dict[tuple[str, Constraint], list[tuple[int, Verdict]]]


class Miss(NamedTuple):
    """A kind of problem, and the name of the subject that is left out or intrudes."""

    kind: str
    subject: str | None = None


def misses(scoring: Scoring, moment: Moment) -> Iterator[tuple[Miss, Bools]]:
    """Each way in which a heavy constraint can be missed, and the frames (m,) where it is. A light one may give way."""
    terms = _heavy(scoring)
    if scoring.phase.is_crowd:  # all composition gives way to getting everyone in
        terms = [term for term in terms if term.constraint.kind == "visibility"]
    yield from _misses_of_size([term for term in terms if term.constraint.kind in ("size", "span")], moment)
    for term in terms:
        if term.constraint.kind in ("visibility", "position"):
            yield from _misses_of_cast(term, scoring, moment)
        else:
            yield from _misses_of(term, moment)
    moves = [move for term in scoring.terms if term.asked for move in _moves_of(term, moment)]
    if moves and max(made / asked for asked, made in moves) < _OF_A_MOVE:
        yield Miss("hardly_moves"), np.ones(len(moment.batch.frames), bool)


def _moves_of(term: Term, moment: Moment) -> Iterator[tuple[float, float]]:
    """The changes of size or angle that a term's ramps ask for from a phase's start to its end, and those made."""
    frames = moment.batch.frames
    ramps = {quantity for quantity, (start, end) in term.constraint.values.items() if start != end}
    x, y, z = moment.picture.offsets[:, term.subject]
    away = np.hypot(x, y)
    courses = []  # what is asked (m,), and by how much that is missed (m,)
    for quantity in term.values.keys() & {"size", "span"} if ramps or np.ptp(moment.batch.half_size[0]) else ():
        sign = 1 if quantity == "size" else -1
        courses.append((sign * np.log(term.value(quantity, frames)), np.log(_enlargement(term, moment) + TINY)))
    if "horizontal" in ramps and not term.constraint.either_side:
        courses.append((np.radians(term.value("horizontal", frames)), np.unwrap(bearing_error(term, moment))))
    if "vertical" in ramps:
        wanted = np.radians(term.value("vertical", frames))
        courses.append((wanted, np.arctan2(z, away) - wanted))
    if "above" in ramps:
        heights = np.asarray(term.value("height", frames))
        courses.append((heights / away.mean(), (moment.batch.eyes[2] - heights) / away.mean()))
    for wanted, error in courses:
        asked = float(np.ravel(wanted)[-1] - np.ravel(wanted)[0])
        if abs(asked) > _A_MOVE:
            yield asked, asked + float(error[-1] - error[0])


def _misses_of_cast(term: Term, scoring: Scoring, moment: Moment) -> Iterator[tuple[Miss, Bools]]:
    """For subjects other than the one that is audited. Faces have problems of their own."""
    subject = scoring.phase.subjects[term.subject]
    clear = moment.clear[term.subject]
    is_audited = subject.number[0] == scoring.phase.subjects[scoring.lead.subject].number[0]
    off_centre = abs(moment.picture.places[:, term.subject] - 0.5).max(axis=0)
    is_behind = moment.picture.behind[term.subject]
    if term.constraint.kind == "position":
        if not is_audited:
            yield Miss("left_out", subject.name), is_behind | (off_centre > _WELL_OUTSIDE)
    elif not term.constraint.visible:
        yield Miss("intrusion", subject.name), (moment.picture.intrusion[term.subject] > _INTRUDING) & (clear > 0)
    elif is_guarded(term) and not is_audited and not term.constraint.shows_face:
        yield Miss("left_out", subject.name), is_behind | (off_centre > 0.5) | (clear < 0.5)


def _misses_of_size(terms: Sequence[Term], moment: Moment) -> Iterator[tuple[Miss, Bools]]:
    """Of subjects who differ in build or in distance, one at the right size is enough."""
    if terms:
        enlargements = np.array([_enlargement(term, moment) for term in terms])
        yield Miss("too_tight"), enlargements.min(axis=0) > _ANOTHER_SIZE
        yield Miss("too_wide"), enlargements.max(axis=0) < 1 / _ANOTHER_SIZE


def _enlargement(term: Term, moment: Moment) -> Floats:
    """How many times larger (m,) the subject is in the picture than was asked."""
    frames = moment.batch.frames
    if term.constraint.kind == "size":
        return moment.picture.sizes[term.subject] / term.value("size", frames)
    distances = length(moment.picture.offsets[:, term.subject].T)
    return term.value("span", frames) / (Lens(moment.batch.half_size.T).spans_at(distances) + TINY)


def _misses_of(term: Term, moment: Moment) -> Iterator[tuple[Miss, Bools]]:
    frames = moment.batch.frames
    x, y, z = moment.picture.offsets[:, term.subject]
    away = np.hypot(x, y)
    if "height" in term.values:
        yield Miss("wrong_height"), np.arctan2(verdict_on(term, moment).error, away) > _ANOTHER_HEIGHT
    if "vertical" in term.values:
        error = np.arctan2(z, away) - np.radians(term.value("vertical", frames))
        yield Miss("wrong_height"), abs(error) > _ANOTHER_HEIGHT
    if "horizontal" in term.values:
        yield Miss("wrong_side"), abs(bearing_error(term, moment)) * away / (np.hypot(away, z) + TINY) > _ANOTHER_SIDE
    if term.constraint.kind == "line":
        yield Miss("wrong_side"), verdict_on(term, moment).error > _OVER_THE_LINE


def asks_for_a_size(scoring: Scoring) -> bool:
    """Whether the brief says how small the subject is, or has a crowd to get in."""
    return scoring.phase.is_crowd or any(term.constraint.kind in ("size", "span") for term in _heavy(scoring))


def asks_for_an_edge(scoring: Scoring) -> bool:
    """Whether a subject is to be far from the middle of the picture."""
    places = [term.values[axis] for term in scoring.terms for axis in term.values.keys() & {"x", "y"}]
    return any(abs(np.subtract(place, 0.5)).max() > _FAR_OUT for place in places)


def _heavy(scoring: Scoring) -> list[Term]:
    terms = [term for term in scoring.terms if term.asked]
    heaviest = max((term.constraint.weight for term in terms if term.constraint.kind != "visibility"), default=0)
    return [term for term in terms if term.constraint.weight >= HEAVY * heaviest]


def profile_periods(objective: Objective) -> Iterator[ProfilePeriod]:
    frames = objective.excerpt.frames
    for start, stop, zone, stage in objective.periods:
        name = "" if zone == NO_ZONE else objective.zones[zone].name
        yield ProfilePeriod(frames[start], frames[stop - 1], stage.profile.name, name, stage.category, stage.choice)


def judged_constraints(objective: Objective, footage: Footage, rays: RayCaster) -> tuple[Judged, dict[Miss, Bools]]:
    """Each constraint in each phase, and for each way of being off the brief the frames (n,) that are."""
    judged: Judged = defaultdict(list)
    off_brief: dict[Miss, Bools] = defaultdict(lambda: np.zeros(len(footage.eyes), bool))
    for scoring in objective.scorings:
        frames = scoring.phase.frames
        profile = scoring.phase.period.stage.profile
        batch = Batch.of(CameraStates(footage.eyes[frames], objective.lens[frames], footage.axes[frames]), frames)
        moment = Moment(scoring.picture(batch), batch, scoring.all_clear(rays, batch), caution=0)
        for constraint in profile.constraints:
            verdicts = [verdict_on(term, moment) for term in scoring.terms if term.constraint is constraint]
            judged[profile.name, constraint] += [(scoring.phase.start, verdict) for verdict in verdicts]
        for miss, is_missed in misses(scoring, moment):
            if is_missed.any():
                off_brief[miss][frames] |= is_missed
    return judged, off_brief


def outcomes(judged: Judged, indices: Ints) -> Iterator[Outcome]:
    """Each constraint's means over some frames, in the profiles' order. One whose subjects were absent is left out."""
    for (profile, one), verdicts in judged.items():
        verdicts_in_range = []
        for start, verdict in verdicts:
            rows = indices[(indices >= start) & (indices < start + len(verdict.error))] - start
            verdicts_in_range.append(np.array(verdict)[:, rows])
        if any(verdict.size for verdict in verdicts_in_range):
            satisfaction, error = np.concatenate(verdicts_in_range, axis=1).mean(axis=1).tolist()
            unit = KINDS[one.kind].unit
            yield Outcome(
                profile, one.kind, one.subject, one.part, one.weight, round(satisfaction, 4), round(error, 4), unit
            )
