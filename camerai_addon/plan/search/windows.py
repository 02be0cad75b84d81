"""A path cut into windows, each of which can try changes of its own at the same time as the others."""

from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Ints, dot, ranges
from ...goals.score import BREACH, Fault, Score, has
from .path import Path

_FEWEST_SAMPLES = 4


class Windows(NamedTuple):
    """`of` has each sample's window, and `phases` how far through that it is, from 0 to 1.

    `starts` and `counts` have each window's first sample and its length.
    """

    of: Ints
    phases: Floats
    starts: Ints
    counts: Ints

    @classmethod
    def over(cls, path: Path, seconds: float, rng: np.random.Generator) -> Self:
        width = max(round(seconds / path.dt), _FEWEST_SAMPLES)
        of, within = np.divmod(np.arange(len(path.values)) + rng.integers(width), width)
        counts = np.bincount(of)
        return cls(of, within / width, counts.cumsum() - counts, counts)

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def largest(self, values: Floats) -> Ints:
        """The sample in each window that has the largest of the values (n,)."""
        return np.lexsort([-values, self.of])[self.starts]

    def samples(self, tries: Ints) -> tuple[Ints, Ints, Ints]:
        """For the window of each try: all their samples, the try that each is of, and where each try's first one is."""
        counts = self.counts[tries]
        samples, try_of = ranges(self.starts[tries], counts)
        return samples, try_of, counts.cumsum() - counts

    def stiffness(self, path: Path, shifts: Floats) -> Floats:
        """What the motion in each window's part of shifts (n, k) would cost by itself."""
        odd = self.of[:, None] % 2
        apart = np.hstack([shifts * odd, shifts * (1 - odd)])  # so that neighbours do not mix
        return self.sums(dot(apart, path.strain(apart)))

    def keep_best(self, path: Path, tries: Ints, shifts: Floats, changes: Floats) -> None:
        """Gives each window its best try, if one lowers the path's cost and brings no collision or broken bound.

        `tries` (m,) are window numbers, `shifts` move their samples, and `changes` (m,) are to the cost of motion.
        Each stage of scoring is spent only on the tries that could still help.
        """
        samples, _, firsts = self.samples(tries)
        values = path.values[samples] + shifts
        starts = np.roll(values, 1, axis=0)
        starts[firsts] = np.where(samples[firsts, None] > 0, path.values[samples[firsts] - 1], values[firsts])
        of_places = path.costs.of_places(values, path.frames[samples])
        changes = changes + np.add.reduceat(of_places.cost, firsts) - self.sums(path.sample_costs)[tries]

        of_moves = Score(np.zeros(len(samples)), np.zeros(len(samples), int))
        counts = self.counts[tries]
        for stage in path.costs.stages_of_moves:
            hopeful = np.flatnonzero(changes < 0)
            if not len(hopeful):
                return
            rows, try_of = ranges(firsts[hopeful], counts[hopeful])
            score = stage(starts[rows], values[rows], path.frames[samples[rows]], path.step)
            of_moves[rows] += score
            changes[hopeful] += np.bincount(try_of, score.cost)

        faults_before = np.bitwise_or.reduceat(path.of_moves.faults, self.starts)[tries]
        new_faults = np.bitwise_or.reduceat(of_moves.faults, firsts) & ~faults_before
        changes[has(new_faults, Fault.COLLISION | BREACH)] = np.inf

        lowest = np.zeros(len(self.starts))
        np.minimum.at(lowest, tries, changes)
        has_won = ((changes == lowest[tries]) & (changes < 0)).repeat(counts)
        samples = samples[has_won]
        path.values[samples] = values[has_won]
        path.of_places[samples] = of_places[has_won]
        path.of_moves[samples] = of_moves[has_won]
