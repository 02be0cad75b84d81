"""The coverage of a scene: every setup, and its rating at each sample at which it may serve.

It depends on no pace, seed or note, so it is kept from one edit to the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints, ranks_within
from ...shot.directing_style import DirectingStyle
from ...support.progress import Work
from ..story.blocking import Location
from ..weights import WEIGHTS
from .placing import SetupSamples, on_the_path, setups_for
from .rating import Ratings, rate_own_camera, rate_setups
from .setups import AnySetup, Framing, OwnCamera, framings_of

_KEPT = 10  # setups of one framing that stay in the running at each sample


@dataclass(frozen=True)
class Coverage:
    """Each of m rows has the index of a `setup` and of a `sample`, and the rating there.

    The first setup is the last resort, which has a row at every sample.
    """

    framings: Sequence[Framing]
    setups: Sequence[AnySetup]
    setup: Ints
    sample: Ints
    ratings: Ratings

    @classmethod
    def joined(cls, parts: Sequence["Coverage"]) -> Self:
        """Parts may have a setup in common, but not at the same sample."""
        numbers = {
            setup: number for number, setup in enumerate(dict.fromkeys(one for part in parts for one in part.setups))
        }
        return cls(
            parts[0].framings,
            list(numbers),
            np.concatenate([np.array([numbers[one] for one in part.setups], int)[part.setup] for part in parts]),
            np.concatenate([part.sample for part in parts]),
            Ratings.joined([part.ratings for part in parts]),
        )

    @property
    def size(self) -> int:
        """Its bytes, roughly."""
        return sum(column.nbytes for column in self.ratings.columns)


def cover(location: Location, style: DirectingStyle, picture: Floats) -> Work[Coverage]:
    """Places and rates the setups of every framing. `picture` is as for a `Framing`."""
    always = np.ones(len(location.blocking.samples), bool)
    following = Framing(location, style.shots["full"], (0,), always, picture)
    parts = [_rated([on_the_path(following, -1, np.flatnonzero(always))])]  # where an actor has been, there is room
    framings = list(framings_of(location, style, picture))
    for done, framing in enumerate(framings):
        yield done / len(framings)
        if placed := list(setups_for(framing)):
            parts.append(_worth_keeping(_rated(placed)))
        framing.drop_objectives()
    return replace(Coverage.joined(parts), framings=[*framings, following])


def extended(coverage: Coverage, location: Location, wanted: dict[AnySetup, Ints]) -> Coverage:
    """The coverage with a row for each of some setups at each of its frames, whether or not it has the setup yet."""
    parts = [coverage]
    for setup, frames in wanted.items():
        known = coverage.sample[coverage.setup == coverage.setups.index(setup)] if setup in coverage.setups else []
        samples = np.setdiff1d(location.blocking.sample_at(frames), known)
        if isinstance(setup, OwnCamera):
            parts.append(Coverage([], [setup], 0 * samples, samples, rate_own_camera(location, setup, samples)))
        elif len(samples):
            parts.append(_rated([SetupSamples(setup, samples)]))
    return Coverage.joined(parts)


def _rated(placed: Sequence[SetupSamples]) -> Coverage:
    setups = [one.setup for one in placed]
    chosen = np.repeat(np.arange(len(placed)), [len(one.samples) for one in placed])
    samples = np.concatenate([one.samples for one in placed])
    return Coverage([], setups, chosen, samples, rate_setups(setups, chosen, samples))


def _worth_keeping(coverage: Coverage) -> Coverage:
    """Leaves out the rows at which a camera cannot be used, and the setups that are never among the best for long."""
    costs = coverage.ratings.costs
    times_good = np.bincount(coverage.setup, ranks_within(coverage.sample, costs) < _KEPT)
    is_kept = times_good >= min(2, times_good.max())
    rows = np.flatnonzero(is_kept[coverage.setup] & (costs < WEIGHTS.unusable))
    setups = [setup for setup, kept in zip(coverage.setups, is_kept, strict=True) if kept]
    numbers = is_kept.cumsum() - 1
    return Coverage([], setups, numbers[coverage.setup[rows]], coverage.sample[rows], coverage.ratings[rows])
