"""Smooth changes that are tried on a path, and kept where they lower its true cost.

Filtering the path instead would put the camera back into the walls that the route avoided.
"""

from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import TINY, Floats, Ints, blurred, dot, ease, ranges, ranks_within
from ...geometry.pose import BEARING, from_orbits, orbits_of, whole_turns
from ...goals.goal import ANY_FAULT, BREACH, Fault, Score, has
from .path import Path

_FEWEST_SAMPLES = 4

_TRIES = 2  # bumps in a window that has no fault
_TRIES_AT_A_FAULT = 32  # for each of the mount's values
_KEPT_AT_A_FAULT = 8  # of those, which are tried on the whole window
_WORTH_TRYING = 0.01  # the least fall in cost to hope for
_WIDEST_SPREAD = 5.0  # metres
_LEAST_CURVATURE = 0.05
_BLUR = 1 / 12  # its width, as a share of the window


class Windows(NamedTuple):
    """A path cut into windows, each of which tries changes of its own at the same time as the others.

    `of` has each sample's window, and `phases` how far through that it is, from 0 to 1.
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


def bump(path: Path, seconds: float, rng: np.random.Generator, only_faults: Fault | None = None) -> None:
    """Tries bumps of this length all along the path, or only where it has one of some faults.

    The cost of motion is quadratic, so the best bump in open space is known, and the tries scatter round that.
    """
    fault_costs = np.where(has(path.faults, only_faults or ANY_FAULT), path.sample_costs, 0)
    if only_faults and not fault_costs.any():
        return
    windows = Windows.over(path, seconds, rng)
    shape = np.sin(np.pi * windows.phases) ** 3 * path.costs.fixed.freedom[path.frames] * path.freedom
    heights = shape[:, None]
    motion_slope = 2 * windows.sums(heights * path.strain(path.motion))
    stiffness = windows.stiffness(path, heights)
    firmness = stiffness + _LEAST_CURVATURE * windows.sums(shape**2) + TINY
    best = -motion_slope / (2 * firmness[:, None])

    # What a window could gain sets how many peaks it tries, and how widely they scatter.
    hope = -dot(motion_slope, best) / 2 + 0.3 * windows.sums(path.of_moves.cost * abs(shape))
    at_stake = windows.sums(np.where(abs(shape) > 0.3, fault_costs, 0))
    counts = np.where(at_stake > 0, _TRIES_AT_A_FAULT * path.values.shape[1], 0)
    if not only_faults:
        counts[(at_stake == 0) & (hope * path.dt > _WORTH_TRYING)] = _TRIES
    tries = np.arange(len(counts)).repeat(counts)
    if not len(tries):
        return
    spreads = np.minimum(np.sqrt((hope + at_stake) / firmness), _WIDEST_SPREAD)
    peaks = _scattered(best[tries], spreads[tries], rng)
    first_tries = (counts.cumsum() - counts)[counts > 0]
    peaks[first_tries] = best[counts > 0]
    peaks *= path.costs.mount.play
    changes = dot(motion_slope[tries], peaks) + stiffness[tries] * dot(peaks, peaks)

    # Of the many tries at a fault, only the few that do best at its worst sample are tried on the whole window.
    worst = windows.largest(fault_costs * abs(shape))[tries]
    shares = at_stake[tries] / np.maximum(fault_costs[worst], TINY)
    guesses = changes + shares * _gains_at(path, worst, shape, peaks)
    is_kept = (shares == 0) | ((guesses < 0) & (ranks_within(tries, guesses) < _KEPT_AT_A_FAULT))
    is_kept[first_tries] |= not only_faults
    if not is_kept.any():
        return
    samples, try_of, _ = windows.samples(tries[is_kept])
    windows.keep_best(path, tries[is_kept], heights[samples] * peaks[is_kept][try_of], changes[is_kept])


def _gains_at(path: Path, samples: Ints, shape: Floats, peaks: Floats) -> Floats:
    """How the cost of one sample each (m,) changes under bumps of a shape (n,) with some peaks (m, k)."""
    before = np.maximum(samples - 1, 0)
    starts = path.values[before] + shape[before, None] * peaks
    values = path.values[samples] + shape[samples, None] * peaks
    frames = path.frames[samples]
    score = path.costs.of_places(values, frames) + path.costs.of_moves(starts, values, frames, path.step)
    return score.cost - path.sample_costs[samples]


def blur(path: Path, seconds: float, rng: np.random.Generator) -> None:
    """Tries a blur in windows of this length, which takes out at once the ripples that bumps leave."""
    windows = Windows.over(path, seconds, rng)
    sigma = _BLUR * seconds / path.dt
    motion = path.motion
    ripples = motion - blurred(motion, sigma)
    ripples -= blurred(ripples, sigma)  # what is left after a second blur is the path's own bend
    _try_once(path, windows, -_plateau(windows, 4) * ripples)


def swing(path: Path, seconds: float, rng: np.random.Generator) -> None:
    """Tries swinging round the subject to the ideal track, which may lie far beyond the reach of a bump."""
    guidance = path.costs.goal.guidance
    windows = Windows.over(path, seconds, rng)
    centres = guidance.centres[path.frames]
    own = orbits_of(path.eyes - centres)
    swings = orbits_of(guidance.ideal[path.frames] - centres) - own
    bearings = np.unwrap(swings[:, BEARING])
    swings[:, BEARING] = bearings - whole_turns(windows.sums(bearings) / windows.counts)[windows.of]
    shares = _plateau(windows, 3)
    shares[(windows.of == 0) & (windows.phases < 0.5)] = 1  # nothing comes before the path, or after it
    shares[(windows.of == windows.of[-1]) & (windows.phases > 0.5)] = 1
    eyes = centres + from_orbits(own + shares * swings)
    _try_once(path, windows, path.costs.mount.nearest(eyes, path.frames) - path.values)


def _plateau(windows: Windows, steepness: float) -> Floats:
    """Shares (n, 1) that rise from 0 at each end of a window to 1, in one part in `steepness` of its length."""
    return ease(steepness * np.minimum(windows.phases, 1 - windows.phases))[:, None]


def _try_once(path: Path, windows: Windows, shifts: Floats) -> None:
    """Gives each window one try: its own part of the shifts (n, k)."""
    shifts = path.costs.fixed.spared(shifts * path.freedom[:, None], path.frames)
    changes = 2 * windows.sums(dot(shifts, path.strain(path.motion))) + windows.stiffness(path, shifts)
    windows.keep_best(path, np.arange(len(changes)), shifts, changes)


def _scattered(best: Floats, spreads: Floats, rng: np.random.Generator) -> Floats:
    """Peaks (m, k) that go a part of the way to the best ones, and then astray by a tenth to a half of a spread."""
    sizes = spreads * np.exp(rng.uniform(-2.3, -0.5, len(best)))
    return best * rng.uniform(0.1, 0.8, (len(best), 1)) + rng.normal(size=best.shape) * sizes[:, None]
