"""Last resorts, which move a path by force. Each result is scored afresh, and kept only if it ranks better."""

import numpy as np

from ...geometry.arrays import Floats, resample
from ...geometry.bounds import KEPT_FROM_VOLUMES
from ...geometry.track import Track
from ...goals.chase.lerp import trail
from ...support.progress import Work
from ..search.path import Path
from ..search.rest import moments_between
from .trouble import Means, Trouble

_BERTH = 0.4  # seconds from a fault at which a mount stops
_BRAKING = 0.4  # seconds


def slide_along_surfaces(trouble: Trouble, means: Means) -> Work[Path]:
    """The camera follows its path as far as it can, and slides along whatever is in the way."""
    path = trouble.path
    safety = path.costs.safety
    unaimed = Track(path.eyes, np.zeros((len(path.frames), 2)))
    slid = _moved_to(path, trail(safety.casters.exact, unaimed, safety.times, lag=0).eyes)
    yield 1.0
    return min(path, slid, in_bounds(slid), key=Path.rank)


def stop_short(trouble: Trouble, means: Means) -> Work[Path]:
    """The camera comes to rest before the first fault, or waits beyond the last until the shot gets there."""
    path = trouble.path
    costs = path.costs
    faulty = trouble.start + np.flatnonzero(trouble.frames_of(path))
    berth = round(_BERTH / path.dt)
    end = path.frames[-1]
    before = (0, max(faulty[0] - berth, 0))
    beyond = (min(faulty[-1] + berth, end), end)
    paths = [path]
    for first, last in (before, beyond):
        moments = moments_between(path, first, last, _BRAKING)
        values = costs.fixed.met(resample(path.values, path.frames, moments), costs.fixed_values)
        paths.append(Path(costs, path.frames, values))
        yield len(paths) / 3
    return min(paths, key=Path.rank)


def force_into_bounds(trouble: Trouble, means: Means) -> Work[Path]:
    """The camera falls behind where it was too fast, and is pushed back where it was out of bounds."""
    yield 1.0
    return min(trouble.path, in_bounds(trouble.path), key=Path.rank)


def last_check(path: Path) -> Path:
    """The path exactly within its bounds, unless that would bring a collision or break another bound."""
    trimmed = in_bounds(path)
    before, after = path.rank(), trimmed.rank()
    if after.collisions > before.collisions or after.frames_in_breach > before.frames_in_breach:
        return path
    return trimmed


def in_bounds(path: Path) -> Path:
    safety = path.costs.safety
    if not safety.fence:
        return path
    return _moved_to(path, safety.fence.pushed_in(safety.fence.slowed(path.eyes), safety.times, KEPT_FROM_VOLUMES / 2))


def _moved_to(path: Path, eyes: Floats) -> Path:
    """The path nearest to some eyes (n, 3) that keeps to the mount, and meets the fixed frames."""
    costs = path.costs
    values = costs.fixed.met(costs.mount.following(eyes, path.frames), costs.fixed_values)
    moved = Path(costs, path.frames, values)
    moved.rerouted = path.rerouted
    return moved
