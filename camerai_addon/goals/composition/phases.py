"""A profile and its zones, bound to an excerpt's subjects: spans of frames in which the same terms hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, steady_runs
from ...scene.excerpt import Excerpt
from ...scene.subject import WHOLE, Subject
from ...shot.constraints import TARGET, Constraint
from ...shot.schedule import NO_ZONE, Span, settled
from ...support.entries import spelt

# What settles a freedom that the profile leaves. It is too light to shift anything that was asked for.
_TIE_BREAKS = {"size": ("size", 0.4, 0.03), "vertical": ("vantage", 12.0, 0.03), "horizontal": ("vantage", 30.0, 0.003)}
_FALLBACK_WEIGHT = 0.01  # of the lightest term's: for showing a subject where the profile asks for none


@dataclass(frozen=True)
class Term:
    """A constraint on one subject, with its share of the weight. `subject` and `other` index a phase's subjects.

    A term that was not `asked` for is one of the solver's own.
    """

    constraint: Constraint
    subject: int
    weight: float
    other: int = 0
    asked: bool = True

    def value(self, quantity: str, progress: Floats) -> Floats | float:
        start, end = self.constraint.values[quantity]
        return start if start == end else start + (end - start) * progress


@dataclass(frozen=True)
class Phase:
    """A run of frames with the same terms, from the index `start` to before `stop`. Terms come heaviest first.

    `progress` (n,) says how far ramps have gone at each frame of the whole excerpt.
    """

    start: int
    stop: int
    span: Span
    subjects: tuple[Subject, ...]
    terms: tuple[Term, ...]
    progress: Floats

    @property
    def frames(self) -> Ints:
        return np.arange(self.start, self.stop)

    @property
    def lead(self) -> Term:
        """The term whose subject is watched most closely, and audited: the target's, if it is to be shown."""
        shown = [term for term in self.terms if term.constraint.shows]
        return next((term for term in shown if term.asked and self.subjects[term.subject].number[0] == 0), shown[0])


def phases_of(excerpt: Excerpt, spans: Sequence[Span], delay: float, progress: Floats) -> list[Phase]:
    """The spans, cut wherever a subject comes or goes. `progress` (n,) is that of the ramps."""
    phases = []
    for span in spans:
        counted = _counted(excerpt, span, delay)
        for start, stop in steady_runs(counted[:, span.start : span.stop].T):
            subjects, terms = _bound(excerpt, span.stage.profile.constraints, counted[:, span.start + start])
            phases.append(Phase(span.start + start, span.start + stop, span, subjects, terms, progress))
    return phases


def lead_subject(phases: Sequence[Phase]) -> Subject:
    """One subject for the whole excerpt, made of each phase's lead in turn."""
    return Subject.spliced([one.subjects[one.lead.subject][one.start : one.stop] for one in phases])


def _counted(excerpt: Excerpt, span: Span, delay: float) -> Bools:
    """Which subjects (s, n) are there, and in the zone. The target always counts."""
    counted = np.array([subject.present for subject in excerpt.subjects])
    if span.zone != NO_ZONE:
        counted &= [settled(inside, round(delay * excerpt.fps), {0, span.start}) for inside in excerpt.zones[span.zone]]
    counted[0] = True
    return counted


def _bound(
    excerpt: Excerpt, constraints: Sequence[Constraint], counted: Bools
) -> tuple[tuple[Subject, ...], tuple[Term, ...]]:
    places: dict[tuple[int, str], int] = {}

    def place(member: int, part: str) -> int:
        return places.setdefault((member, part), len(places))

    terms = []
    for one in constraints:
        members = [[member for member in excerpt.roles.get(spelt(role), ()) if counted[member]] for role in one.roles]
        casts = [cast for cast in product(*members) if len(set(cast)) == len(cast) and one.weight]
        terms += [
            Term(one, place(cast[0], one.part), one.weight / len(casts), place(cast[-1], one.part)) for cast in casts
        ]
    terms.sort(key=lambda term: -term.weight)
    framed = [term.subject for term in terms if term.constraint.visible and term.constraint.kind != "line"]
    terms += _tie_breaks(terms, framed[0] if framed else place(0, WHOLE))
    return tuple(excerpt.subjects[member].part(part) for member, part in places), tuple(terms)


def _tie_breaks(terms: Sequence[Term], subject: int) -> Iterator[Term]:
    lightest = min((term.weight for term in terms), default=1.0)
    own = Term(Constraint("visibility", TARGET), subject, _FALLBACK_WEIGHT * lightest, asked=False)
    if not any(term.constraint.shows for term in terms):
        yield own
    for quantity, (kind, value, share) in _TIE_BREAKS.items():
        if not any(quantity in term.constraint.values for term in terms):
            yield replace(own, constraint=Constraint(kind, values={quantity: (value, value)}), weight=share * lightest)
