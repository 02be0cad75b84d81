"""Which spots of a character's skin belong to its head, and to its body from the chest or the waist up."""

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, length, split
from ..scene.subject import HEAD, PROPORTIONS
from .skeleton import NO_BONE, RestingSkin, Skeleton

# Where each part starts, on a scale from 0 at the hip joints to 1 at the head's joint.
_STARTS = {"waist_up": 0.2, "chest_up": 0.55, HEAD: 0.94}
_SHOULDERS = 0.42  # on that scale, how far from the spine the trunk reaches; arms would swing a part's box about
_UPRIGHT_SHOULDERS = 0.15  # the same, as a share of the height
_TRUNK = {"hips", "hip", "pelvis", "spine"}
_LIMBS = {"arm", "forearm", "hand", "shoulder", "clavicle", "wing", "tail"}
_SLICES = 50  # from top to bottom of a body with no bones
_LOW_NECKS = range(10, 28)  # the slices in which the neck of a large head may be
_NARROWING = 0.6  # a neck's width over that of the head, and that of the body


def parts_by_bones(skeleton: Skeleton, skin: RestingSkin, head: int) -> dict[str, Bools]:
    """For each part, which spots (k,) are on it."""
    hips = _foot_of_spine(skeleton, skin, head)
    up, size = split(skeleton.joints[head] - hips)
    along = (skin.spots - hips) @ up / (size + TINY)
    out = length(np.cross(skin.spots - hips, up)) / (size + TINY)
    is_limb = np.isin(skin.bones, _limbs(skeleton)) & (skin.bones != NO_BONE)
    on_head = (along > _STARTS[HEAD]) & ~is_limb
    is_carried = skin.bones == head
    if is_carried.mean() > 2 * (on_head & is_carried).mean():  # its joint is in its middle, or its hair is long
        on_head |= is_carried & (1 - along < along[is_carried].max() - 1)
    return {part: on_head | ((along > start) & (out < _SHOULDERS)) for part, start in _STARTS.items()}


def parts_by_height(spots: Floats, on_head: Bools | None = None) -> dict[str, Bools]:
    """For each part, which spots (k, 3) are on it, in a body with no head bone. That is taken to stand upright."""
    height = np.ptp(spots[:, 2])
    down = (spots[:, 2].max() - spots[:, 2]) / (height or 1)
    usual_chin = PROPORTIONS[HEAD][0]
    if on_head is None:
        on_head = down <= (_low_neck(spots, down) or usual_chin)
    below_chin = np.interp(down, [max(down[on_head].max(), usual_chin), 1], [usual_chin, 1])
    reach = max(_UPRIGHT_SHOULDERS * height, np.ptp(spots[on_head, :2], axis=0).max() * np.sqrt(0.5))
    near = length(spots[:, :2] - spots[on_head, :2].mean(axis=0)) <= reach
    parts = {part: on_head | (near & (below_chin <= share)) for part, (share, _) in PROPORTIONS.items()}
    return parts | {HEAD: on_head}


def _low_neck(spots: Floats, down: Floats) -> float | None:
    """How far down, from 0 to 1, the neck of a cartoon with a large head is. Other bodies have none there."""
    slices = (down * _SLICES).astype(int)
    plans = [spots[slices == one, :2] for one in range(_SLICES)]
    widths = np.array([np.ptp(plan, axis=0).max() if len(plan) else 0 for plan in plans])
    neck = min(_LOW_NECKS, key=widths.__getitem__)
    is_narrow = widths[neck] < _NARROWING * min(widths[:neck].max(), widths[neck:].max())
    return (neck + 0.5) / _SLICES if is_narrow else None


def _foot_of_spine(skeleton: Skeleton, skin: RestingSkin, head: int) -> Floats:
    if skeleton.hips:
        return skeleton.joints[list(skeleton.hips)].mean(axis=0)
    if trunk := [bone for bone in skeleton.ancestors[head] if not _TRUNK.isdisjoint(skeleton.words[bone])]:
        return skeleton.joints[trunk[-1]]
    on_body = ~np.isin(skin.bones, skeleton.branch(head))
    return skin.spots[on_body if on_body.any() else slice(None)].mean(axis=0)


def _limbs(skeleton: Skeleton) -> list[int]:
    is_named = [not _LIMBS.isdisjoint(words) for words in skeleton.words]
    return [bone for bone, above in enumerate(skeleton.ancestors) if any(is_named[one] for one in [bone, *above])]
