"""Tells what moves a mouth from what moves the rest of a head, by its place and by hints in its name.

Places are in face space: forward, left and up from between the eyes, in head sizes. The chin is at -0.5.
"""

import re
from enum import Enum, auto

import numpy as np

from ..geometry.arrays import Bools, Floats, length
from .names import words_of

WIDE_OPEN = 0.15  # head sizes that a chin drops

_HEAD = np.array([[-1.1, -0.7, -0.9], [2.0, 0.7, 0.8]])  # its lowest and highest corner, with room for a snout
_BELOW_THE_EYES = -0.14  # halfway to the mouth, since a hat or a tall head shifts where the eyes seem to be
_LIPS = -0.3  # a cartoon's eyes may be lower than usual, but not as low as this
_FRONT = -0.6  # behind this, what hangs from a head is hair
_MIDDLE = 0.3  # further to the side, it is an ear or hangs from one
_SLIGHT = 0.004  # head sizes; a shape that moves nothing further does not show
_OF_A_SMILE = 0.3  # the share of its motion that goes up, and the share that goes outwards

# These are matched against a name's words, in lower case and with a space between them.
_JAW = re.compile(r"\b((lower)?jaw(bone)?|mandible)\b")
_MOUTH = re.compile(r"\b(jaw|mouth|mth\b|lips?\b|viseme|phoneme|talk|speak|vrc v\b)")
_SOUND = re.compile(r"(v )?([aeiou]{1,2}|[aeiou]h|ch|etc|fv|mbp|th|wq|[あいうえお])")
_EXPRESSION = re.compile(r"smile|frown|dimple|sneer|grin|sad|happy|angry|joy|sorrow|笑|にやり")
_OTHER_PART = re.compile(
    r"\b(blink|wink|eye|(eye)?(brow|lid)|nose|nostril|cheek|ear|hair|beard|whisker|breathe?)s?\b|まばたき"
)


class Hint(Enum):
    """What a name says that a shape or a bone moves."""

    NONE = auto()
    MOUTH = auto()
    EXPRESSION = auto()
    OTHER_PART = auto()


def hint_in(name: str) -> Hint:
    words = " ".join(words_of(name))
    if _EXPRESSION.search(words):
        return Hint.EXPRESSION
    if _MOUTH.search(words) or _SOUND.fullmatch(words):
        return Hint.MOUTH
    return Hint.OTHER_PART if _OTHER_PART.search(words) else Hint.NONE


def is_called_a_jaw(name: str) -> bool:
    return bool(_JAW.search(" ".join(words_of(name))))


def in_head(places: Floats) -> Bools:
    return ((places > _HEAD[0]) & (places < _HEAD[1])).all(axis=-1)


def in_lower_face(places: Floats) -> Bools:
    return in_head(places) & (places[..., 2] < _BELOW_THE_EYES)


def is_like_a_jaw(joint: Floats, carried: Floats) -> bool:
    """Whether a bone or an object is a jaw or a lip, by its joint (3,) and the middle (3,) of what it carries."""
    is_central = min(abs(joint[1]), abs(carried[1])) < _MIDDLE
    return bool(in_lower_face(carried) and carried[0] > _FRONT and is_central)


def shapes_the_mouth(places: Floats, shifts: Floats, hint: Hint) -> bool:
    """Whether a shape key may be one of speech. It moves the points at `places` (v, 3) by `shifts` (v, 3)."""
    distances = length(shifts)
    if distances.max(initial=0) < _SLIGHT:
        return hint == Hint.MOUTH  # it may drive something else
    weights = distances**2 / (distances**2).sum()
    middle = weights @ places
    if hint == Hint.MOUTH:
        return not (in_head(middle) and middle[2] > 0)  # elsewhere, it may be the head that was misjudged
    if not in_lower_face(middle) or (hint == Hint.OTHER_PART and middle[2] > _LIPS):
        return False
    usual = weights @ distances
    upward = weights @ shifts[:, 2] / usual
    outward = weights @ (shifts[:, 1] * np.sign(places[:, 1])) / usual
    if hint != Hint.NONE:  # it is called something else, so it must open the mouth
        return bool(upward < -_OF_A_SMILE and outward < _OF_A_SMILE)
    return bool(min(upward, outward) < _OF_A_SMILE)


def shifts_from_skull(skull: Floats, lips: Floats) -> Floats:
    """How far (n, k, 3) points (n, k, 3) have moved since the first frame, apart from the rigid `skull` (n, s, 3)."""
    centres = skull.mean(axis=1, keepdims=True)
    spread = skull - centres
    left, _, right = np.linalg.svd(spread.swapaxes(1, 2) @ spread[0])  # Kabsch's best rotation
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    unturned = (lips - centres) @ left @ right
    return unturned - unturned[0]
