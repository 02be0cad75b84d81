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

from ...geometry.arrays import Floats, Ints, ease
from ...geometry.lens import Lens
from ...geometry.pose import wrap
from ...scene.face import PROFILE
from ..weights import WEIGHTS
from .outlines import Batch, Outlines
from .terms import Term

# The errors at which satisfaction has fallen to 0.71.
_SIZE_SCALE = 0.25  # as a natural logarithm
_ANGLE_SCALE = np.radians(30)
PLACE_SCALE = 0.12  # of the frame
_HEIGHT_SCALE = 0.15  # of the distance
_EDGE_SCALE = 0.5  # of half the frame
# A plan keeps this far from a limit, so that smoothing does not take it over.
EDGE_MARGIN = 0.1  # of half the frame
_LINE_MARGIN = np.radians(5)
_TURNING = np.radians(22)  # short of the angle at which a face is turned away

_SLACK = 0.7  # of an error's scale
_EXACTNESS = 1.5  # how many times larger an error counts in a size that is the move
_FAR_OUT = 8.0  # scales, beyond which the leash pulls no harder, so that a clear view still comes first
ALL_THE_ROOM = 0.35  # the sine of the angle between a look and the camera, from which on it gets all its room


class Moment(NamedTuple):
    """All that a term is judged on, for m cameras.

    `clear` (s, m) is the share of each subject that nothing hides. `caution` is 1 in a plan, which keeps its margins,
    and 0 in an audit.
    """

    picture: Outlines
    batch: Batch
    clear: Floats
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
    wanted = term.value("size", moment.batch.frames)
    ahead = ~moment.picture.behind[term.subject]
    widening = -np.log(size / wanted + 1e-9) / _SIZE_SCALE
    return Verdict(ahead * peak(widening) - _leash(term, moment, widening), abs(ahead * size - wanted))


def _vantage(term: Term, moment: Moment) -> Verdict:
    x, y, z = moment.picture.offsets[:, term.subject]
    frames = moment.batch.frames
    rise = np.arctan2(z, np.sqrt(x * x + y * y))
    if "vertical" not in term.values:
        error = abs(bearing_error(term, moment))
    elif "horizontal" not in term.values:
        error = abs(rise - np.radians(term.value("vertical", frames)))
    else:
        up = np.radians(term.value("vertical", frames))
        aside = bearing_error(term, moment)
        haversine = np.sin((rise - up) / 2) ** 2 + np.cos(rise) * np.cos(up) * np.sin(aside / 2) ** 2
        error = 2 * np.arcsin(np.sqrt(haversine.clip(0, 1)))
    scaled = error / _ANGLE_SCALE
    leash = _leash(term, moment, scaled) + WEIGHTS.wrong_side * _leash(term, moment, np.minimum(scaled, 3) - _SLACK)
    return Verdict(peak(scaled) - leash, np.degrees(error))


def bearing_error(term: Term, moment: Moment) -> Floats:
    """The radians (m,) by which each camera is further round the subject than a vantage asks."""
    x, y, _ = moment.picture.offsets[:, term.subject]
    bearing = np.arctan2(y, x) - term.ahead[moment.batch.frames]
    wanted = np.radians(term.value("horizontal", moment.batch.frames))
    if term.constraint.either_side:
        return abs(wrap(bearing)) - abs(wrap(wanted))
    return wrap(bearing - wanted)


def place_of(term: Term, quantity: str, frames: Ints, offsets: Floats) -> Floats | float:
    """Where (m,) a position wants its subject along x or y, for cameras at offsets (3, s, m) from the subjects."""
    place = term.value(quantity, frames)
    if quantity != "x" or "room" not in term.values:
        return place
    x, y, _ = offsets[:, term.subject]
    rightwards = np.sin(term.ahead[frames] - np.arctan2(y, x))
    return place - term.value("room", frames) * np.clip(rightwards / ALL_THE_ROOM, -1, 1)


def _position(term: Term, moment: Moment) -> Verdict:
    picture = moment.picture
    misses = [
        picture.places[axis, term.subject] - place_of(term, quantity, moment.batch.frames, picture.offsets)
        for axis, quantity in enumerate("xy")
        if quantity in term.values
    ]
    error = np.sqrt(sum(miss * miss for miss in misses)) + moment.picture.behind[term.subject]
    return Verdict(peak(error / PLACE_SCALE), np.minimum(error, 1))


def _line(term: Term, moment: Moment) -> Verdict:
    """The angle is seen from the line's middle. Left is the subject's left when it faces the other."""
    from_subject, from_other = (moment.picture.offsets[:2, end] for end in (term.subject, term.other))
    along = from_subject - from_other
    out = from_subject + from_other
    to_left = np.arctan2(along[0] * out[1] - along[1] * out[0], abs(along[0] * out[0] + along[1] * out[1]))
    across = -term.side * to_left
    return Verdict(_gate(across, moment.caution * _LINE_MARGIN, _ANGLE_SCALE), np.degrees(np.maximum(across, 0)))


def _span(term: Term, moment: Moment) -> Verdict:
    offsets = moment.picture.offsets[:, term.subject]
    span = Lens(moment.batch.half_size.T).spans_at(np.sqrt((offsets * offsets).sum(axis=0)))
    wanted = term.value("span", moment.batch.frames)
    widening = np.log(span / wanted + 1e-9) / _SIZE_SCALE
    return Verdict(peak(widening) - _leash(term, moment, widening), abs(span - wanted))


def _height(term: Term, moment: Moment) -> Verdict:
    """A camera further off may be further out, since it is the angle that shows."""
    x, y, _ = moment.picture.offsets[:, term.subject]
    above = moment.batch.eyes[2] - term.value("height", moment.batch.frames)
    lift = term.lift.at(np.sqrt(x * x + y * y), moment.batch.frames) if term.lift else 0
    above = above - lift
    scaled = above / (_HEIGHT_SCALE * np.sqrt(x * x + y * y + lift * lift + 1))
    off_brief = np.maximum(WEIGHTS.too_high * scaled, -scaled) if term.constraint.level == "ground" else abs(scaled)
    return Verdict(peak(scaled) - _leash(term, moment, off_brief), abs(above))


def _leash(term: Term, moment: Moment, errors: Floats) -> Floats | float:
    """The extra cost of a large error in a leashed term. On the flat tail alone, a calm camera would wander off."""
    if not (moment.caution and term.is_leashed):
        return 0.0
    if term.is_the_move:
        errors = _EXACTNESS * abs(errors)
    return WEIGHTS.off_brief * np.clip(errors - _SLACK, 0, _FAR_OUT) ** 2


def turned_away(fronts: Floats, offsets: Floats) -> Floats:
    """From 0 to 1 (m,): whether faces with fronts (3, m) are turned from cameras at offsets (3, m) from them.

    It goes on rising a little right round to the back, which shows a search the way to the front.
    """
    cosines = (fronts * offsets).sum(axis=0) / np.sqrt((offsets * offsets).sum(axis=0) + 1e-9)
    turns = np.arccos(cosines.clip(-1, 1))
    return 0.8 * ease((turns - PROFILE) / _TURNING + 1) + 0.2 * np.maximum(turns - PROFILE, 0) / (np.pi - PROFILE)


KINDS = {
    "visibility": Kind(_visibility, "percent"),
    "size": Kind(_size, "frame"),
    "vantage": Kind(_vantage, "degrees"),
    "position": Kind(_position, "frame"),
    "line": Kind(_line, "degrees"),
    "span": Kind(_span, "metres"),
    "height": Kind(_height, "metres"),
}
