"""The place that meets a profile's size and vantage on an empty stage, worked out and not searched for."""

import numpy as np

from ...geometry.arrays import Floats, length
from ...geometry.camera_states import CameraStates
from ...geometry.lens import Lens
from ...geometry.pose import around
from .batch import Batch
from .phases import Term
from .scoring import Scoring

STEEPEST = np.radians(80)  # a level camera whirls when it is any nearer to straight above
_CORRECTIONS = 3


def ideal_places(scoring: Scoring, lens: Lens, progress: Floats | None = None) -> tuple[Floats, Floats]:
    """At each of a phase's frames: the centre (m, 3) of the subject with the heaviest size, and the eye's offset.

    `lens` covers the whole excerpt. `progress` (m,) stands in for that of the ramps.
    """
    phase = scoring.phase
    frames = phase.frames
    progress = phase.progress[frames] if progress is None else progress
    sized = _heaviest(scoring, "size")
    turned = _heaviest(scoring, "horizontal")
    raised = _heaviest(scoring, "vertical")
    bearings = phase.subjects[turned.subject].heading[frames] + np.radians(turned.value("horizontal", progress))
    rises = np.clip(np.radians(raised.value("vertical", progress)), -STEEPEST, STEEPEST)
    outwards = around(bearings, np.cos(rises), np.sin(rises))

    subject = phase.subjects[sized.subject]
    centres = subject.centres[frames]
    girth = length(subject.box[frames, 0] - centres)
    distances = 10 * girth
    for _ in range(_CORRECTIONS):
        cameras = CameraStates(centres + distances[:, None] * outwards, lens[frames])
        sizes = scoring.picture(Batch.of(cameras, frames)).sizes[sized.subject]
        distances = np.maximum(distances * sizes / sized.value("size", progress), girth)
    return centres, distances[:, None] * outwards


def _heaviest(scoring: Scoring, quantity: str) -> Term:
    return next(term for term in scoring.terms if quantity in term.constraint.values)
