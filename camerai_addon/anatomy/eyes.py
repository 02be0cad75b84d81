"""Where the eyes are on a head at rest, and how large that head is."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length
from .names import is_eye
from .skeleton import Pair, Skeleton

_TALLEST = 1.45  # a skull's height over its width. What goes higher is a hat, hair or horns.
_DEEPEST = 1.2  # how far the eyes are from the back of the head at most, in its heights. What goes further is a snout.
_STRAYS = 0.02  # the share of the skin that may stick out on each side, as ears do
_FACE = 0.45  # the share of a head's depth, and of its width, that has the face and the chin
_EYE_BAND = 0.15  # of the head's height, above and below the eyes
_FRONT_OF_FACE = 0.9  # the quantile of that band that is as far forward as the eyes
_ON_THE_HEAD = 0.75  # head sizes from where the skin has the eyes, within which an eye bone is no control


class Skull(NamedTuple):
    """The point (3,) between the eyes, and the head's size, which is about its height from chin to crown."""

    eyes: Floats
    size: float


def skull_of(spots: Floats, axes: Floats) -> Skull:
    """From spots (k, 3) on a head whose front, left and up are the rows of `axes` (3, 3)."""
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
    return Skull(np.array([forward, (left + right) / 2, level]) @ axes, float(max(height, width, depth / _DEEPEST)))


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
