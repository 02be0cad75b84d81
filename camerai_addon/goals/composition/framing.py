"""The best aim from a given place, so that the solver and the planner need only search for places.

It works on how far every outline should shift across the picture, as an angle. Positions say where they would like
that to be, and then each subject, heaviest first, narrows the range if it is worth what the positions lose.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from .kinds import EDGE_MARGIN, PLACE_SCALE, peak, place_of
from .terms import Term

_ROOM = 1 - 1.2 * EDGE_MARGIN  # the share of the picture that subjects are kept within
_BERTH = 1 + 1.5 * EDGE_MARGIN  # and the share that unwanted ones are kept out of
_HEADROOM = 0.96
_HALF_TURN = np.pi / 2


class Glimpse(NamedTuple):
    """What a first aim shows from m places: the slopes of each outline (2, s, m), and the lens (2, m).

    `offsets` (3, s, m) lead from each subject to the eye.
    """

    low: Floats
    high: Floats
    half_size: Floats
    shift: Floats
    offsets: Floats

    def angle_of(self, place: Floats | float) -> Floats:
        """The angle (2, m) from the line of sight to a place in the picture, which runs from -1 to 1."""
        return np.arctan(self.shift + place * self.half_size)

    def fitting(self, subject: int) -> tuple[Floats, Floats]:
        """The least and most shift (2, m) that keep a subject clear of the picture's edges."""
        low, high = np.arctan(self.low[:, subject]), np.arctan(self.high[:, subject])
        return self.angle_of(-_ROOM) - low, self.angle_of(_ROOM) - high


def best_shift(glimpse: Glimpse, terms: Sequence[Term], frames: Ints, exposed: Bools) -> Floats:
    """The angles (2, m) by which the outlines should shift.

    `exposed` (s, m) says which subjects would be seen if they were in the picture.
    """
    wanted, firmness = _positioned(glimpse, terms, frames)
    scale = 2 * PLACE_SCALE * glimpse.half_size

    def loss(least: Floats, most: Floats) -> Floats:
        return (firmness * (1 - peak((_held(wanted, least, most) - wanted) / scale))).sum(axis=0)

    least = np.full_like(wanted, -_HALF_TURN)
    most = np.full_like(wanted, _HALF_TURN)
    for place, term in enumerate(term for term in terms if term.constraint.shows):
        low, high = glimpse.fitting(term.subject)
        low, high = np.maximum(least, low), np.minimum(most, high)
        fits = (low - high < 2 * (1 - _ROOM) * glimpse.half_size).all(axis=0) | (place == 0)
        low, high = np.minimum(low, (low + high) / 2), np.maximum(high, (low + high) / 2)
        if place == 0:  # where it cannot fit, the legs go and the head stays
            flush = glimpse.angle_of(_HEADROOM)[1] - np.arctan(glimpse.high[1, term.subject])
            low[1] = np.minimum(low[1], flush)
            high[1] = np.minimum(high[1], flush)
        if firmness.any() and term.weight / 2 < firmness.sum():
            fits &= loss(low, high) - loss(least, most) < term.weight / 2
        least = np.where(fits, low, least)
        most = np.where(fits, high, most)
    wanted = np.where(firmness > 0, wanted, (least + most) / 2)

    for term in terms:
        if term.constraint.kind == "visibility" and not term.constraint.visible:
            low, high = _dodging(glimpse, term.subject, _held(wanted, least, most), least, most)
            dodges = exposed[term.subject] & (low <= high).all(axis=0)
            dodges &= loss(low, high) - loss(least, most) < term.weight / 2
            least = np.where(dodges, low, least)
            most = np.where(dodges, high, most)
    return _held(wanted, least, most)


def _held(shifts: Floats, least: Floats, most: Floats) -> Floats:
    return np.minimum(np.maximum(shifts, least), most)


def _positioned(glimpse: Glimpse, terms: Sequence[Term], frames: Ints) -> tuple[Floats, Floats]:
    """The shift (2, m) that best meets the position terms, and their weight on each axis (2, 1)."""
    wanted = np.zeros_like(glimpse.low[:, 0])
    firmness = np.zeros((2, 1), np.float32)
    for axis, quantity in enumerate("xy"):
        if placed := [term for term in terms if quantity in term.values]:
            shifts = np.array([_onto(glimpse, axis, term, frames) for term in placed])
            weights = np.array([[term.weight] for term in placed], np.float32)
            wanted[axis] = shifts[0]
            firmness[axis] = weights.sum()
            if len(placed) == 1:
                continue
            for _ in range(2):  # from the heaviest, climb to the top of the sum's peak
                pulls = weights * peak((shifts - wanted[axis]) / (2 * PLACE_SCALE * glimpse.half_size[axis])) ** 3
                wanted[axis] = (pulls * shifts).sum(axis=0) / pulls.sum(axis=0)
    return wanted, firmness


def _onto(glimpse: Glimpse, axis: int, term: Term, frames: Ints) -> Floats:
    place = place_of(term, "xy"[axis], frames, glimpse.offsets)
    middle = (glimpse.low[axis, term.subject] + glimpse.high[axis, term.subject]) / 2
    return np.arctan(glimpse.shift[axis] + (2 * place - 1) * glimpse.half_size[axis]) - np.arctan(middle)


def _dodging(glimpse: Glimpse, subject: int, shift: Floats, least: Floats, most: Floats) -> tuple[Floats, Floats]:
    """The range of shifts, narrowed to pan a subject out by the nearer side. It is empty where that is no use."""
    out_low = glimpse.angle_of(-_BERTH) - np.arctan(glimpse.high[:, subject])
    out_high = glimpse.angle_of(_BERTH) - np.arctan(glimpse.low[:, subject])
    to_right = out_high[0] - shift[0] < shift[0] - out_low[0]
    low, high = least.copy(), most.copy()
    low[0] = np.where(to_right, np.maximum(low[0], out_high[0]), low[0])
    high[0] = np.where(to_right, high[0], np.minimum(high[0], out_low[0]))
    low[1, (shift[1] < out_low[1]) | (shift[1] > out_high[1])] = _HALF_TURN  # it is above or below the picture already
    return low, high
