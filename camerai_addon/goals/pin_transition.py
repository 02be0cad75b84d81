"""How a wish gives way round the fixed frames, so that the camera glides through a pin and does not dash there."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ..geometry.arrays import Floats, Ints, blurred, dot, ease, length, widened
from ..geometry.pose import from_orbits, orbits_of, wrap
from ..geometry.rays.caster import RayCaster
from ..scene.stretch import Stretch
from ..visibility import visibility
from .fixed_frames import ANGLES, EYES, Fixed
from .goal import RESTING_SPEED, SWAY, Wish

_PULL, _FINAL_PULL = 14.0, 150.0  # the cost of being a radius from the track: all along it, and close to a fixed frame
_SHORT_CUT = 6.0  # times more for straying towards the subject, which makes a pan whirl
_BRISKNESS = 2.0  # m/s²: the most that the trip to a pin should need
_PEAK = 5.8  # the greatest second derivative of `ease`
_LEADS = (2.0, 6.0)  # seconds that the trip takes, at least and at most
_HANDOVER = 0.05  # the share of the trip by which the wish has given way
_YIELDING = 0.8  # how far it gives way; the rest keeps the subject in the picture
_DELIBERATE = 60.0  # a pin that still costs more than this is meant to be so near or so far


class _Trip(NamedTuple):
    """The first and last frame of a fixed run, and the seconds that the way to it or from it takes."""

    first: int
    last: int
    lead: float


@dataclass(frozen=True)
class Lure:
    """`track` (n, 3) goes round the `centres` and through the fixed frames. `pull` (n,) draws to it, and `heed` (n,)
    is what is left of the wish.

    `clock` (n,) is in seconds, and stops while nothing moves, so that a pin holds for as long as its subject rests.
    `leads` has the time that the trip takes on that clock, for each fixed run.
    """

    fixed: Fixed
    clock: Floats
    leads: Floats
    centres: Floats
    track: Floats
    pull: Floats
    heed: Floats

    @classmethod
    def over(cls, wish: Wish, stretch: Stretch, fixed: Fixed, rays: RayCaster) -> Self:
        """Changes the wish, which is one for this stretch alone."""
        starts, own = [start for start, _ in fixed.runs], orbits_of(wish.guides[-1] - wish.centres)
        own[:, 0], given = np.unwrap(own[:, 0]), orbits_of(fixed.poses[:, EYES] - wish.centres)
        turns, reach = wrap(given[starts, :2] - own[starts, :2]), given[starts, 2] - own[starts, 2]
        trips = np.hypot(length(turns) * (own[starts, 2] + reach / 2), reach)
        leads = np.sqrt(_PEAK * trips * np.isin(starts, fixed.pins) / _BRISKNESS).clip(*_LEADS)
        clock = (np.maximum(length(wish.velocities), wish.stir) > RESTING_SPEED).cumsum() / stretch.fps
        orbits = _blended(own, given, fixed, clock, leads)
        track = wish.centres + from_orbits(orbits)

        pins = fixed.pins
        given_way = _around(pins, fixed, clock, leads)
        wish.emphasis = wish.emphasis * (1 - _YIELDING * given_way)
        wish.strides = wish.strides * (1 + given_way)
        wish.stir = np.maximum(wish.stir, widened(length(np.gradient(orbits - own, axis=0)) > 1e-5, 1) * given_way)
        wish.guides, wish.ideal = np.stack([*wish.guides[:-1], track]), track if len(pins) else wish.ideal

        eyes, watched = fixed.poses[pins, EYES], wish.watched[pins]
        hidden = visibility.hidden(
            rays, eyes[:, None], watched.landmarks, stretch.times[pins, None], watched.number[:, None]
        )
        wish.watchfulness = wish.watchfulness * (1 - _around(pins[hidden[:, -2:].any(axis=1)], fixed, clock, leads))
        heed = 1 - _around(pins[wish(eyes, pins) > _DELIBERATE], fixed, clock, leads)
        pull = (_PULL * given_way + _FINAL_PULL * (1 - abs(fixed.freedom))) / (length(track - wish.centres) + 0.5) ** 2
        return cls(fixed, clock, leads, wish.centres, track, pull, heed)

    def __call__(self, wished: Floats, eyes: Floats, frames: Ints | int) -> Floats:
        """The cost of eyes (..., 3), given what the wish makes of them."""
        aside = eyes - self.track[frames]
        nearer = np.maximum(length(self.track[frames] - self.centres[frames]) - length(eyes - self.centres[frames]), 0)
        return self.heed[frames] * wished + self.pull[frames] * (dot(aside, aside) + _SHORT_CUT * nearer**2)

    def turned(self, angles: Floats) -> Floats:
        """Angles (n, 3) that take up each fixed frame's framing on the way to it, and are exact there."""
        misses = wrap(self.fixed.poses[:, ANGLES] - angles)
        turns = np.unwrap(_blended(0 * angles, misses, self.fixed, self.clock, self.leads), axis=0)
        angles = angles + blurred(turns, SWAY * self.fixed.fps)
        laps = np.nan_to_num(2 * np.pi * np.rint((self.fixed.poses[:, ANGLES] - angles) / (2 * np.pi)))
        return self.fixed.met(angles + laps, ANGLES) - laps


def _around(pins: Ints, fixed: Fixed, clock: Floats, leads: Floats) -> Floats:
    """From 0 to 1 (n,): whether the camera is on its way to or from one of these pins."""
    chosen, shares = np.zeros((len(clock), 1)), np.zeros((len(clock), 1))
    chosen[pins] = 1
    return ease(_blended(shares, chosen, fixed, clock, leads)[:, 0] / _HANDOVER)


def _blended(own: Floats, given: Floats, fixed: Fixed, clock: Floats, leads: Floats) -> Floats:
    """Values (n, k) that ease from their own to those given at the fixed frames and back.

    The first column is an angle, which goes the short way round.
    """
    values = np.where(fixed.at[:, None], given, own)

    def laps(angle: float) -> Floats:
        return np.eye(own.shape[1])[0] * (angle - wrap(np.array(angle)))

    trips = [_Trip(start, stop - 1, lead) for (start, stop), lead in zip(fixed.runs, leads, strict=True)]
    for before, after in pairwise([None, *trips, None]):
        gap = np.arange(before.last + 1 if before else 0, after.first if after else len(own))
        if before and after and clock[after.first] - clock[before.last] < before.lead + after.lead:  # so go straight on
            change = given[after.first] - given[before.last]
            progress = (gap - before.last) / (after.first - before.last)
            values[gap] = given[before.last] + ease(progress)[:, None] * (change - laps(change[0]))
            continue
        for frame, lead in filter(None, [before and (before.last, before.lead), after and (after.first, after.lead)]):
            share = ease(1 - abs(clock[gap] - clock[frame]) / lead)
            values[gap] += share[:, None] * (given[frame] - laps(given[frame, 0] - own[frame, 0]) - own[gap])
    return values
