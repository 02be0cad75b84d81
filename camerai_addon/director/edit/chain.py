"""Chooses the cheapest chain of shots, by semi-Markov dynamic programming (Galvane et al. 2015)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints


class Step(NamedTuple):
    """The k options of one step, after the b of the step before. What cannot be done costs infinity.

    `costs` (k,) are for showing each, and `cuts` (b, k) for starting a shot with it. The first step has one row of
    those. A shot may instead go on from the option that is `before` (k,) it, unless that is -1. `lengths` (k, l) are
    for a shot that ends here and has lasted from 1 to l steps.
    """

    costs: Floats
    cuts: Floats
    before: Ints
    lengths: Floats


def cheapest_chain(steps: Iterable[Step]) -> list[list[int]]:
    """The shots in order, each as its option at each of its steps."""
    # For each option of a step, and each number of steps that its shot has lasted: the least cost so far.
    running = np.empty((0, 0))
    ended = np.zeros(1)
    trail = []
    for step in steps:
        by_cut = ended[:, None] + step.cuts
        going_on = np.full(step.lengths.shape, np.inf)
        going_on[:, 0] = by_cut.min(axis=0)
        stays = step.before >= 0
        if stays.any():
            going_on[stays, 1:] = running[step.before[stays], :-1]
        running = going_on + step.costs[:, None]
        finished = running + step.lengths
        ended = finished.min(axis=1)
        trail.append((step.before, by_cut.argmin(axis=0), finished.argmin(axis=1) + 1))

    shots = []
    option = int(ended.argmin())
    while trail:
        _, _, lasted = trail[-1]
        shot = []
        for left in reversed(range(lasted[option])):
            before, cut_from, _ = trail.pop()
            shot.append(option)
            option = int(before[option] if left else cut_from[option])
        shots.append(shot[::-1])
    return shots[::-1]
