"""A path cut into windows, each of which can try changes of its own at the same time as the others."""

from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Ints, dot, ranges
from .path import Path


class Windows(NamedTuple):
    """Each sample's window and how far through it the sample is, from 0 to 1; each window's start and length."""

    of: Ints
    phases: Floats
    starts: Ints
    counts: Ints

    @classmethod
    def over(cls, path: Path, seconds: float, rng: np.random.Generator) -> Self:
        width = max(round(seconds / path.dt), 4)
        of, within = np.divmod(np.arange(len(path.eyes)) + rng.integers(width), width)
        counts = np.bincount(of)
        return cls(of, within / width, counts.cumsum() - counts, counts)

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def samples(self, chosen: Ints) -> tuple[Ints, Ints, Ints]:
        """For windows that may repeat: all their samples, which entry each belongs to, and where each entry starts."""
        counts = self.counts[chosen]
        return *ranges(self.starts[chosen], counts), counts.cumsum() - counts

    def stiffness(self, path: Path, shifts: Floats) -> Floats:
        """What the motion in each window's part of shifts (n, k) would cost by itself."""
        odd = self.of[:, None] % 2
        apart = np.hstack([shifts * odd, shifts * (1 - odd)])  # so that neighbours do not mix
        return self.sums(dot(apart, path.strain(apart)))

    def keep_best(self, path: Path, tries: Ints, shifts: Floats, changes: Floats) -> None:
        """Gives each window its best try, if any lowers the path's cost.

        `tries` (m,) are window numbers, `shifts` move their samples, and `changes` (m,) are to the cost of motion.
        Rays are cast only for the tries that could help if the rays found nothing at all.
        """
        samples, entry, firsts = self.samples(tries)
        eyes = path.eyes[samples] + shifts
        place_costs = path.costs.of_places(eyes, path.frames[samples])
        changes = changes + np.add.reduceat(place_costs, firsts) - self.sums(path.place_costs + path.ray_costs)[tries]
        hopeful = changes < 0
        if not hopeful.any():
            return

        tries, changes = tries[hopeful], changes[hopeful]
        eyes, place_costs = eyes[hopeful[entry]], place_costs[hopeful[entry]]
        samples, entry, firsts = self.samples(tries)
        starts = np.roll(eyes, 1, axis=0)
        starts[firsts] = np.where(samples[firsts, None] > 0, path.eyes[samples[firsts] - 1], eyes[firsts])
        ray_costs = path.costs.of_rays(starts, eyes, path.frames[samples], path.step)
        changes += np.add.reduceat(ray_costs, firsts)

        lowest = np.zeros(len(self.starts))
        np.minimum.at(lowest, tries, changes)
        won = ((changes == lowest[tries]) & (changes < 0))[entry]
        samples = samples[won]
        path.eyes[samples] = eyes[won]
        path.place_costs[samples], path.ray_costs[samples] = place_costs[won], ray_costs[won]
