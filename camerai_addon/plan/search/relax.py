"""Relax: smooth changes are tried on the path, and those that lower its true cost are kept.

Filtering the path instead would put the camera back into the walls that the route avoided.
"""

import numpy as np

from ...geometry.arrays import Floats, blurred, dot, ease
from ...geometry.pose import aim_along, axes_of, from_orbits, orbits_of
from .path import Path
from .windows import Windows

_TROUBLE = 45.0  # a ray cost above this is something hidden or touched, and not just a near surface
_CROPPED = 400.0  # a place cost above this is a cropped subject, or one far away
_TRIES, _TRIES_IN_TROUBLE = 2, 12
_WORTH_TRYING = 0.01  # the least fall in cost to hope for
_BOLDEST, _LONGEST = 20_000.0, 1.5  # the most trouble that widens the search, and its widest spread in metres
_LEAST_CURVATURE = 0.05
_NUDGE, _STEEPEST = 0.1, 100.0  # metres; and cost a metre, beyond which a slope is really a step
_ANCHORS = 3  # samples at each end of a change that stay, and so keep the velocity there
_IRON = 1 / 12  # the width of the blur, as a share of the window


def bump(path: Path, seconds: float, rng: np.random.Generator, only_trouble: bool = False) -> None:
    """Tries bumps of this length all along the path.

    The cost of motion is quadratic, so the best bump in open space is known, and the tries scatter round that.
    """
    trouble = (path.ray_costs + path.place_costs) * ((path.ray_costs > _TROUBLE) | (path.place_costs > _CROPPED))
    if only_trouble and not trouble.any():
        return
    windows = Windows.over(path, seconds, rng)
    heights = np.sin(np.pi * windows.phases[:, None]) ** 3 * path.costs.fixed.freedom[path.frames, None]
    motion_slope, stiffness = 2 * windows.sums(heights * path.strain(path.motion)), windows.stiffness(path, heights)
    firmness = stiffness + _LEAST_CURVATURE * windows.sums(heights[:, 0] ** 2) + 1e-9
    slope, curvature = motion_slope, 2 * firmness[:, None, None] * np.eye(3)
    if not only_trouble:
        place_slopes, place_curvatures = _lie_of_the_land(path)
        slope = slope + windows.sums(heights * place_slopes)
        curvature += windows.sums(heights[..., None] ** 2 * place_curvatures)
    best = -np.linalg.solve(curvature, slope[..., None])[..., 0]

    hope = -dot(slope, best) / 2 + 0.3 * windows.sums(path.ray_costs * abs(heights[:, 0]))
    trouble = np.minimum(windows.sums(trouble * (abs(heights[:, 0]) > 0.3)), _BOLDEST)
    counts = np.where(trouble > 0, _TRIES_IN_TROUBLE, _TRIES * (hope * path.dt > _WORTH_TRYING) * (not only_trouble))
    if len(tries := np.arange(len(counts)).repeat(counts)):
        peaks = _scatter(best[tries], np.minimum(np.sqrt((hope + trouble) / firmness), _LONGEST)[tries], rng)
        peaks[(counts.cumsum() - counts)[counts > 0]] = best[counts > 0]
        peaks[:, 2] *= path.costs.safety.headroom
        samples, entry, _ = windows.samples(tries)
        changes = dot(motion_slope[tries], peaks) + stiffness[tries] * dot(peaks, peaks)
        windows.keep_best(path, tries, heights[samples] * peaks[entry], changes)


def iron(path: Path, seconds: float, rng: np.random.Generator) -> None:
    """Tries a blur in windows of this length, which takes out at once the ripples that bumps leave."""
    windows, sigma = Windows.over(path, seconds, rng), _IRON * seconds / path.dt
    ripples = path.motion - blurred(path.motion, sigma)
    ripples -= blurred(ripples, sigma)  # what is left after a second blur is the path's own bend
    _try(path, windows, -ease(4 * np.minimum(windows.phases, 1 - windows.phases))[:, None] * ripples)


def pull(path: Path, seconds: float, rng: np.random.Generator) -> None:
    """Tries swinging over to the ideal track in windows of this length. It may lie far beyond the reach of a bump."""
    wish = path.costs.wish
    if wish.ideal is None:
        return
    windows, centres = Windows.over(path, seconds, rng), wish.centres[path.frames]
    own = orbits_of(path.eyes - centres)
    swings = orbits_of(wish.ideal[path.frames] - centres) - own
    bearings = np.unwrap(swings[:, 0])
    swings[:, 0] = bearings - 2 * np.pi * np.rint(windows.sums(bearings) / windows.counts / (2 * np.pi))[windows.of]
    shares = ease(3 * np.minimum(windows.phases, 1 - windows.phases))
    _try(path, windows, centres + from_orbits(own + shares[:, None] * swings) - path.eyes)


def join(path: Path, seconds: float, rng: np.random.Generator) -> None:
    """Tries the least bent way into and out of each fixed run, over this long. Bumps have little reach there.

    The path has every frame.
    """
    reach, count = round(seconds / path.dt), len(path.eyes)
    for start, stop in path.costs.fixed.runs:
        first, last = max(start - reach - _ANCHORS, 0), min(stop + reach + _ANCHORS, count)
        knots = np.unique(np.r_[first : first + _ANCHORS, last - _ANCHORS : last].clip(first, last - 1))
        eased = path.part(first, last, path.costs.through(path.eyes[knots], knots, last))
        if eased.total() < path.part(first, last).total():
            path.adopt(first, eased)


def _try(path: Path, windows: Windows, shifts: Floats) -> None:
    shifts = path.costs.fixed.spared(shifts, path.frames)
    changes = 2 * windows.sums(dot(shifts, path.strain(path.motion))) + windows.stiffness(path, shifts)
    windows.keep_best(path, np.arange(len(changes)), shifts, changes)


def _scatter(best: Floats, spreads: Floats, rng: np.random.Generator) -> Floats:
    sizes = spreads * np.exp(rng.uniform(-2.3, -0.5, len(best)))
    return best * rng.uniform(0.1, 0.8, (len(best), 1)) + rng.normal(size=best.shape) * sizes[:, None]


def _lie_of_the_land(path: Path) -> tuple[Floats, Floats]:
    """The slope (n, 3) and curvature (n, 3, 3) of the place cost. It is a ring-shaped valley, so the axes follow it."""
    axes = axes_of(aim_along(path.eyes - path.costs.wish.centres[path.frames]) * [1, 0])
    nudges = _NUDGE * axes.swapaxes(0, 1)
    rises = path.costs.of_places(path.eyes + np.stack([nudges, -nudges]), path.frames) - path.place_costs
    ahead, behind = rises.clip(-_STEEPEST * _NUDGE, _STEEPEST * _NUDGE).swapaxes(1, 2)[..., None]
    slopes, curvatures = (ahead - behind) / (2 * _NUDGE), abs(ahead + behind) / _NUDGE**2
    return (slopes * axes).sum(axis=1), axes.swapaxes(1, 2) @ (curvatures * axes)
