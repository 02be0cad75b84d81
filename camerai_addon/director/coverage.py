"""The coverage of a scene: every setup, and how good its picture is at each sample at which it may serve.

It depends on no pace, seed or note, so it is kept from one edit to the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, Ints, ranks_within
from ..support.progress import Work
from .blocking import Location
from .framing import framings_of
from .lenses import Lenses
from .pictures import Pictures, pictures_of
from .placing import Placed, Placer
from .setups import AnySetup, OwnCamera
from .weights import WEIGHTS

_POOR = 12.0  # a picture's cost from which it is of no use, unless there is no other
_BRIEFEST = 2  # samples in a row for which a setup must be of use
_KEPT = 10  # setups of one framing that stay in the running at each sample


@dataclass(frozen=True)
class Coverage:
    """Each of m rows has the index of a `setup` and of a `sample`, and the picture there."""

    setups: Sequence[AnySetup]
    setup: Ints
    sample: Ints
    pictures: Pictures

    @classmethod
    def joined(cls, parts: Sequence["Coverage"]) -> Self:
        firsts = np.cumsum([0, *(len(one.setups) for one in parts)])
        return cls(
            [setup for one in parts for setup in one.setups],
            np.concatenate([one.setup + first for one, first in zip(parts, firsts, strict=False)]),
            np.concatenate([one.sample for one in parts]),
            Pictures.joined([one.pictures for one in parts]),
        )

    @property
    def size(self) -> int:
        """Its bytes, roughly."""
        return sum(column.nbytes for column in self.pictures.columns)


def cover(location: Location, picture: Floats, reach: float) -> Work[Coverage]:
    """Places and rates the setups of every framing. `picture` is as for `Lenses`, and `reach` as for a `Placer`."""
    placer = Placer(location.set_rays, Lenses(picture), reach)
    framings = list(framings_of(location.blocking, is_upright=picture[1] > picture[0]))
    first_actor = next(framing for framing in framings if framing.size == "full")
    parts = [_rated(location, [placer.last_resort(first_actor)])]
    for done, framing in enumerate(framings):
        yield done / len(framings)
        if placed := list(placer.setups(framing)):
            parts.append(_worth_keeping(_rated(location, placed)))
    return Coverage.joined(parts)


def with_own_cameras(coverage: Coverage, location: Location, cameras: Sequence[OwnCamera]) -> Coverage:
    """The coverage, with some cameras that are in the scene as its last setups."""
    parts = [coverage]
    for camera in cameras:
        samples = np.unique(location.blocking.sample_at(camera.frames))
        chosen = np.zeros(len(samples), int)
        pictures = pictures_of([camera], chosen, samples, location)
        parts.append(Coverage([camera], chosen, samples, pictures))
    return Coverage.joined(parts)


def _rated(location: Location, placed: Sequence[Placed]) -> Coverage:
    setups = [one.setup for one in placed]
    chosen = np.repeat(np.arange(len(placed)), [len(one.samples) for one in placed])
    samples = np.concatenate([one.samples for one in placed])
    return Coverage(setups, chosen, samples, pictures_of(setups, chosen, samples, location))


def _worth_keeping(coverage: Coverage) -> Coverage:
    """Leaves out the rows at which a camera cannot be used, and the setups that are never among the best for long."""
    costs = coverage.pictures.costs
    is_good = (ranks_within(coverage.sample, costs) < _KEPT) & (costs < _POOR)
    times_good = np.bincount(coverage.setup, is_good)
    is_kept = times_good >= min(_BRIEFEST, times_good.max())
    rows = np.flatnonzero(is_kept[coverage.setup] & (costs < WEIGHTS.unusable))
    setups = [setup for setup, kept in zip(coverage.setups, is_kept, strict=True) if kept]
    numbers = is_kept.cumsum() - 1
    return Coverage(setups, numbers[coverage.setup[rows]], coverage.sample[rows], coverage.pictures[rows])
