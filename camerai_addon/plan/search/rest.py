"""While the subject rests, the camera stands quite still, and does not merely drift slowly."""

import numpy as np

from ...geometry.arrays import ease, runs
from ...goals.goal import AT_REST
from .path import Path

_LEAST_REST, _EASING = 0.5, 1.0  # seconds
_WORTH = 10.0  # the cost a second that stillness may add


def hold_still(path: Path) -> None:
    """Tries each rest from a few of the places that the camera drifts through, and keeps the best if it is no worse."""
    easing, count = int(np.ceil(_EASING / path.dt)), len(path.eyes)
    for start, stop in runs(path.costs.calm.rest[path.frames] > AT_REST):
        if (stop - start) * path.dt < _LEAST_REST and stop - start < count:
            continue
        first, last = max(start - easing, 0), min(stop + easing, count)
        drifting, samples = path.part(first, last), np.arange(first, last)
        shares = ease(1 - abs(samples - samples.clip(start, stop - 1)) / easing)[:, None]
        fixed = path.costs.fixed.at[drifting.frames]
        places = drifting.eyes[fixed][:1] if fixed.any() else path.eyes[np.linspace(start, stop - 1, 3).astype(int)]
        holds = [path.part(first, last, place + (1 - shares) * (drifting.eyes - place)) for place in places]
        held = min(holds, key=Path.total)
        keeps_fixed = np.array_equal(held.eyes[fixed], drifting.eyes[fixed])
        if keeps_fixed and held.total() < drifting.total() + _WORTH * (last - first) * path.dt:
            path.adopt(first, held)
