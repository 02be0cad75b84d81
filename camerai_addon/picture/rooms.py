"""The ceiling that a set would have, where it was built without one."""

import numpy as np

from ..geometry.arrays import Bools, Floats, knots_for, running_most
from ..geometry.pose import around
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts
from ..scene.excerpt import Excerpt

DISTANT = 40.0  # metres within which anything that is built counts
_INTERVAL = 0.5  # seconds between two looks round
_BEARINGS = around(0.1 + np.arange(16) * np.pi / 8, 1.0, 0.0)
WIDEST = 8.0  # metres to a wall
WALLED = 0.6  # the share of bearings that have a wall, in a room. A film set often has only three.
LOWEST = 0.1  # metres above the subject's top that a wall must reach
HIGHEST = 6.0  # and above which it is as good as endless
_HALVINGS = 6
_BELOW_THE_TOP = 0.2  # metres, so that the tops of the walls do not show from above
_DOORWAY = 1.0  # seconds for which a room still counts, as the subject goes from one to the next


def ceilings(excerpt: Excerpt, rays: RayCaster) -> Floats:
    """At each frame (n,): the height of the walls round the target, or infinity where it is in the open."""
    found = []
    for stretch in between_cuts(excerpt.cuts, len(excerpt.times)):
        frames = np.arange(stretch.start, stretch.stop)
        knots = knots_for(len(frames), _INTERVAL * excerpt.fps)
        tops = excerpt.target.box[frames, :, 2].max(axis=1)
        places = np.column_stack([excerpt.target.centres[frames[knots], :2], tops[knots]])
        walls = _wall_heights(places, excerpt.times[frames[knots]], rays, excerpt.target.number[0])
        lowest = -running_most(-walls, round(_DOORWAY / _INTERVAL))
        ceiling = lowest[np.searchsorted(knots, frames - frames[0])] - _BELOW_THE_TOP
        found.append(np.maximum(ceiling, running_most(tops, round(_DOORWAY * excerpt.fps))))
    return np.concatenate(found)


def _wall_heights(places: Floats, times: Floats, rays: RayCaster, past: int) -> Floats:
    """How high (m,) the walls round some places (m, 3) go. The subject with the number `past` is no wall."""

    def is_walled(rises: Floats) -> Bools:
        origins = places + np.outer(rises, [0, 0, 1])
        hits = rays.cast(origins[:, None], _BEARINGS, WIDEST, times[:, None], past)
        return (hits.face != MISS).mean(axis=1) >= WALLED

    low = np.full(len(places), LOWEST)
    high = np.full(len(places), HIGHEST)
    is_room = is_walled(low)
    if is_room.any():
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            goes_on = is_walled(middle)
            low = np.where(goes_on, middle, low)
            high = np.where(goes_on, high, middle)
    return np.where(is_room & (high < HIGHEST), places[:, 2] + low, np.inf)
