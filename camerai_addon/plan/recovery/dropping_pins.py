"""The strategy that leaves pins out, since no pin is worth a ruined shot."""

import numpy as np

from ...goals.pinned import LONGEST_TRIP
from ...support.progress import Work, part
from ..search.path import Path
from .trouble import Means, Trouble


def drop_pins(trouble: Trouble, means: Means) -> Work[Path]:
    """Searches afresh without the nearest pin, and then without the next too, until most of the fault is gone."""
    path = trouble.path
    fixed = path.costs.fixed
    faulty = trouble.start + np.flatnonzero(trouble.frames_of(path))
    gaps = {pin: abs(faulty - pin).min() * path.dt for pin in means.pins if fixed.at[pin]}
    suspects = sorted((pin for pin in gaps if gaps[pin] <= LONGEST_TRIP), key=gaps.__getitem__)
    count = 0
    while count < len(suspects):
        # Twice as many go each time, so that a fault which is none of their doing is soon given up on.
        more = min(max(2 * count, 1), len(suspects))
        costs = means.costs_for(fixed.without(suspects[:more]))
        fresh = yield from part(means.search.first_path(costs), count / len(suspects), more / len(suspects))
        if 2 * trouble.frames_of(fresh).sum() < len(faulty):
            return fresh
        count = more
    return path
