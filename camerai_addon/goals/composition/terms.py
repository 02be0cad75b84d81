"""A constraint, bound to its subjects, with what it asks for worked out at each frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred
from ...geometry.pose import aim_along, around
from ...geometry.track import between_cuts, slopes_of
from ...scene.excerpt import Excerpt
from ...scene.face import FACE_PARTS
from ...scene.subject import HEAD, Subject
from ...shot.constraints import FIXED, Constraint
from ...shot.intent import Intent

HEAVY = 0.5  # of the heaviest weight on composition: a lighter term is meant to give way
_GLANCE = 1.2  # seconds over which a gaze is smoothed, so that a glance does not count
_NOD = 1.0  # the same, for the height of the eyes, and for the line between two subjects
_AMBLING = 0.4  # metres a second at which a subject's travel counts as much as the way that it faces
_HIPS = 0.58  # of the way from the soles to the eyes
_SHINS = 0.25  # the same, for a camera on the ground
_GROUND = (0.2, 0.45)  # metres that such a camera is above the soles, at least and at most
_LOOKING_DOWN = ([-1, 0, 1], np.radians([25, 20, 55]))  # on one who lies on the front, on the side and on the back
_UNDER_THE_CEILING = 0.2  # metres
_BAREHEADED = 0.6  # head sizes above the eyes
_TOP_OF_A_HAT = 0.9  # of the picture's height
_LOWEST_EYES = 0.3  # the same


class Lift(NamedTuple):
    """How far a camera rises to see one who lies down: up a slope (n,) from the eyes, and by so much (n,) at most."""

    slopes: Floats
    most: Floats

    def at(self, distances: Floats, frames: Ints) -> Floats:
        """The metres (m,) for cameras at some level distances."""
        return np.minimum(self.slopes[frames] * distances, self.most[frames])


@dataclass(frozen=True)
class Term:
    """A constraint on one subject, with its share of the weight. `subject` and `other` index a phase's subjects.

    `values` has each quantity, as one number or one for each frame (n,) of the excerpt. `ahead` (n,) is the bearing
    that a vantage or room is measured from, and `side` is 1 for a line's left and -1 for its right. A term that was
    not `asked` for is one of the solver's own. One that `is_leashed` pulls ever harder as it is missed by more.
    A size may be too large for want of room, unless it `is_the_move`, as in a push-in. A height may have a `lift`.
    """

    constraint: Constraint
    subject: int
    weight: float
    other: int = 0
    asked: bool = True
    values: Mapping[str, Floats | float] = field(default_factory=dict)
    ahead: Floats = field(default_factory=lambda: np.empty(0))
    side: int = 1
    is_leashed: bool = False
    is_the_move: bool = False
    lift: Lift | None = None

    def value(self, quantity: str, frames: Ints) -> Floats | float:
        value = self.values[quantity]
        return value if isinstance(value, float) else value[frames]


def values_of(constraint: Constraint, subject: Subject, excerpt: Excerpt, intent: Intent) -> dict[str, Floats | float]:
    """A constraint's quantities along their ramps, with the shot's own changes, and measured on the subject."""
    values = {key: start + (end - start) * intent.ramp for key, (start, end) in constraint.values.items()}
    enlargement = intent.screen_size * intent.magnification
    if "size" in values:
        values["size"] = values["size"] * enlargement
    if "span" in values:
        values["span"] = subject.face.span_for(values["span"]) / enlargement
    if "x" in values:
        values["x"] = values["x"] + intent.screen_x
    if "y" in values and constraint.part in FACE_PARTS and not subject.face.has_body:
        values["y"] = np.full(len(intent.ramp), 0.5)  # there is nothing below it to make room for
    if "y" in values and constraint.part in FACE_PARTS and subject.lying.any():
        sideways = subject.lying * (1 - subject.face.axes[:, 0, 2].clip(min=0))  # the body is then beside the head
        values["y"] = values["y"] + _smoothed(sideways, _NOD, excerpt) * (0.5 - values["y"])
    if "y" in values:
        values["y"] = values["y"] + intent.screen_y
    if constraint.kind == "height":
        values["height"] = _smoothed(_level_of(subject, constraint.level), _NOD, excerpt) + values.pop("above", 0)
    return {key: each.astype(np.float32) if np.ptp(each) else float(each[0]) for key, each in values.items()}


def lift_of(constraint: Constraint, subject: Subject, excerpt: Excerpt) -> Lift | None:
    """The lift of a camera at eye level. From the pillow's own height, it would see only the soles or the chin."""
    if constraint.kind != "height" or constraint.level != "eye" or not subject.lying.any():
        return None
    face = subject.face
    angles = _smoothed(subject.lying * np.interp(face.axes[:, 0, 2], *_LOOKING_DOWN), _NOD, excerpt)
    headroom = excerpt.ceiling_at(np.arange(len(angles))) - _UNDER_THE_CEILING - face.eyes[:, 2]
    return Lift(np.tan(angles).astype(np.float32), headroom.clip(0, face.stature).astype(np.float32))


