"""The weighted sum of one phase's terms, for any cameras."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, split
from ...geometry.rays.caster import RayCaster
from ...picture import visibility
from ...scene.excerpt import Excerpt
from ...scene.subject import Subject
from ..weights import WEIGHTS
from .framing import Glimpse, best_shift
from .kinds import EDGE_MARGIN, Moment, place_of, turned_away, verdict_on
from .outlines import Batch, Outlines, aims_placing, level_axes, outlines_through, slopes_to, turned
from .phases import Phase
from .terms import Term

_MOST_SOUGHT = 12  # subjects that a search casts rays to at one frame. In a larger group, they take turns.
_HALF_THE_LANDMARKS = np.array([0, 3, 5, 6, -1])  # the centre, and four corners that share no edge
_WIDEST_TURN = 1.2  # radians that the best aim may turn from the subject that places it


class Scoring:
    """Judges batches of m cameras. The heaviest weight on composition is scaled to 1."""

    def __init__(self, excerpt: Excerpt, phase: Phase) -> None:
        self.phase = phase
        self.terms = _weighed(phase.terms)
        self.lead = self.terms[phase.terms.index(phase.lead)]
        self.watched = [term for term in self.terms if term.constraint.kind == "visibility"]
        self.besides_lead = [term for term in self.watched if not _goes_with(term, self.lead, phase)]
        self._placed = next((term for term in self.terms if term.constraint.kind == "position"), self.lead)
        self._shown = [term.subject for term in self.watched if term.constraint.shows and term.asked]
        self._guarded = [term.subject for term in self.watched if term.constraint.shows and is_guarded(term)]

        self._times = excerpt.times
        subjects = [subject[phase.start : phase.stop] for subject in phase.subjects]
        self._boxes = _frames_last([subject.box for subject in subjects], (3, 0, 2, 1))
        self._centres = _frames_last([subject.centres for subject in subjects], (2, 0, 1))
        faces = [term.subject for term in self.watched if term.constraint.shows_face]
        self._fronts = {face: _fronts_of(excerpt.numbered(subjects[face].number[0]), phase) for face in faces}
        self._landmarks = np.array([subject.landmarks for subject in subjects], np.float32)
        self._numbers = np.array([subject.number[0] for subject in subjects])
        # The best that rays could find (s, 1): all that should be seen is clear, and nothing else is.
        self._at_best = np.zeros((len(subjects), 1), np.float32)
        self._at_best[[term.subject for term in self.watched if term.constraint.visible]] = 1

    def shortfall(self, batch: Batch, clear: Floats | None = None) -> tuple[Floats, Bools]:
        """What the weighted sum lacks (m,), and whether a subject that must be shown is at the picture's edge.

        Without `clear`, rays are taken to find no fault.
        """
        clear = self._at_best if clear is None else clear
        picture = self.picture(batch, clear > 0)
        moment = Moment(picture, batch, clear, caution=1)
        shortfall = np.zeros(batch.count, np.float32)
        is_locked = batch.axes is not None
        for term in self.terms:
            weight = term.weight
            if is_locked and term.constraint.shows and term.asked and not is_guarded(term):
                weight *= WEIGHTS.locked_off
            shortfall += weight * (1 - verdict_on(term, moment).satisfaction)
        for face, fronts in self._fronts.items():
            away = turned_away(fronts.take(batch.frames - self.phase.start, axis=-1), picture.offsets[:, face])
            shortfall += WEIGHTS.turned_away / len(self._fronts) ** 2 * away
        return shortfall, (picture.overflow[self._shown if is_locked else self._guarded] > -EDGE_MARGIN / 2).any(axis=0)

    def occlusion(self, rays: RayCaster, batch: Batch, terms: Sequence[Term]) -> Floats:
        """What rays to the subjects of some terms add to the shortfall (m,). For a large group, it is an estimate."""
        subjects = _subjects_of(terms)
        sought = _taking_turns(subjects, batch.frames)
        clear = self.clear(rays, batch, sought)
        added = np.zeros(batch.count)
        faulty = np.flatnonzero((clear != self._at_best).any(axis=0))
        if len(faulty):
            # One batch for both, as it is and at best, takes half the time.
            both = np.hstack([clear[:, faulty], self._at_best.repeat(len(faulty), axis=1)])
            shortfalls, _ = self.shortfall(batch.chosen(np.tile(faulty, 2)), both)
            as_it_is, at_best = shortfalls.reshape(2, -1)
            added[faulty] = (as_it_is - at_best) * len(subjects) / len(sought)
        if not self.lead.asked and self.lead in terms:  # it may be cropped, but nobody wants a picture of a wall
            added += WEIGHTS.guarded * (1 - clear[self.lead.subject])
        return np.maximum(added, 0)

    def clear(self, rays: RayCaster, batch: Batch, sought: Ints, landmarks: Ints | slice = slice(None)) -> Floats:
        """The share (s, m) of each subject's landmarks that nothing hides.

        Rays are cast only to the subjects in `sought`, which is (k, m) or (k, 1). The others are taken at their best.
        """
        clear = self._at_best.repeat(batch.count, axis=1)
        points = self._landmarks[sought, batch.frames - self.phase.start][:, :, landmarks]
        times = self._times[batch.frames, None]
        hidden = visibility.hidden(rays, batch.eyes.T[:, None], points, times, self._numbers[sought, None])
        clear[sought, np.arange(batch.count)] = 1 - hidden.mean(axis=2)
        return clear

    def all_clear(self, rays: RayCaster, batch: Batch) -> Floats:
        """The clear share (s, m) of each subject, with rays to all whose visibility counts."""
        return self.clear(rays, batch, _subjects_of(self.watched)[:, None])

    def roughly_clear(self, rays: RayCaster, batch: Batch) -> Floats:
        """As `all_clear`, with half of the landmarks, and with a face standing for its head."""
        return self.clear(rays, batch, _subjects_of([self.lead, *self.besides_lead])[:, None], _HALF_THE_LANDMARKS)

    def exposed(self, rays: RayCaster, batch: Batch) -> Bools:
        """Which subjects (s, m) would be seen if they were in the picture. Only the unwanted ones are in doubt."""
        unwanted = _subjects_of([term for term in self.watched if not term.constraint.visible])
        return self.clear(rays, batch, unwanted[:, None]) > 0

    def best_aims(self, batch: Batch, exposed: Bools) -> Floats:
        """The yaw and pitch (2, m) that serve the terms best."""
        corners, offsets = self._seen_from(batch)
        spots, _, turn = self._framing(batch, corners, offsets, exposed)
        return aims_placing(-offsets[:, self._placed.subject], turned(spots, turn))

    def picture(self, batch: Batch, exposed: Bools | None = None) -> Outlines:
        """What each camera shows, with its own axes if it has those, and otherwise with the best aim."""
        corners, offsets = self._seen_from(batch)
        if batch.axes is not None:
            return outlines_through(*slopes_to(corners, batch.axes), offsets, batch)
        spots, (low, high, behind), turn = self._framing(batch, corners, offsets, exposed)
        if len(self._numbers) == 1:  # one subject turns so little that its outline keeps its shape
            return outlines_through(turned(low, turn[:, None]), turned(high, turn[:, None]), behind, offsets, batch)
        aims = aims_placing(-offsets[:, self._placed.subject], turned(spots, turn))
        return outlines_through(*slopes_to(corners, level_axes(aims)), offsets, batch)

    def _seen_from(self, batch: Batch) -> tuple[Floats, Floats]:
        """The corners from the eyes (3, s, 8, m), and the eyes from the centres (3, s, m)."""
        within = batch.frames - self.phase.start
        corners = self._boxes.take(within, axis=-1) - batch.eyes[:, None, None]
        return corners, batch.eyes[:, None] - self._centres.take(within, axis=-1)

    def _framing(
        self, batch: Batch, corners: Floats, offsets: Floats, exposed: Bools | None
    ) -> tuple[Floats, tuple[Floats, Floats, Floats], Floats]:
        """A first aim puts one subject's centre in its place, and the best aim is a turn from that.

        Returns the slopes (2, m) of that place, the first aim's outlines, and the tangents (2, m) of the turn.
        """
        spots = np.empty((2, batch.count), np.float32)
        spots[:] = batch.shift
        for axis, quantity in enumerate("xy"):
            if quantity in self._placed.values:
                place = place_of(self._placed, quantity, batch.frames, offsets)
                spots[axis] += (2 * place - 1) * batch.half_size[axis]
        low, high, behind = slopes_to(corners, level_axes(aims_placing(-offsets[:, self._placed.subject], spots)))
        exposed = self._at_best > 0 if exposed is None else exposed
        shift = best_shift(Glimpse(low, high, batch.half_size, batch.shift, offsets), self.terms, batch.frames, exposed)
        return spots, (low, high, behind), np.tan(shift.clip(-_WIDEST_TURN, _WIDEST_TURN))


def _fronts_of(actor: Subject, phase: Phase) -> Floats:
    """The ways (3, m) from which a face is seen. For one who lies face down, that is from the side."""
    fronts = actor.face.axes[:, 0]
    if actor.face_down.any():
        fronts, _ = split(fronts + actor.face_down[:, None] * (actor.level_fronts(fronts) - fronts))
    return np.ascontiguousarray(fronts[phase.start : phase.stop].T, np.float32)


def _weighed(terms: Sequence[Term]) -> list[Term]:
    """The terms, scaled. Visibility that outweighs all composition is guarded, and a line's own side is kept."""
    unit = max(term.weight for term in terms if term.constraint.kind != "visibility")
    heaviest_visibility = max(term.weight for term in terms if term.constraint.kind == "visibility")
    weighed = []
    for term in terms:
        if term.constraint.kind == "visibility" and term.weight >= unit:
            weight = 1 + WEIGHTS.guarded * term.weight / heaviest_visibility
        elif term.constraint.side == "auto":
            weight = WEIGHTS.kept_side * term.weight / unit
        else:
            weight = term.weight / unit
        weighed.append(replace(term, weight=weight))
    return weighed


def _goes_with(term: Term, lead: Term, phase: Phase) -> bool:
    """Whether the rays to the lead serve for a term too. Those to a face do for the head that it is on."""
    is_same_actor = phase.subjects[term.subject].number[0] == phase.subjects[lead.subject].number[0]
    is_its_head = is_same_actor and lead.constraint.shows_face and term.constraint.part == "head"
    return term is lead or (is_its_head and term.constraint.shows)


def is_guarded(term: Term) -> bool:
    """Whether a visibility term comes before all composition."""
    return term.weight > 1


def _subjects_of(terms: Sequence[Term]) -> Ints:
    return np.array(sorted({term.subject for term in terms}), int)


def _taking_turns(subjects: Ints, frames: Ints) -> Ints:
    """The subjects (k, m) to cast rays to at each frame. Each is as often among them as any other."""
    if len(subjects) <= _MOST_SOUGHT:
        return subjects[:, None]
    spread = np.arange(_MOST_SOUGHT)[:, None] * len(subjects) // _MOST_SOUGHT
    return subjects[(spread + frames) % len(subjects)]


def _frames_last(values: Sequence[Floats], order: tuple[int, ...]) -> Floats:
    return np.ascontiguousarray(np.transpose(values, order), np.float32)
