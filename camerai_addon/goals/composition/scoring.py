"""The weighted sum of one phase's terms, for any cameras."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.lens import Lens
from ...geometry.pose import axes_of
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Excerpt
from ...visibility import visibility
from .framing import Glimpse, best_shift
from .phases import Phase, Term
from .picture import Picture, aims_placing, outlines
from .satisfaction import Moment, verdict_on

GUARDED = 80.0  # how many times more it counts to see, or not see, a subject whose visibility comes first


class Scoring:
    """Eyes are (m, 3), and frames (m,) index the excerpt. The heaviest weight on composition is scaled to 1."""

    def __init__(self, excerpt: Excerpt, lens: Lens, phase: Phase) -> None:
        self.phase, self.terms, self._times = phase, _weighed(phase.terms), excerpt.times
        self.lead = self.terms[phase.terms.index(phase.lead)]
        self.watched = [term for term in self.terms if term.constraint.kind == "visibility"]
        subjects = [subject[phase.start : phase.stop] for subject in phase.subjects]
        self._boxes = _by_frame([subject.box for subject in subjects], (3, 0, 2, 1))
        self._centres = _by_frame([subject.centres for subject in subjects], (2, 0, 1))
        self._headings = _by_frame([subject.heading for subject in subjects], (0, 1))
        self._lens = _by_frame([lens.half_size, lens.shift], (0, 2, 1))
        self._points = np.array([subject.landmarks for subject in subjects], np.float32)
        self._numbers = np.array([subject.number[0] for subject in subjects])
        self._placed = next((term for term in self.terms if term.constraint.kind == "position"), self.lead)
        # The best that rays could find: all that should be seen is clear, and nothing else is.
        self._at_best = np.zeros((len(subjects), 1), np.float32)
        self._at_best[[term.subject for term in self.watched if term.constraint.visible]] = 1

    def shortfall(self, eyes: Floats, frames: Ints, clear: Floats | None = None) -> Floats:
        """What the weighted sum lacks (m,), with the best aim. Without `clear`, rays are taken to find no fault."""
        clear = self._at_best if clear is None else clear
        picture = self.framed(eyes, frames, clear > 0)[1]
        moment = self.moment(picture, frames, clear, caution=1)
        lacking = (term.weight * (1 - verdict_on(term, moment).satisfaction) for term in self.terms)
        return sum(lacking, np.zeros(len(eyes), np.float32))

    def hindrance(self, rays: RayCaster, eyes: Floats, frames: Ints, terms: Sequence[Term]) -> Floats:
        """What rays to the subjects of some terms add to the shortfall (m,)."""
        clear, added = self.clear(rays, eyes, frames, terms), np.zeros(len(eyes))
        if (faulty := (clear != self._at_best).any(axis=0)).any():
            twice = np.tile(np.flatnonzero(faulty), 2)  # one batch for both, as it is and at best, takes half the time
            both = np.hstack([clear[:, faulty], self._at_best.repeat(faulty.sum(), axis=1)])
            added[faulty] = np.subtract(*self.shortfall(eyes[twice], frames[twice], both).reshape(2, -1))
        if not self.lead.asked and self.lead in terms:  # it may be cropped, but nobody wants a picture of a wall
            added += GUARDED * (1 - clear[self.lead.subject])
        return np.maximum(added, 0)

    def clear(self, rays: RayCaster, eyes: Floats, frames: Ints, terms: Sequence[Term]) -> Floats:
        """The share (s, m) of each subject's landmarks that nothing hides. Only those of `terms` are tried."""
        clear, tried = self._at_best.repeat(len(eyes), axis=1), sorted({term.subject for term in terms})
        if tried:
            points = self._points[np.array(tried)[:, None], frames - self.phase.start]
            hidden = visibility.hidden(
                rays, eyes[:, None], points, self._times[frames, None], self._numbers[tried, None, None]
            )
            clear[tried] = 1 - hidden.mean(axis=2)
        return clear

    def framed(self, eyes: Floats, frames: Ints, exposed: Bools | None = None) -> tuple[Floats, Picture]:
        """The best aims (2, m), and their pictures. `exposed` is as in `best_shift`."""
        corners, offsets, (half_size, shift) = self._around(eyes, frames)
        progress, sights, values = self.phase.progress[frames], -offsets[:, self._placed.subject], self._placed
        spots = shift.copy()
        for axis, quantity in enumerate("xy"):
            if quantity in values.constraint.values:
                spots[axis] += (2 * values.value(quantity, progress) - 1) * half_size[axis]
        low, high, behind = outlines(corners, _axes(aims_placing(sights, spots)))
        exposed = self._at_best > 0 if exposed is None else exposed
        turn = np.tan(best_shift(Glimpse(low, high, half_size, shift), self.terms, progress, exposed).clip(-1.2, 1.2))
        aims = aims_placing(sights, _turned(spots, turn))
        if len(self._numbers) > 1:
            low, high, behind = outlines(corners, _axes(aims))
        else:  # one subject turns so little that its outline keeps its shape
            low, high = _turned(low, turn[:, None]), _turned(high, turn[:, None])
        return aims, _picture(low, high, behind, offsets, half_size, shift)

    def filmed(self, eyes: Floats, axes: Floats, frames: Ints) -> Picture:
        """The pictures of cameras with axes (m, 3, 3) of their own."""
        corners, offsets, lens = self._around(eyes, frames)
        return _picture(*outlines(corners, axes.transpose(1, 2, 0)), offsets, *lens)

    def moment(self, picture: Picture, frames: Ints, clear: Floats, caution: float) -> Moment:
        headings = self._headings.take(frames - self.phase.start, axis=-1)
        return Moment(picture, headings, clear, self.phase.progress[frames], caution)

    def _around(self, eyes: Floats, frames: Ints) -> tuple[Floats, Floats, Floats]:
        """Corners from the eyes (3, s, 8, m), eyes from the centres (3, s, m), and the lens (2, 2, m)."""
        places, within = np.ascontiguousarray(eyes.T, np.float32)[:, None], frames - self.phase.start
        corners = self._boxes.take(within, axis=-1) - places[:, None]
        return corners, places - self._centres.take(within, axis=-1), self._lens.take(frames, axis=-1)


def _weighed(terms: Sequence[Term]) -> list[Term]:
    """Visibility that outweighs all composition is guarded, which changes no term's place in the order."""
    composing = [term.weight for term in terms if term.constraint.kind != "visibility"]
    seeing = max(term.weight for term in terms if term.constraint.kind == "visibility")
    unit = max(composing)
    return [
        replace(term, weight=GUARDED * term.weight / seeing + min(term.weight / unit, 1))
        if term.constraint.kind == "visibility" and term.weight >= unit
        else replace(term, weight=term.weight / unit)
        for term in terms
    ]


def _by_frame(values: Sequence[Floats], order: tuple[int, ...]) -> Floats:
    return np.ascontiguousarray(np.transpose(values, order), np.float32)


def _axes(aims: Floats) -> Floats:
    return np.ascontiguousarray(axes_of(aims.T.copy()).transpose(1, 2, 0))


def _turned(slopes: Floats, turn: Floats) -> Floats:
    """The tangent of the sum of two angles, from their tangents. It stops short of a right angle."""
    return (slopes + turn) / np.maximum(1 - slopes * turn, 0.02)


def _picture(low: Floats, high: Floats, behind: Floats, offsets: Floats, half_size: Floats, shift: Floats) -> Picture:
    half_size, shift = half_size[:, None], shift[:, None]
    return Picture((low - shift) / half_size, (high - shift) / half_size, behind, offsets)
