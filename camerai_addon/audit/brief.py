"""Where a composed shot is off its brief: another size, from another height, or from another side."""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Bools
from ..goals.composition.kinds import HEAVY, Moment, bearing_error, span_at, verdict_on
from ..goals.composition.scoring import Scoring
from ..goals.composition.terms import Term

WRONG_SIZE = "wrong_size"
WRONG_HEIGHT = "wrong_height"
WRONG_SIDE = "wrong_side"
OFF_BRIEF = (WRONG_SIZE, WRONG_HEIGHT, WRONG_SIDE)

_ANOTHER_SIZE = 1.5  # times larger or smaller, which is one step from a close-up towards a full shot
_ANOTHER_HEIGHT = np.radians(20)
_ANOTHER_SIDE = np.radians(60)
_OVER_THE_LINE = 5.0  # degrees


def misses(scoring: Scoring, moment: Moment) -> Iterator[tuple[str, Bools]]:
    """Each way in which a heavy constraint can be missed, and the frames (m,) where it is. A light one may give way."""
    terms = [term for term in scoring.terms if term.asked and term.constraint.kind != "visibility"]
    heaviest = max((term.constraint.weight for term in terms), default=0)
    for term in terms:
        if term.constraint.weight >= HEAVY * heaviest:
            yield from _misses_of(term, moment)


def _misses_of(term: Term, moment: Moment) -> Iterator[tuple[str, Bools]]:
    frames = moment.batch.frames
    x, y, z = moment.picture.offsets[:, term.subject]
    away = np.hypot(x, y)
    sizes = {"size": moment.picture.sizes[term.subject], "span": span_at(np.hypot(away, z), moment.batch.half_size)}
    for quantity in sizes.keys() & term.values:
        yield WRONG_SIZE, abs(np.log(sizes[quantity] / term.value(quantity, frames) + 1e-9)) > np.log(_ANOTHER_SIZE)
    if "height" in term.values:
        yield WRONG_HEIGHT, np.arctan2(verdict_on(term, moment).error, away) > _ANOTHER_HEIGHT
    if "vertical" in term.values:
        yield WRONG_HEIGHT, abs(np.arctan2(z, away) - np.radians(term.value("vertical", frames))) > _ANOTHER_HEIGHT
    if "horizontal" in term.values:
        yield WRONG_SIDE, abs(bearing_error(term, moment)) * away / np.hypot(away, z) > _ANOTHER_SIDE
    if term.constraint.kind == "line":
        yield WRONG_SIDE, verdict_on(term, moment).error > _OVER_THE_LINE
