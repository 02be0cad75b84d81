"""Chooses a prime lens, and the distance on it, for a framing."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints, length
from ..geometry.lens import Lens
from .framing import Framing

_PRIMES = np.array([12, 14, 16, 18, 21, 24, 28, 32, 35, 40, 50, 65, 75, 85, 100, 135, 200], float)  # millimetres
_FILLED = np.array([0.8, 0.84])  # the share of the picture that a group takes
_MOSTLY = 85  # per cent of its mark's samples in which a group fits the lens
_OFTEN = 25  # the same for a tight framing, which need serve only while its actors are close or in line
_LOOSEST = 1.75  # times its size's span, beyond which a close shot of two would cut them off at the shins


@dataclass(frozen=True)
class Lenses:
    """A set of primes for the scene's format. `picture` (2,) is the half size of a 1 mm lens."""

    picture: Floats

    @property
    def unit_span(self) -> float:
        """The span of a 1 mm lens at one metre."""
        return float(Lens(self.picture).spans_at(np.ones(())))

    def fitted(
        self, framing: Framing, frames: Ints, middles: Floats, way: Floats, distance: float, most: float
    ) -> tuple[Floats, float]:
        """An offset (3,) from the actors of about some distance and at `most` another, and the lens for it."""
        distance = min(distance, most)
        millimetres = self.lens_for(framing, frames, middles + way * distance, distance)
        if framing.is_single:  # a step forward or back gives its very size on that lens
            per_metre = self._millimetres_a_metre(framing)
            if millimetres / per_metre > most:
                millimetres = _longest_prime(most * per_metre)
            distance = min(millimetres / per_metre, most)
        return way * distance, millimetres

    def lens_for(self, framing: Framing, frames: Ints, eyes: Floats, distance: float) -> float:
        """The prime that gives a single its size, or the longest that holds all of a group."""
        for_size = distance * self._millimetres_a_metre(framing)
        if framing.is_single:
            return float(_PRIMES[abs(np.log(_PRIMES / (for_size + TINY))).argmin()])
        least, most = framing.angles(np.broadcast_to(eyes, (len(frames), 3)), frames, framing.points)
        needed = np.tan(np.minimum((most - least) / 2, 1.5)) / _FILLED
        share = _OFTEN if framing.is_tight else _MOSTLY
        return _longest_prime(min(for_size, 1 / np.percentile((needed / self.picture).max(axis=1), share)))

    def keeps_its_size(self, framing: Framing, offset: Floats, millimetres: float) -> bool:
        span = length(offset) * self.unit_span / millimetres
        return framing.is_whole or bool(span < _LOOSEST * framing.span)

    def _millimetres_a_metre(self, framing: Framing) -> float:
        """The focal length that gives a framing its size from 1 m. A whole body uses all of an upright picture."""
        return float(2 * self.picture[1] if framing.is_whole else self.unit_span) / framing.span


def _longest_prime(millimetres: float) -> float:
    return float(_PRIMES[max(np.searchsorted(_PRIMES, millimetres, side="right") - 1, 0)])
