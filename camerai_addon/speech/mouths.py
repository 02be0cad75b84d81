"""Who speaks when, from how each actor's mouth moves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .speech import Line, spoken_runs

_LEAST_STROKE = 0.05  # of a wide-open mouth
_STILL = 0.001  # of a wide-open mouth in a frame; less is the rounding of a head that turns
_LEAST_SHARE = 0.1  # of the actor's own widest movement
_SLOWEST_STROKE = 0.5  # seconds; a yawn is slower
_FEWEST_STROKES = 3  # in a line of shapes that are not known to be those of speech


def lines_from_mouths(openings: Sequence[np.ndarray], fps: float, named: Sequence[np.ndarray] = ()) -> list[Line]:
    """Each actor's openings are (n,), or (n, k) for several shapes. A wide-open mouth is 1 away from a shut one.

    Speech is a run of quick strokes, in which some shape grows and shrinks. So a mouth that is held open is silent.
    `named` (k,) says which of each actor's shapes have a name such as "jaw". Any other may be a smile or a pout, so
    one opening of it is no speech.
    """
    lines = []
    for actor, own in enumerate(openings):
        lines += [Line(actor, run.start, run.stop) for run in _speaking(own, named[actor] if named else True, fps)]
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
