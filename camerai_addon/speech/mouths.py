"""Who speaks when, from how each actor's mouth moves.

What moves a mouth is told from what moves the rest of a head by its place, and by hints in its name. Places are in face
space: forward, left and up from between the eyes, in head sizes. The chin is at -0.5.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Bools, Floats, length, transform
from ..geometry.pose import rigid_motions
from .names import words_of
from .speech import SpokenLine, spoken_runs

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

_LEAST_STROKE = 0.05  # of a wide-open mouth
_STILL = 0.001  # of a wide-open mouth in a frame; less is the rounding of a head that turns
_LEAST_SHARE = 0.1  # of the actor's own widest movement
_SLOWEST_STROKE = 0.5  # seconds; a yawn is slower
_FEWEST_STROKES = 3  # in a line of shapes that are not known to be those of speech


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
    unturned = transform(np.linalg.inv(rigid_motions(skull[0], skull))[:, None], lips)
    return unturned - unturned[0]


def lines_from_mouths(openings: Sequence[np.ndarray], fps: float, named: Sequence[np.ndarray] = ()) -> list[SpokenLine]:
    """Each actor's openings are (n,), or (n, k) for several shapes. A wide-open mouth is 1 away from a shut one.

    Speech is a run of quick strokes, in which some shape grows and shrinks. So a mouth that is held open is silent.
    `named` (k,) says which of each actor's shapes have a name such as "jaw". Any other may be a smile or a pout, so
    one opening of it is no speech.
    """
    lines = []
    for actor, own in enumerate(openings):
        lines += [
            SpokenLine(actor, run.start, run.stop) for run in _speaking(own, named[actor] if named else True, fps)
        ]
    return sorted(lines, key=lambda line: line.start)


def _speaking(openings: np.ndarray, named: np.ndarray | bool, fps: float) -> list[range]:
    if not openings.size:
        return []
    shapes = openings.reshape(len(openings), -1).T
    least = max(_LEAST_STROKE, _LEAST_SHARE * np.ptp(shapes, axis=1).max())
    strokes = np.array([_strokes(shape, least, fps) for shape in shapes])
    runs = spoken_runs(strokes.any(axis=0), fps)
    return [run for run in runs if _is_speech(strokes[:, run.start : run.stop], named)]


def _strokes(shape: np.ndarray, least: float, fps: float) -> np.ndarray:
    """(n,): 1 where the shape has just grown in a quick stroke of at least that size, -1 where it has shrunk, or 0."""
    steps = np.diff(shape)
    directions = np.where(abs(steps) > _STILL, np.sign(steps), 0)
    turning_points = [0, *(np.flatnonzero(np.diff(directions)) + 1), len(directions)]
    strokes = np.zeros(len(shape))
    for start, end in pairwise(turning_points):
        if abs(shape[end] - shape[start]) >= least and end - start <= _SLOWEST_STROKE * fps:
            strokes[start + 1 : end + 1] = directions[start]
    return strokes


def _is_speech(strokes: np.ndarray, named: np.ndarray | bool) -> bool:
    grows = strokes > 0
    shrinks = strokes < 0
    reverses = grows.any(axis=1) & shrinks.any(axis=1)
    if (reverses & named).any():
        return True
    # Shapes that move at once are one movement, as the two sides of a smile are.
    starts = (np.diff(strokes, axis=1, prepend=0) != 0) & (strokes != 0)
    return bool(reverses.any() and starts.any(axis=0).sum() >= _FEWEST_STROKES)
