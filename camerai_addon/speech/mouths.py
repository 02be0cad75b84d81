"""Who speaks when, from how each actor's mouth moves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .runs import spoken_runs
from .speech import Line

_LEAST_STROKE = 0.05  # of a wide-open mouth
_LEAST_SHARE = 0.1  # of the actor's own widest movement
_SLOWEST_STROKE = 0.5  # seconds; a yawn is slower


def lines_from_mouths(openings: Sequence[np.ndarray], fps: float) -> list[Line]:
    """Each actor's openings are (n,), or (n, k) for several shapes. A wide-open mouth is 1 away from a shut one.

    Speech is a run of quick strokes, in which some shape both comes and goes. So a mouth that is held open is silent.
    """
    lines = [Line(actor, run.start, run.stop) for actor, own in enumerate(openings) for run in _speaking(own, fps)]
    return sorted(lines, key=lambda line: line.start)


def _speaking(openings: np.ndarray, fps: float) -> list[range]:
    if not openings.size:
        return []
    shapes = openings.reshape(len(openings), -1).T
    least = max(_LEAST_STROKE, _LEAST_SHARE * np.ptp(shapes, axis=1).max())
    strokes = np.array([_strokes(shape, least, fps) for shape in shapes])
    runs = spoken_runs(strokes.any(axis=0), fps)
    return [run for run in runs if _reverses(strokes[:, run.start : run.stop])]


def _strokes(shape: np.ndarray, least: float, fps: float) -> np.ndarray:
    """(n,): 1 where the shape has just grown in a quick stroke of at least that size, -1 where it has shrunk, or 0."""
    directions = np.sign(np.diff(shape))
    turning_points = [0, *(np.flatnonzero(np.diff(directions)) + 1), len(directions)]
    strokes = np.zeros(len(shape))
    for start, end in pairwise(turning_points):
        if abs(shape[end] - shape[start]) >= least and end - start <= _SLOWEST_STROKE * fps:
            strokes[start + 1 : end + 1] = directions[start]
    return strokes


def _reverses(strokes: np.ndarray) -> bool:
    grows = (strokes > 0).any(axis=1)
    shrinks = (strokes < 0).any(axis=1)
    return bool((grows & shrinks).any())
