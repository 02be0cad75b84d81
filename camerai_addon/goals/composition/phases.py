"""A profile and its zones, bound to an excerpt's subjects: runs of frames in which the same terms hold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...geometry.arrays import UP, Bools, Ints, dot, split, steady_runs
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Excerpt
from ...scene.subject import HEAD, WHOLE, Subject
from ...shot.constraints import Constraint
from ...shot.intent import Intent
from ...shot.zones import NO_ZONE, Period, settled
from ...support.entries import spelt
from .terms import HEAVY, Term, ahead_of, lift_of, values_of, with_headroom

# What settles a freedom that the profile leaves. It is too light to shift anything that was asked for.
# For each quantity: its kind, its value, its share of the lightest weight, and another quantity that settles it too.
_TIE_BREAKS = {
    "size": ("size", 0.4, 0.03, "span"),
    "vertical": ("vantage", 12.0, 0.03, "height"),
    "horizontal": ("vantage", 30.0, 0.003, ""),
}
_FALLBACK_WEIGHT = 0.01  # of the lightest term's: for showing a subject where the profile asks for none

LEFT = 1
RIGHT = -1
_SAMPLES = 30  # frames
_ROOM = 2.0  # metres beside the line that a camera needs
_TELLING = 0.3  # how much better one side must be, where 1 is both faces turned to it, or no room on the other


@dataclass(frozen=True)
class Phase:
    """A run of frames with the same terms, from the index `start` to before `stop`. Terms come heaviest first.

    `target` is the number of the shot's target.
    """

    start: int
    stop: int
    period: Period
    subjects: tuple[Subject, ...]
    terms: tuple[Term, ...]
    target: int = 0

    @property
    def frames(self) -> Ints:
        return np.arange(self.start, self.stop)

    @property
    def is_crowd(self) -> bool:
        """Whether more than two are to be shown. The camera then goes as far back and as high as it must."""
        return len({self.subjects[term.subject].number[0] for term in self.terms if term.constraint.shows}) > 2

    @property
    def lead(self) -> Term:
        """The term whose subject is watched most closely: the target's, if it is to be shown."""
        shown = [term for term in self.terms if term.constraint.shows]
        own = (term for term in shown if term.asked and self.subjects[term.subject].number[0] == self.target)
        return next(own, shown[0])

    @property
    def audited(self) -> Term:
        """The lead, or the whole of it where a lighter term asks for its legs too. A report says if those were lost."""
        lead = self.lead
        if lead.constraint.part != "waist_up":
            return lead
        number = self.subjects[lead.subject].number[0]
        wholes = [term for term in self.terms if term.constraint.shows and term.constraint.part == WHOLE]
        return next((term for term in wholes if self.subjects[term.subject].number[0] == number), lead)


def phases_of(excerpt: Excerpt, intent: Intent, rays: RayCaster) -> list[Phase]:
    """The intent's periods, cut wherever a subject comes or goes."""
    phases = []
    for period in intent.periods:
        counted = _counted(excerpt, period, intent.zone_delay)
        for start, stop in steady_runs(counted[:, period.start : period.stop].T):
            subjects, terms = _bound(
                excerpt, intent, rays, period.stage.profile.constraints, counted[:, period.start + start]
            )
            phase = Phase(period.start + start, period.start + stop, period, subjects, terms, excerpt.target.number[0])
            is_leashed = intent.prefers_rest and not phase.is_crowd
            phases.append(replace(phase, terms=_leashed(terms, intent)) if is_leashed else phase)
    return phases


def subject_in_turn(phases: Sequence[Phase], term_of: Callable[[Phase], Term]) -> Subject:
    """One subject for the whole excerpt, made of that of one term in each phase."""
    return Subject.spliced([one.subjects[term_of(one).subject][one.start : one.stop] for one in phases])


def _counted(excerpt: Excerpt, period: Period, delay: float) -> Bools:
    """Which subjects (s, n) are there, and in the zone. The target always counts."""
    counted = np.array([subject.present for subject in excerpt.subjects])
    if period.zone != NO_ZONE:
        sudden = {0, period.start, *excerpt.joins}
        counted &= [settled(inside, round(delay * excerpt.fps), sudden) for inside in excerpt.zones[period.zone]]
    counted[0] = True
    return counted


