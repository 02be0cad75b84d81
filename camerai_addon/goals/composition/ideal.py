"""The place that meets a profile's size and vantage on an empty stage, worked out and not searched for."""

import numpy as np

from ...geometry.arrays import Floats, Ints, length
from ...geometry.camera_states import CameraStates
from ...geometry.lens import Lens
from ...geometry.pose import aim_along, around
from .batch import Batch
from .scoring import Scoring
from .terms import Term

STEEPEST = np.radians(80)  # a level camera whirls when it is any nearer to straight above
_CORRECTIONS = 3


def ideal_places(scoring: Scoring, lens: Lens, asked_at: Ints | None = None) -> tuple[Floats, Floats]:
    """At each of a phase's frames: the centre (m, 3) of the subject with the heaviest size, and the eye's offset.

    `lens` covers the whole excerpt. The lens, sizes and angles are those of any frames `asked_at` (m,).
    """
    frames = scoring.phase.frames
    asked_at = frames if asked_at is None else asked_at
    sized = _heaviest(scoring, "size", "span")
    raised = _heaviest(scoring, "vertical", "height")
    subject = scoring.phase.subjects[sized.subject]
    centres = subject.centres[frames]
    girth = length(subject.box[frames, 0] - centres)
    bearings = _bearings(scoring, asked_at)

    def offsets_at(distances: Floats) -> Floats:
        if "height" in raised.values:
            rises = np.arcsin(((raised.value("height", frames) - centres[:, 2]) / distances).clip(-1, 1))
        else:
            rises = np.radians(raised.value("vertical", asked_at))
        rises = np.clip(rises, -STEEPEST, STEEPEST)
        return distances[:, None] * around(bearings, np.cos(rises), np.sin(rises))

    if "span" in sized.values:
        return centres, offsets_at(sized.value("span", asked_at) / lens[asked_at].spans_at(np.ones(len(frames))))
    distances = 10 * girth
    for _ in range(_CORRECTIONS):
        cameras = CameraStates(centres + offsets_at(distances), lens[asked_at])
        sizes = scoring.picture(Batch.of(cameras, frames)).sizes[sized.subject]
        distances = np.maximum(distances * sizes / sized.value("size", asked_at), girth)
    return centres, offsets_at(distances)


def _bearings(scoring: Scoring, asked_at: Ints) -> Floats:
    """The bearings (m,) that the heaviest vantage asks for. Of either side, it takes the one that a line allows."""
    phase = scoring.phase
    turned = _heaviest(scoring, "horizontal")
    ahead = turned.ahead[phase.frames]
    angles = np.radians(turned.value("horizontal", asked_at))
    line = next((term for term in scoring.terms if term.constraint.kind == "line"), None)
    if not (line and turned.constraint.either_side):
        return ahead + angles
    along = aim_along(phase.subjects[line.other].centres - phase.subjects[line.subject].centres)[phase.frames, 0]
    return max(ahead + angles, ahead - angles, key=lambda bearings: line.side * np.sin(bearings - along).sum())


def _heaviest(scoring: Scoring, *quantities: str) -> Term:
    return next(term for term in scoring.terms if term.values.keys() & quantities)
