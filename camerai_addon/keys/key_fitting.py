"""Fits a few Bézier keys in place of one a frame."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length
from ..geometry.bounds import Fence
from ..geometry.pose import banked_axes
from ..geometry.rays.caster import Casters
from ..geometry.track import ANGLES, EYES, Track, slopes_of
from ..picture import visibility
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..scene.subject import Subject
from ..shot.intent import Intent

_USUAL_DISTANCE = 4.0  # metres at which a turn may shift the picture by as much as the tolerance
_ROUNDING = 1e-4  # metres
_SAME = 1e-6  # of the tolerance
_ON_THE_MOUNT = 0.0005  # metres that keys may stray from a crane's arm, a curve or a carrier
_UNSEEN = 0.0005  # of the picture's width, which is about a pixel
_OF_A_SHAKE = np.array([0.002, 0.0007])  # metres and radians, for each unit of it


class Tolerance(NamedTuple):
    """How far fitted keys may stray from a track."""

    metres: float
    radians: float


def tolerance_of(intent: Intent, mounts: Collection[str], is_riding: bool) -> Tolerance | None:
    """None stands for a key at each frame. A camera that stands still always has its keys fitted."""
    if intent.tolerance is None:
        is_standing = bool(mounts) and set(mounts) <= {"locked", "tripod"} and not (is_riding or intent.shake.any())
        return Tolerance(_ON_THE_MOUNT, _UNSEEN * 2 * intent.lens.half_size[:, 0].min()) if is_standing else None
    metres = intent.tolerance
    radians = intent.tolerance / _USUAL_DISTANCE
    if "crane" in mounts or intent.rails or (is_riding and "free" not in mounts):
        metres = min(metres, _ON_THE_MOUNT)
    if intent.shake.any():
        metres, radians = np.minimum((metres, radians), _OF_A_SHAKE * max(intent.shake.max(), 0.2))
    return Tolerance(metres, radians)


def stands_still(track: Track) -> bool:
    """Whether the camera is in one place from each cut to the next."""
    return not slopes_of(track.eyes, track.cuts).any()


def camera_keys(
    excerpt: Excerpt,
    intent: Intent,
    track: Track,
    subjects: Sequence[Subject],
    casters: Casters,
    needed: Collection[int],
    tolerance: Tolerance,
) -> Ints:
    """The frames to key, `needed` among them, so that no frame sees less of the subjects or comes nearer to harm."""
    rays = casters.exact
    fence = Fence(intent.bounds, rays)

    def merits(poses: Floats, frames: Ints) -> Floats:
        """Figures (k, m) for some frames, none of which may fall."""
        eyes = poses[frames, EYES]
        earlier = poses[np.maximum(frames - 1, 0), EYES]
        times = excerpt.times[frames]
        figures = [rays.clearance(eyes, NEAR_PLANE_REACH, times).distance, ~rays.blocked(earlier, eyes, times)]
        for beyond in (fence.depth(eyes, times), fence.excess(eyes), length(eyes - earlier) - fence.bounds.stride):
            figures.append(-np.maximum(beyond, 0))
        axes = banked_axes(poses[frames, ANGLES])
        for subject in subjects:
            seen = visibility.in_picture(intent.lens[frames], axes, eyes, subject.landmarks[frames])
            seen &= ~visibility.hidden_landmarks(rays, eyes, subject[frames], times)
            figures.append(seen.sum(axis=1))
        return np.array(figures)

    poses = track.poses
    before: dict[int, Floats] = {}
    scales = 1 / np.repeat(tolerance, 3)

    def is_harmed(fitted: Floats, frames: Ints) -> Bools:
        """Only frames that the keys move are looked at, and a camera at rest has none."""
        is_moved = ~np.isclose(fitted[frames], poses[frames] * scales, rtol=0, atol=_SAME).all(axis=1)
        moved = frames[is_moved].tolist()
        harmed = np.zeros(len(frames), bool)
        if new := [frame for frame in moved if frame not in before]:
            before.update(zip(new, merits(poses, np.array(new)).T, strict=True))
        if moved:
            earlier = np.array([before[frame] for frame in moved]).T
            harmed[is_moved] = (merits(fitted / scales, np.array(moved)) < earlier - _ROUNDING).any(axis=0)
        return harmed

    return fitting_keys(poses * scales, track.cuts, needed, is_harmed)


def fitting_keys(
    values: Floats,
    cuts: Sequence[int],
    needed: Collection[int] = (),
    is_harmed: Callable[[Floats, Ints], Bools] | None = None,
) -> Ints:
    """Frames whose values (n, k) and slopes give a curve that is never more than 1 from any value.

    `is_harmed` is given that curve, and says which of some frames need a key for reasons of its own.
    """
    slopes = key_slopes(values, cuts)
    is_key = np.zeros(len(values), bool)
    is_key[1:-1] = np.diff(_is_held(values), axis=0).any(axis=1)
    is_key[[0, -1, *cuts, *(cut - 1 for cut in cuts), *needed]] = True
    checked = np.full_like(values, np.nan)
    while True:
        keys = np.flatnonzero(is_key)
        fitted = _hermite(values, slopes, keys)
        misses = length(fitted - values)
        faulty = misses > 1
        if is_harmed and not faulty.any():
            changed = np.flatnonzero((fitted != checked).any(axis=1))
            faulty[changed] = is_harmed(fitted, changed)
            checked = fitted
        faulty &= ~is_key
        if not faulty.any():
            return keys
        # Between each key and the next, the faulty frame that misses most becomes a key.
        misses = np.where(faulty, misses, -1)
        worst = np.maximum.reduceat(misses, keys)[is_key.cumsum() - 1]
        is_key |= faulty & (misses == worst)


def key_slopes(values: Floats, cuts: Sequence[int]) -> Floats:
    """The slopes (n, k) of keys. They are level at both ends of a hold, so that the curve between is too."""
    is_held = np.pad(_is_held(values), [(1, 1), (0, 0)])
    return np.where(is_held[:-1] | is_held[1:], 0, slopes_of(values, cuts))


def without_repeats(values: Floats, keys: Ints, cuts: Sequence[int]) -> Ints:
    """Those of some keys that a curve with these values (n,) needs: none in the middle of a hold."""
    changes = np.append(0, np.diff(values) != 0).cumsum()[keys]
    is_needed = np.isin(keys, [keys[0], keys[-1], *cuts, *(cut - 1 for cut in cuts)])
    is_needed[1:-1] |= changes[:-2] != changes[2:]
    return keys[is_needed]


def _is_held(values: Floats) -> Bools:
    """Whether (n - 1, k) each value stays the same until the next frame."""
    return np.diff(values, axis=0) == 0


def _hermite(values: Floats, slopes: Floats, keys: Ints) -> Floats:
    """What Blender makes of Bézier keys whose handles reach a third of the way to their neighbours."""
    frames = np.arange(len(values))
    before = keys[np.searchsorted(keys, frames, side="right") - 1]
    after = keys[np.searchsorted(keys, frames)]
    gaps = np.maximum(after - before, 1)[:, None]
    t = (frames - before)[:, None] / gaps
    bend = gaps * t * (1 - t) * ((1 - t) * slopes[before] - t * slopes[after])
    return values[before] + t * t * (3 - 2 * t) * (values[after] - values[before]) + bend
