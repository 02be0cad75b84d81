"""Which bone of a rig is its head, by name or by the shape of the skin, and where its eyes are."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, length
from .skeleton import NO_BONE, Pair, RestingSkin, Skeleton, is_eye, is_head, side_of

# Lengths are shares of the body's longest side.
_BESIDE_THE_SKIN = 0.1  # how far outside the skin's box a control may be, and still be the head's
_OFF_CENTRE = 0.12  # how far from the plane of symmetry the head may reach out to
_LARGEST = 0.7  # the longest that a head is
_TIP = 0.08  # the share of the skin that counts as the top, or the front end, of the body
_SMALLEST = 0.015  # the least share of the skin that a head has
_COMPACT = 0.35  # the longest that a head is with all its features, where one of those could be taken for it
_MINOR = 0.35  # the most skin that such a feature has, beside the rest of the head
_LONG = 0.9  # length over height, from which a body has a head end and a tail end
_THICK = 0.2  # the thickness at which an end is as like a head as can be
_LOPSIDED = 1.5  # the ratio of a body's asymmetries along two axes, from which the less symmetrical is its length
_USUAL_END = 0.25  # a bonus for the end at which modellers usually put the head
_COMPARED = 300  # spots that symmetry is measured on

_UNDER_A_HELMET = 0.1  # the least share of a head's skin that is its own, unless a helmet is all that it has
_CLOSE_FITTING = 1.15  # how many times larger short hair or a cap makes a head, which is then measured with it
_TALLEST = 1.45  # a skull's height over its width. What goes higher is a hat, hair or horns.
_DEEPEST = 1.2  # how far the eyes are from the back of the head at most, in its heights. What goes further is a snout.
_STRAYS = 0.02  # the share of the skin that may stick out on each side, as ears do
_FACE = 0.45  # the share of a head's depth, and of its width, that has the face and the chin
_EYE_BAND = 0.15  # of the head's height, above and below the eyes
_FRONT_OF_FACE = 0.9  # the quantile of that band that is as far forward as the eyes
_ON_THE_HEAD = 0.75  # head sizes from where the skin has the eyes, within which an eye bone is no control


def named_head(skeleton: Skeleton, skin: RestingSkin) -> int | None:
    """The bone that is called a head, and is on no limb. Of several, a deforming one with a short name is likeliest."""
    named = [bone for bone, words in enumerate(skeleton.words) if is_head(words)]
    named = [bone for bone in named if not any(side_of(skeleton.words[above]) for above in skeleton.ancestors[bone])]
    if len(skin.spots):
        margin = _BESIDE_THE_SKIN * np.ptp(skin.spots, axis=0).max()
        is_near = (skeleton.joints > skin.spots.min(axis=0) - margin) & (
            skeleton.joints < skin.spots.max(axis=0) + margin
        )
        named = [bone for bone in named if skeleton.deforms[bone] or is_near[bone].all()]
    return min(
        named,
        key=lambda bone: (not skeleton.deforms[bone], len(skeleton.words[bone]), skeleton.depth(bone)),
        default=None,
    )


def front_by_shape(skeleton: Skeleton, skin: RestingSkin, head: int | None, up: Floats, usual: Floats) -> Floats | None:
    """The axis (3,) towards the head end of a long body, such as an animal's. An upright body has none.

    Unless the `head` is known, it is the higher and the thicker of the two ends. `usual` is the axis that the body
    would otherwise be taken to face along.
    """
    spots = skin.spots
    across: Floats = np.cross(up, usual)
    along: Floats = across if _asymmetry(spots, across) > _LOPSIDED * _asymmetry(spots, usual) else usual
    if np.ptp(spots @ along) < _LONG * np.ptp(spots @ up):
        return None
    if head is not None:
        return along if (skeleton.joints[head] - spots.mean(axis=0)) @ along > 0 else -along

    def merit(front: Floats) -> float:
        end = head_by_shape(skeleton, skin, up, front)
        if end is None:
            return 0.0
        on_it = np.isin(skin.bones, skeleton.branch(end))
        thickness = np.ptp(spots[on_it], axis=0).min() / np.ptp(spots @ along)
        height = _shares(spots @ up)[on_it].mean()
        return float(height + min(thickness / _THICK, 1)) + _USUAL_END * max(float(front @ usual), 0)

    return along if merit(along) >= merit(-along) else -along


def head_by_shape(skeleton: Skeleton, skin: RestingSkin, up: Floats, front: Floats) -> int | None:
    """The bone that moves the top of an upright body, or the front end of a long one. A vehicle has none."""
    spots = skin.spots
    size = np.ptp(spots, axis=0).max()
    sideways = spots @ np.cross(up, front)
    sideways = sideways - np.median(sideways)
    longness = np.clip(np.ptp(spots @ front) / (np.ptp(spots @ up) + TINY) - 0.5, 0, 2)
    merits = _shares(spots @ up) + longness * _shares(spots @ front)
    central = np.flatnonzero((abs(sideways) < _OFF_CENTRE * size) & (skin.bones != NO_BONE))
    if not len(central):
        return None
    tip = central[merits[central] >= np.quantile(merits[central], 1 - _TIP)]
    outermost = int(np.bincount(skin.bones[tip]).argmax())
    for bone in [outermost, *skeleton.ancestors[outermost]]:
        on_it = np.isin(skin.bones, skeleton.branch(bone))
        is_central = sideways[on_it].min() < 0 < sideways[on_it].max()
        if is_central and not _is_a_feature(skeleton, skin, bone):
            return bone if np.ptp(spots[on_it], axis=0).max() < _LARGEST * size else None
    return None


def _is_a_feature(skeleton: Skeleton, skin: RestingSkin, bone: int) -> bool:
    """Whether a bone moves only a small part of a head, such as a beak, a jaw or a hat."""
    share = np.isin(skin.bones, skeleton.branch(bone)).mean()
    parent = skeleton.parents[bone]
    if share < _SMALLEST or parent == NO_BONE:
        return bool(share < _SMALLEST)
    with_parent = skin.spots[np.isin(skin.bones, skeleton.branch(parent))]
    is_compact = np.ptp(with_parent, axis=0).max() < _COMPACT * np.ptp(skin.spots, axis=0).max()
    return bool(is_compact and share < _MINOR * (skin.bones == parent).mean())


def head_of_bare(skeleton: Skeleton, up: Floats) -> int | None:
    """For a skeleton with no skin and no names: its highest bone, if that ends a chain."""
    highest = int(np.where(skeleton.deforms, skeleton.joints @ up, -np.inf).argmax())
    return highest if skeleton.depth(highest) > 1 else None


def _shares(values: Floats) -> Floats:
    """The values, from 0 for the least to 1 for the most."""
    return (values - values.min()) / (np.ptp(values) + TINY)


def _asymmetry(spots: Floats, axis: Floats) -> float:
    """How far spots are from the nearest others, on average, once they are mirrored along an axis."""
    some = spots[:_COMPARED]
    offsets = some @ axis - (spots @ axis).mean()
    mirrored = some - 2 * np.outer(offsets, axis)
    return float(length(mirrored[:, None] - spots[: 4 * _COMPARED]).min(axis=1).mean())


class Skull(NamedTuple):
    """The point (3,) between the eyes, and the head's size, which is about its height from chin to crown.

    `heights` (2,) are the lowest and the highest along its up, with its hair and its hat.
    """

    eyes: Floats
    size: float
    heights: Floats


def skull_of(spots: Floats, axes: Floats, is_worn: Bools | None = None) -> Skull:
    """From spots (k, 3) on a head whose front, left and up are the rows of `axes` (3, 3). Some (k,) are on headwear."""
    heights = heights_of(spots, axes[2])
    if is_worn is not None and (~is_worn).mean() > _UNDER_A_HELMET:
        bare = spots[~is_worn]
        is_bulky = (np.ptp(spots @ axes.T, axis=0) > _CLOSE_FITTING * np.ptp(bare @ axes.T, axis=0)).any()
        spots = bare if is_bulky else spots
    own = _from_the_chin_up(spots @ axes.T)
    low, high = np.quantile(own, [_STRAYS / 4, 1 - _STRAYS / 4], axis=0)
    left, right = np.quantile(own[:, 1], [1 - _STRAYS, _STRAYS])
    depth = high[0] - low[0]
    width = left - right
    height = min(high[2] - low[2], _TALLEST * max(width, depth / _DEEPEST))
    level = low[2] + height / 2
    from_level = abs(own[:, 2] - level)
    band = own[from_level <= max(_EYE_BAND * height, from_level.min())]
    forward = min(np.quantile(band[:, 0], _FRONT_OF_FACE), low[0] + _DEEPEST * height)
    eyes = np.array([forward, (left + right) / 2, level]) @ axes
    return Skull(eyes, float(max(height, width, depth / _DEEPEST)), heights)


def heights_of(spots: Floats, up: Floats) -> Floats:
    """The lowest and the highest (2,) of some spots (k, 3)."""
    heights = spots @ up
    return np.array([heights.min(), heights.max()])


def _from_the_chin_up(own: Floats) -> Floats:
    """Spots (k, 3) as forward, left and up, without hair that hangs down the back or the sides."""
    back, front = own[:, 0].min(), own[:, 0].max()
    aside = abs(own[:, 1] - np.median(own[:, 1]))
    is_face = (own[:, 0] > front - _FACE * (front - back)) & (aside <= _FACE * aside.max())
    return own[own[:, 2] >= own[is_face, 2].min()] if is_face.any() else own


def eye_bones(skeleton: Skeleton, skull: Skull) -> Pair | None:
    """The left and right bone that are called eyes and are in the head. Many rigs have controls out in front too."""
    for pair in skeleton.pairs().values():
        middle = skeleton.joints[list(pair)].mean(axis=0)
        if is_eye(skeleton.words[pair[0]]) and length(middle - skull.eyes) < _ON_THE_HEAD * skull.size:
            return pair
    return None
