"""What the look-ahead network is paid for: the view first, and then calm, the ring and the side that was asked for."""

import numpy as np

from ...camerai_addon.geometry.arrays import TINY, Bools, Floats, dot, length
from ...camerai_addon.geometry.rays.caster import RayCaster
from ...camerai_addon.goals.chase.look_ahead import DECISION, HEAVIEST_SIDE, Forecast, Motion, travel
from ...camerai_addon.picture.visibility import in_sight

# Costs for one decision. Where a fault has a size, its weight is for the square of that.
_NOT_WHOLE = 1.2  # anything at all is hidden or cropped
_HIDDEN = np.array([0.04, 0.12] * 4 + [0.5])  # each corner, low then high, and the centre
_TIGHT = 0.1  # the target only just fits
_CROPPING = 0.25  # for each picture's height that it overflows, not squared
_ACCELERATION = 0.005  # m/s²
_JERK = 0.002  # its change from one decision to the next
_MOST_JOLT = 2.0  # the limit of those two, so that one bump does not drown all else
_RING = 0.3  # the root of the radii from the ring, which asks for precision most where that can be had
_STRAYING = 1.0  # radii beyond the leash
_SIDE = 0.025  # radii round the ring from the side, not squared, for each unit of the ring's own weight
_NEAR = 0.4  # against a surface
_CROWDING = 1.5  # against the target
_OVERHEAD = 1.0  # straight above it
_CLIMBING = 1.5  # higher than it may be
_WHIRLING = 0.1  # radians a second beyond a brisk pan, not squared
_DRIFT = 0.1  # metres a second while the target rests, not squared

_SNUG = 0.8  # the share of the picture at which the target starts to feel tight in it
_FULL = 0.96  # the share at which a smoothed aim may crop it
_LEASH = 1.35  # radii
_COMFORT = 0.45  # metres from a surface
_PERSONAL_SPACE = 0.8  # metres from the target's box
_STEEP = 0.5  # the cosine of the elevation at which a pan starts to whirl
_BRISK_PAN = 1.5  # picture widths a second
_RESTING = 0.2  # metres a second
_RESTS_FOR = 3  # decisions before and after


def sightings(rays: RayCaster, points: Floats, before: Motion, after: Motion) -> Bools:
    """Which of the target's points (n, frames, 9, 3) have a clear line, at each frame of a decision."""
    shares = np.linspace(0, 1, points.shape[1] + 1)[1:, None]
    return in_sight(rays, before.eyes[:, None] + shares * (after.eyes - before.eyes)[:, None], points)


def reward(forecast: Forecast, before: Motion, after: Motion, seen: Bools, nearest: Floats) -> tuple[Floats, Floats]:
    """The reward (n,) for a decision, which is at most 0.5, and the share (n,) of it with the target fully in sight.

    `seen` is from `sightings`, and `nearest` (n,) is how far the camera now is from a surface.
    """
    fill, gaps = forecast.fill_and_gaps(after.eyes, after.rows)
    whole = seen.all(axis=-1).mean(axis=1) * (fill < _FULL)
    view = (
        _NOT_WHOLE * (1 - whole)
        + (~seen @ _HIDDEN).mean(axis=1)
        + _TIGHT * _share_between(fill, _SNUG, _FULL) ** 2
        + _CROPPING * (fill - _FULL).clip(0, 3)
    )
    room = _NEAR * _share_between(nearest, _COMFORT, 0) ** 2 + _CROWDING * _share_between(gaps, _PERSONAL_SPACE, 0) ** 2
    return 0.5 - view - room - _unrest(forecast, before, after) - _misplacement(forecast, after), whole


def _unrest(forecast: Forecast, before: Motion, after: Motion) -> Floats:
    rows = after.rows
    change = after.accelerations - before.accelerations
    jolt = _ACCELERATION * dot(after.accelerations, after.accelerations) + _JERK * dot(change, change)

    was = (before.eyes - forecast.centres[before.rows])[:, :2]
    now = (after.eyes - forecast.centres[rows])[:, :2]
    pan = np.arccos((dot(was, now) / (length(was) * length(now) + TINY)).clip(-1, 1)) / DECISION
    brisk = _BRISK_PAN * 2 * np.arctan(forecast.half_size[rows, 0])

    speeds = length(travel(forecast, rows, rows + _RESTS_FOR)) + length(travel(forecast, rows - _RESTS_FOR, rows))
    is_resting = speeds < _RESTING * _RESTS_FOR * DECISION
    drift = np.where(is_resting, np.minimum(length(after.velocities), 1), 0)
    return np.minimum(jolt, _MOST_JOLT) + _WHIRLING * (pan - brisk).clip(0, 5) + _DRIFT * drift


def _misplacement(forecast: Forecast, motion: Motion) -> Floats:
    rows = motion.rows
    offsets = (motion.eyes - forecast.centres[rows]) / forecast.radius[rows, None]
    out = length(offsets[:, :2]) + TINY
    off_the_ring = np.hypot(out - 1, offsets[:, 2] - forecast.height[rows])
    side_weight = np.minimum(forecast.side_weight[rows], HEAVIEST_SIDE)
    steep = np.minimum(_STEEP, 0.8 / np.hypot(1, forecast.height[rows]))
    return (
        _RING * np.sqrt(off_the_ring)
        + _STRAYING * (out - _LEASH).clip(0, 1) ** 2
        + _SIDE * side_weight * length(offsets[:, :2] / out[:, None] - forecast.sides[rows, :2])
        + _OVERHEAD * (1 - out / length(offsets) / steep).clip(0) ** 2
        + _CLIMBING * _share_between(motion.eyes[:, 2] - forecast.highest[rows], -0.1, 0.3)
    )


def _share_between(values: Floats, start: float, end: float) -> Floats:
    """How far values have gone from `start` to `end`, from 0 to 1."""
    return ((values - start) / (end - start)).clip(0, 1)
