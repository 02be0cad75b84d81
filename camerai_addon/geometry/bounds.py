"""Where a camera may go, and how fast. Unlike obstacles, bounds hide nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import TINY, Bools, Floats, length, resample
from .obstacles import Obstacle
from .rays.caster import RayCaster, Time
from .rays.walls import enclosed

KEPT_FROM_VOLUMES = 0.05  # metres, so that the moments between two frames are in bounds too
_ANY_DISTANCE = 1e4
_PUSHES = 4  # enough for the corner of a box, and one more volume


@dataclass(frozen=True)
class Bounds:
    """Closed volumes, the lowest and highest Z, and the longest move from one frame to the next."""

    keep_out: Sequence[Obstacle] = ()
    stay_inside: Sequence[Obstacle] = ()
    lowest: float = -np.inf
    highest: float = np.inf
    stride: float = np.inf

    def __bool__(self) -> bool:
        return self != Bounds()


class Fence:
    """Measures eyes (..., 3) against bounds, and moves them in. Times are seconds, and broadcast against (...)."""

    def __init__(self, bounds: Bounds, rays: RayCaster) -> None:
        """The volumes get the same kind of tree as the caster has."""
        self.is_set = bool(bounds)
        self.bounds = bounds
        sides = [*((one, 1) for one in bounds.keep_out), *((one, -1) for one in bounds.stay_inside)]
        self._volumes = [(one.name, RayCaster([one], rays.build, rays.fps), one.sweep, side) for one, side in sides]

    def depth(self, eyes: Floats, times: Time) -> Floats:
        """How far each eye is on the wrong side of a volume's surface. It is negative on the right side."""
        return np.max([np.full(eyes.shape[:-1], -np.inf), *(depth for _, depth, _ in self._depths(eyes, times))], 0)

    def excess(self, eyes: Floats) -> Floats:
        """How far each eye is too high or too low. It is negative for one that is neither."""
        return np.maximum(eyes[..., 2] - self.bounds.highest, self.bounds.lowest - eyes[..., 2])

    def crossed(self, starts: Floats, ends: Floats, times: Time) -> Bools:
        through = (rays.blocked(starts, ends, times) for _, rays, _, _ in self._volumes)
        return np.any([np.zeros(ends.shape[:-1], bool), *through], axis=0)

    def broken(self, eyes: Floats, times: Time, slack: float) -> dict[str, Bools]:
        """For each bound, in words, the eyes that are more than `slack` beyond it."""
        volumes = {f"the bounds of {name}": depth > slack for name, depth, _ in self._depths(eyes, times)}
        return volumes | {"the height limits": self.excess(eyes) > max(slack, 0)}

    def levelled(self, eyes: Floats, margin: float = 0.0) -> Floats:
        """The eyes moved between the height limits, and a margin from each as far as there is room."""
        lowest, highest = self.bounds.lowest, self.bounds.highest
        margin = min(margin, (highest - lowest) / 2)
        return np.clip(eyes, [-np.inf, -np.inf, lowest + margin], [np.inf, np.inf, highest - margin])

    def pushed_in(self, eyes: Floats, times: Time, margin: float = KEPT_FROM_VOLUMES) -> Floats:
        """Each eye at the nearest place that is in bounds by a margin."""
        eyes = self.levelled(eyes)
        for _ in range(_PUSHES):
            for volume in self._volumes:
                _, depth, back = _against(volume, eyes, times)
                eyes = self.levelled(eyes + back * np.maximum(depth + margin, 0)[..., None])
        return eyes

    def slowed(self, eyes: Floats) -> Floats:
        """A track (n, 3) that follows the same line, and falls behind wherever it was too fast."""
        steps = length(np.diff(eyes, axis=0))
        if steps.max(initial=0) <= self.bounds.stride:
            return eyes
        along = np.append(0, (steps + TINY).cumsum())
        allowed = self.bounds.stride * np.arange(len(eyes))
        return resample(eyes, along, np.minimum.accumulate(along - allowed) + allowed)

    def _depths(self, eyes: Floats, times: Time) -> Iterator[tuple[str, Floats, Floats]]:
        return (_against(volume, eyes, times) for volume in self._volumes)


def _against(volume: tuple[str, RayCaster, Floats, int], eyes: Floats, times: Time) -> tuple[str, Floats, Floats]:
    """A volume's name, each eye's depth on its wrong side, and the direction in which that falls."""
    name, rays, extent, side = volume
    gaps = rays.clearance(eyes, _ANY_DISTANCE, times)
    signs = np.where(enclosed(rays, eyes, extent, times), side, -side)
    return name, signs * gaps.distance, -signs[..., None] * gaps.away
