"""A long survey at a lower frame rate. That is enough to set a mount up by, and is planned several times as fast."""

from dataclasses import replace
from math import ceil

import numpy as np

from ..survey import Survey

_MOST_SAMPLES = 160
_LOWEST_RATE = 3.0  # samples a second, below which a pan would lose its subject


def step_for(surveyed: Survey) -> int:
    """The frames from one sample to the next. A pin needs its very frame, so a shot with one keeps them all."""
    excerpt = surveyed.reading.excerpt
    if surveyed.reading.direction.pins:
        return 1
    return max(min(ceil(len(excerpt.frames) / _MOST_SAMPLES), int(excerpt.fps / _LOWEST_RATE)), 1)


def sampled(surveyed: Survey, step: int) -> Survey:
    """Every so many frames, counted as if the scene had a lower rate. Times stay as they were, for the ray casters."""
    whole = surveyed.reading.excerpt
    rows = np.flatnonzero(whole.elapsed % step == 0)
    reading = surveyed.reading.only(rows)
    excerpt = replace(reading.excerpt, fps=whole.fps / step, kept=whole.elapsed[rows] // step)
    first, last = (
        whole.first_frame + (frame - whole.first_frame) // step for frame in (reading.shown[0], reading.shown[-1])
    )
    bounds = replace(reading.direction.bounds, stride=step * reading.direction.bounds.stride)
    direction = replace(reading.direction, bounds=bounds)
    return surveyed._replace(
        reading=reading._replace(excerpt=excerpt, shown=range(first, last + 1), direction=direction)
    )
