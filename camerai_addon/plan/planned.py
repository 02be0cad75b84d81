"""What the planner hands on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.track import Track


@dataclass(frozen=True, kw_only=True)
class Planned:
    """A track, and what carries the camera along it.

    At each frame, `mounts` (n,) has a mount's name or is empty, `marks` (n, 2, 3) has the two points that draw it, and
    `shake` (n, 6) is the part of the pose that a shake added. `better_mounts` look for one that would do better.
    `rerouted` is the per cent of a free chase's planned frames that the search routed again.
    """

    track: Track
    mounts: np.ndarray
    marks: Floats
    shake: Floats
    rerouted: float | None = None
    carriers: tuple[str, ...] = ()
    better_mounts: Sequence[Callable[[], str | None]] = ()
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, track: Track) -> Self:
        """A track that nothing more is known of."""
        count = len(track.eyes)
        marks = np.full((count, 2, 3), np.nan)
        return cls(track=track, mounts=np.full(count, "", "U8"), marks=marks, shake=np.zeros((count, 6)))

    @property
    def mount_names(self) -> list[str]:
        return [name for name in dict.fromkeys(self.mounts.tolist()) if name]