def _bound(
    excerpt: Excerpt, intent: Intent, rays: RayCaster, constraints: Sequence[Constraint], counted: Bools
) -> tuple[tuple[Subject, ...], tuple[Term, ...]]:
    places: dict[tuple[int, str], int] = {}

    def term_for(one: Constraint, cast: Sequence[int], weight: float, asked: bool = True) -> Term:
        subject = excerpt.subjects[cast[0]]
        other = excerpt.subjects[cast[-1]]
        side = RIGHT if one.side == "right" else LEFT
        if one.side == "auto":
            side = better_side(subject, other, excerpt, rays)
        first = places.setdefault((cast[0], _part_for(one, subject)), len(places))
        second = places.setdefault((cast[-1], _part_for(one, other)), len(places)) if one.kind == "line" else first
        values = values_of(one, subject, excerpt, intent)
        ahead = ahead_of(one, subject, other, excerpt)
        return Term(one, first, weight, second, asked, values, ahead, side, lift=lift_of(one, subject, excerpt))

    terms = []
    for one in constraints:
        members = [[member for member in excerpt.roles.get(spelt(role), ()) if counted[member]] for role in one.roles]
        casts = [cast for cast in product(*members) if len(set(cast)) == len(cast) and one.weight]
        terms += [term_for(one, cast, one.weight / len(casts)) for cast in casts]
    terms.sort(key=lambda term: -term.weight)

    framed = [term.subject for term in terms if term.constraint.visible and term.constraint.kind != "line"]
    member, part = list(places)[framed[0]] if framed else (0, WHOLE)
    lightest = min((term.weight for term in terms), default=1.0)
    for one, share in list(_tie_breaks(terms, intent)):
        terms.append(term_for(replace(one, part=part), [member], share * lightest, asked=False))
    subjects = tuple(excerpt.subjects[member].part(part) for member, part in places)
    return subjects, tuple(with_headroom(terms, subjects))


def _part_for(constraint: Constraint, subject: Subject) -> str:
    """The line of action runs through the head of one who lies down, which is far from her middle."""
    is_through_the_head = constraint.kind == "line" and HEAD in subject.parts and subject.lying.any()
    return HEAD if is_through_the_head else constraint.part


def _leashed(terms: Sequence[Term], intent: Intent) -> tuple[Term, ...]:
    """The terms, with a leash on the heavy ones, and on the one that sets the shot's size however light that is."""
    heaviest = max(term.weight for term in terms if term.constraint.kind != "visibility")
    sizing = next(term for term in terms if term.constraint.kind in ("size", "span"))
    changes = np.ptp(intent.lens.millimetres) > 0 or not isinstance(sizing.values[sizing.constraint.kind], float)
    return tuple(
        replace(
            term,
            is_leashed=term.asked and (term is sizing or term.weight >= HEAVY * heaviest),
            is_the_move=term is sizing and bool(changes),
        )
        for term in terms
    )


def _tie_breaks(terms: Sequence[Term], intent: Intent) -> Iterator[tuple[Constraint, float]]:
    """The solver's own constraints, each with its weight as a share of the lightest that was asked for."""
    if not any(term.constraint.shows for term in terms):
        yield Constraint("visibility"), _FALLBACK_WEIGHT
    settled = {quantity for term in terms for quantity in term.values}
    for quantity, (kind, value, share, stand_in) in _TIE_BREAKS.items():
        if settled.isdisjoint({quantity, stand_in}):
            yield Constraint(kind, values={quantity: (value, value)}), share
    for quantity, shifts in (("x", intent.screen_x), ("y", intent.screen_y)):
        if quantity not in settled and shifts.any():
            yield Constraint("position", values={quantity: (0.5, 0.5)}), 1.0


def better_side(subject: Subject, other: Subject, excerpt: Excerpt, rays: RayCaster) -> int:
    """The subject's side, as it faces the other, that both are turned to and that has room.

    Where neither is clearly better, it is the right of the one whose name comes first. So shots of the same two keep
    to the same side, whichever is the target.
    """
    frames = np.linspace(0, len(excerpt.times) - 1, _SAMPLES).astype(int)
    heads = np.array([one.body[frames, 0] for one in (subject, other)])
    lefts, _ = split(np.cross(UP, heads[1] - heads[0]))
    facing = np.mean([dot(one.face.axes[frames, 0], lefts) for one in (subject, other)])

    def room(side: int) -> float:
        numbers = np.array([[subject.number[0]], [other.number[0]]])
        return float(rays.cast(heads, side * lefts, _ROOM, excerpt.times[frames], numbers).distance.mean() / _ROOM)

    for_left = facing + room(LEFT) - room(RIGHT)
    if abs(for_left) > _TELLING:
        return LEFT if for_left > 0 else RIGHT
    return RIGHT if subject.name <= other.name else LEFT
