"""The shot size that a camera really has of someone."""

import numpy as np

from ..geometry.arrays import length
from ..scene.subject import Subject
from ..shot.sizes import SIZES, size_numbers
from .footage import Footage


def size_of(actor: Subject, footage: Footage, rows: slice = slice(None)) -> str:
    """The name in `SIZES` that fits most of some frames."""
    spans = footage.lens[rows].spans_at(length(footage.eyes[rows] - actor.face.eyes[rows]))
    return list(SIZES)[size_numbers(float(np.median(actor.face.as_a_persons(spans))))]
