"""Which bone of a rig is its head: by its name, or else by the shape of the skin."""

import numpy as np

from ..geometry.arrays import TINY, Floats, length
from .names import is_head, side_of
from .skeleton import NO_BONE, RestingSkin, Skeleton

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
