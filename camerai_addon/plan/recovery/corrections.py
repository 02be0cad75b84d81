"""The last check, which trims a path exactly into its bounds."""

from ...geometry.bounds import KEPT_FROM_VOLUMES
from ..search.path import Path


def last_check(path: Path) -> Path:
    """The path exactly within its bounds, unless that would bring a collision or break another bound."""
    costs = path.costs
    fence = costs.safety.fence
    if not fence:
        return path
    eyes = fence.pushed_in(fence.slowed(path.eyes), costs.safety.times, KEPT_FROM_VOLUMES / 2)
    trimmed = Path.along(costs, eyes)
    trimmed.rerouted = path.rerouted
    before, after = path.rank(), trimmed.rank()
    if after.collisions > before.collisions or after.frames_in_breach > before.frames_in_breach:
        return path
    return trimmed