def with_headroom(terms: Sequence[Term], subjects: Sequence[Subject]) -> list[Term]:
    """The terms, with the eyes placed lower where a head is to be shown whose hat or hair would leave the picture."""

    def lowered(term: Term) -> Term:
        subject = subjects[term.subject]
        if "y" not in term.values or term.constraint.part not in FACE_PARTS or subject.face.reach[1] < _BAREHEADED:
            return term
        own = [one for one in terms if subjects[one.subject].number[0] == subject.number[0]]
        span = next((one.values["span"] for one in own if "span" in one.values), None)
        if span is None or not any(one.constraint.shows and one.constraint.part == HEAD for one in own):
            return term
        places = np.minimum(term.values["y"], np.maximum(_TOP_OF_A_HAT - subject.face.crown / span, _LOWEST_EYES))
        return replace(term, values={**term.values, "y": places.astype(np.float32) if places.ndim else float(places)})

    return [lowered(term) for term in terms]


def ahead_of(constraint: Constraint, subject: Subject, other: Subject, excerpt: Excerpt) -> Floats:
    """The bearing (n,) that a vantage counts from, or that a position leaves room towards. Other terms have none."""
    if not constraint.values.keys() & {"horizontal", "room"}:
        return np.empty(0)
    if constraint.reference == FIXED:
        return np.zeros(len(excerpt.frames), np.float32)
    if constraint.reference == "gaze":
        way = _smoothed(subject.level_fronts(subject.face.gaze), _GLANCE, excerpt)
    elif constraint.reference == "line":
        way = _smoothed(_end_of_line(other) - _end_of_line(subject), _NOD, excerpt)
    elif constraint.kind == "position":
        travel = slopes_of(subject.centres, excerpt.cuts) * excerpt.fps
        way = _smoothed(travel + around(subject.heading, _AMBLING, 0.0), _NOD, excerpt)
    else:
        return subject.heading.astype(np.float32)
    return np.unwrap(aim_along(way)[:, 0]).astype(np.float32)


def _end_of_line(subject: Subject) -> Floats:
    """Its centres (n, 3) or, as far as it lies down, its head."""
    return subject.centres + subject.lying[:, None] * (subject.body[:, 0] - subject.centres)


def _level_of(subject: Subject, level: str) -> Floats:
    eyes = subject.face.eyes[:, 2]
    soles = subject.box[..., 2].min(axis=1)
    ground = soles + np.clip(_SHINS * (eyes - soles), *_GROUND)
    return {"eye": eyes, "hip": soles + _HIPS * (eyes - soles), "ground": ground}[level]


def _smoothed(values: Floats, seconds: float, excerpt: Excerpt) -> Floats:
    """Values (n, ...) blurred between the cuts. The ends are mirrored, so that a glance there counts no more."""
    smooth = []
    for frames in between_cuts(excerpt.cuts, len(values)):
        own = values[frames]
        margin = min(round(3 * seconds * excerpt.fps), len(own))
        mirrored = np.concatenate([own[:margin][::-1], own, own[::-1][:margin]])
        smooth.append(blurred(mirrored, seconds * excerpt.fps)[margin : margin + len(own)])
    return np.concatenate(smooth)
