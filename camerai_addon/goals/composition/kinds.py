"""The kinds of constraint: how well a picture meets each, from 0 to 1, and by how much it misses.

To add a kind, give it a function and a row in `KINDS` here, and list its keys in `KINDS` of shot/constraints.py. A key
that is a new number also needs a row in `QUANTITIES` there. The file format, the panel, the solver, the search and the
audit then all use it. A key of any other type needs a field of `Constraint`, and one of `CAMERAI_PG_constraint`.

Every function is a peak with a long tail. The tail gives a search its slope from anywhere, and is flat enough that a
light term which cannot be met gives way, and does not drag a heavy one off its peak.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, ease
from ...geometry.pose import wrap
from .phases import Term
from .picture import Picture

# The errors at which satisfaction has fallen to 0.71.
_SIZE_SCALE = 0.25  # as a natural logarithm
_ANGLE_SCALE = np.radians(30)
PLACE_SCALE = 0.12  # of the frame
_EDGE_SCALE = 0.5  # of half the frame
# A plan keeps this far from a limit, so that smoothing does not take it over.
EDGE_MARGIN = 0.1  # of half the frame
_LINE_MARGIN = np.radians(5)


class Moment(NamedTuple):
    """All that a term is judged on, for m cameras.

    `headings` (s, m) are the subjects', `clear` (s, m) is the share of each that nothing hides, and `progress` (m,) is
    that of the ramps. `caution` is 1 in a plan, which keeps its margins, and 0 in an audit.
    """

    picture: Picture
    headings: Floats
    clear: Floats
    progress: Floats
    caution: float


class Verdict(NamedTuple):
    """How well each camera (m,) meets a term, and by how much it misses. The error has its kind's unit."""

    satisfaction: Floats
    error: Floats


class Kind(NamedTuple):
    """What judges a kind of constraint, and the unit of its error in a report."""

    judge: Callable[[Term, Moment], Verdict]
    unit: str


def peak(errors: Floats) -> Floats:
    """The satisfaction of an error: 1 with none, 0.71 at an error of 1, and falling slowly from there."""
    return 1 / np.sqrt(1 + errors * errors)


def verdict_on(term: Term, moment: Moment) -> Verdict:
    return KINDS[term.constraint.kind].judge(term, moment)


def _gate(excess: Floats, margin: float, scale: float) -> Floats:
    """The satisfaction of a limit, which is kept or not: 1 inside it, and at most a half once `excess` is above 0."""
    nearing = ease((excess + margin) / (0.8 * margin)) if margin else excess > 0
    return peak(np.maximum(excess, 0) / scale) * (1 - nearing / 2)


def _visibility(term: Term, moment: Moment) -> Verdict:
    clear = moment.clear[term.subject]
    margin = moment.caution * EDGE_MARGIN
    if term.constraint.visible:
        framed = _gate(moment.picture.overflow[term.subject], margin, _EDGE_SCALE)
        satisfaction = framed * np.where(clear < 1, clear / 2, 1)
    else:
        satisfaction = np.where(clear > 0, _gate(moment.picture.intrusion[term.subject], margin, _EDGE_SCALE), 1)
    return Verdict(satisfaction, 100.0 * (satisfaction < 1))


def _size(term: Term, moment: Moment) -> Verdict:
    size = moment.picture.sizes[term.subject]
    wanted = term.value("size", moment.progress)
    ahead = ~moment.picture.behind[term.subject]
    return Verdict(ahead * peak(np.log(size / wanted + 1e-9) / _SIZE_SCALE), abs(ahead * size - wanted))


def _vantage(term: Term, moment: Moment) -> Verdict:
    x, y, z = moment.picture.offsets[:, term.subject]
    bearing = np.arctan2(y, x) - moment.headings[term.subject]
    rise = np.arctan2(z, np.sqrt(x * x + y * y))
    if "vertical" not in term.constraint.values:
        error = abs(wrap(bearing - np.radians(term.value("horizontal", moment.progress))))
    elif "horizontal" not in term.constraint.values:
        error = abs(rise - np.radians(term.value("vertical", moment.progress)))
    else:
        round_ = np.radians(term.value("horizontal", moment.progress))
        up = np.radians(term.value("vertical", moment.progress))
        haversine = np.sin((rise - up) / 2) ** 2 + np.cos(rise) * np.cos(up) * np.sin((bearing - round_) / 2) ** 2
        error = 2 * np.arcsin(np.sqrt(haversine.clip(0, 1)))
    return Verdict(peak(error / _ANGLE_SCALE), np.degrees(error))


def _position(term: Term, moment: Moment) -> Verdict:
    misses = [
        moment.picture.places["xy".index(axis), term.subject] - term.value(axis, moment.progress)
        for axis in term.constraint.values
    ]
    error = np.sqrt(sum(miss * miss for miss in misses)) + moment.picture.behind[term.subject]
    return Verdict(peak(error / PLACE_SCALE), np.minimum(error, 1))


def _line(term: Term, moment: Moment) -> Verdict:
    """The angle is seen from the line's middle. Left is the subject's left when it faces the other."""
    from_subject, from_other = (moment.picture.offsets[:2, end] for end in (term.subject, term.other))
    along = from_subject - from_other
    out = from_subject + from_other
    to_left = np.arctan2(along[0] * out[1] - along[1] * out[0], abs(along[0] * out[0] + along[1] * out[1]))
    across = -to_left if term.constraint.side == "left" else to_left
    return Verdict(_gate(across, moment.caution * _LINE_MARGIN, _ANGLE_SCALE), np.degrees(np.maximum(across, 0)))


KINDS = {
    "visibility": Kind(_visibility, "percent"),
    "size": Kind(_size, "frame"),
    "vantage": Kind(_vantage, "degrees"),
    "position": Kind(_position, "frame"),
    "line": Kind(_line, "degrees"),
}
