"""The place that meets a profile's size and vantage on an empty stage, worked out and not searched for."""

import numpy as np

from ...geometry.arrays import Floats, Ints, length
from ...geometry.pose import around
from .phases import Term
from .scoring import Scoring

STEEPEST = np.radians(80)  # a level camera whirls when it is any nearer to straight above
_CORRECTIONS = 3


def ideal_places(scoring: Scoring, frames: Ints, progress: Floats | None = None) -> tuple[Floats, Floats]:
    """The centres (m, 3) of the subject that has the heaviest size, and the offsets (m, 3) from those to the eyes.

    `progress` stands in for that of the ramps.
    """
    phase = scoring.phase
    progress = phase.progress[frames] if progress is None else progress
    sized, turned, raised = (_heaviest(scoring, quantity) for quantity in ("size", "horizontal", "vertical"))
    subject = phase.subjects[sized.subject]
    bearings = phase.subjects[turned.subject].heading[frames] + np.radians(turned.value("horizontal", progress))
    rises = np.clip(np.radians(raised.value("vertical", progress)), -STEEPEST, STEEPEST)
    centres, outwards = subject.centres[frames], around(bearings, np.cos(rises), np.sin(rises))
    girth = length(subject.box[frames, 0] - centres)
    distances, wanted = 10 * girth, sized.value("size", progress)
    for _ in range(_CORRECTIONS):
        sizes = scoring.framed(centres + distances[:, None] * outwards, frames)[1].sizes[sized.subject]
        distances = np.maximum(distances * sizes / wanted, girth)
    return centres, distances[:, None] * outwards


def _heaviest(scoring: Scoring, quantity: str) -> Term:
    return next(term for term in scoring.terms if quantity in term.constraint.values)
