"""A few Bézier keys in place of one a frame."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length
from ..geometry.bounds import Fence
from ..geometry.lens import Lens
from ..geometry.pose import banked_axes, in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.track import Track, slopes_of
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..scene.subject import Subject
from ..shot.intent import Intent
from ..visibility import visibility

_USUAL_DISTANCE = 4.0  # metres at which a turn may shift the picture by as much as the tolerance
_ROUNDING = 1e-4  # metres


def camera_keys(
    excerpt: Excerpt,
    intent: Intent,
    track: Track,
    subjects: Sequence[Subject],
    tolerance: float,
    rays: RayCaster,
    needed: Collection[int],
) -> Ints:
    """The frames to key, `needed` among them, so that no frame sees less of the subjects or comes nearer to harm."""
    poses, fence = track.poses, Fence(intent.bounds, rays.build, excerpt.fps)
    before = _merits(excerpt, intent.lens, poses, subjects, rays, fence, np.arange(len(poses)))

    def is_harmed(fitted: Floats, frames: Ints) -> Bools:
        return (
            _merits(excerpt, intent.lens, fitted, subjects, rays, fence, frames) < before[:, frames] - _ROUNDING
        ).any(axis=0)

    scales = np.repeat([1, _USUAL_DISTANCE], 3) / tolerance
    return fitting_keys(poses * scales, track.cuts, needed, lambda fitted, frames: is_harmed(fitted / scales, frames))


def fitting_keys(
    values: Floats,
    cuts: Sequence[int],
    needed: Collection[int] = (),
    is_harmed: Callable[[Floats, Ints], Bools] | None = None,
) -> Ints:
    """Frames whose values (n, k) and slopes give a curve that is never more than 1 from any.

    `is_harmed` is given that curve, and says which of some frames need a key for reasons of its own.
    """
    slopes, is_key = slopes_of(values, cuts), np.zeros(len(values), bool)
    is_key[[0, -1, *cuts, *(cut - 1 for cut in cuts), *needed]] = True
    tried = np.full_like(values, np.nan)
    while True:
        keys = np.flatnonzero(is_key)
        fitted = _hermite(values, slopes, keys)
        misses = length(fitted - values)
        faulty = misses > 1
        if is_harmed and not faulty.any():
            changed = np.flatnonzero((fitted != tried).any(axis=1))
            faulty[changed], tried = is_harmed(fitted, changed), fitted
        misses = np.where(faulty & ~is_key, misses, -1)
        if misses.max() < 0:
            return keys
        is_key |= (misses >= 0) & (misses == np.maximum.reduceat(misses, keys)[is_key.cumsum() - 1])


def _hermite(values: Floats, slopes: Floats, keys: Ints) -> Floats:
    """What Blender makes of Bézier keys whose handles reach a third of the way to their neighbours."""
    frames = np.arange(len(values))
    before, after = keys[np.searchsorted(keys, frames, side="right") - 1], keys[np.searchsorted(keys, frames)]
    spans = np.maximum(after - before, 1)[:, None]
    t = (frames - before)[:, None] / spans
    bend = spans * t * (1 - t) * ((1 - t) * slopes[before] - t * slopes[after])
    return values[before] + t * t * (3 - 2 * t) * (values[after] - values[before]) + bend


def _merits(
    excerpt: Excerpt,
    lens: Lens,
    poses: Floats,
    subjects: Sequence[Subject],
    rays: RayCaster,
    fence: Fence,
    frames: Ints,
) -> Floats:
    """Figures (k, m) for some frames, none of which may fall."""
    eyes, times, lens = poses[frames, :3], excerpt.times[frames], lens[frames]
    earlier = poses[np.maximum(frames - 1, 0), :3]
    merits = [rays.clearance(eyes, NEAR_PLANE_REACH, times).distance, ~rays.blocked(earlier, eyes, times)]
    for subject in (subject[frames] for subject in subjects):
        framed = lens.frames(in_camera(banked_axes(poses[frames, 3:]), subject.landmarks - eyes[:, None]))
        hidden = visibility.hidden(rays, eyes[:, None], subject.landmarks, times[:, None], subject.number[:, None])
        merits.append((framed & ~hidden).sum(axis=1))
    beyond = fence.depth(eyes, times), fence.excess(eyes), length(eyes - earlier) - fence.bounds.stride
    return np.array([*merits, *(-np.maximum(amount, 0) for amount in beyond)])
