"""The faces that a shot is about, and where each is lacking."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Ints
from ..geometry.pose import wrap
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..goals.composition.objective import Objective
from ..goals.composition.scoring import Scoring
from ..goals.composition.terms import Term
from ..picture.picture import CHEST, EYES, LEGIBLE, Picture
from ..scene.excerpt import Excerpt
from ..scene.face import PROFILE
from ..scene.subject import WHOLE, Subject
from ..shot.constraints import FIXED
from ..shot.sizes import SIZES
from .composition import Framed, has_company
from .footage import Footage

_OF_A_FACE = 1.8  # metres of span under which a shot is about the face
_FROM_BEHIND = np.radians(120)  # how far a head in profile may turn, before a viewer misses its face
_A_SHOULDER = 0.25  # of half the picture, from which on a head is at its side
_WELL_INSIDE = 0.75  # of half the picture
_BESIDE = 1.6  # times nearer or further than the target, within which another actor shares the shot


class FaceView(NamedTuple):
    """One face over the m frame indices in `rows`. `blockers` (m, 3) are in front of its eyes and its mouth.

    It `matters` where the shot is about it, and `leads` where the report's figure is about it. It `looks_away` only
    where that is a fault.
    """

    rows: slice
    subject: str
    head: str
    framed: Bools
    blockers: Ints
    hidden: Bools
    seen: Bools
    looks_away: Bools
    matters: bool = False
    leads: bool = True
    is_guess: bool = False

    @property
    def is_covered(self) -> Bools:
        """Where it would be seen, but for what is in front of it."""
        return self.framed & self.hidden & ~self.looks_away


def _face_view(excerpt: Excerpt, footage: Footage, rays: RayCaster, subject: Subject, frames: Ints) -> FaceView:
    picture = footage.picture([subject], frames, excerpt.times, rays)
    whole = excerpt.numbered(subject.number[0])
    may_lack_the_mouth = subject is whole.parts.get("eyes")
    framed = picture.framed[:, 0, EYES] if may_lack_the_mouth else picture.face_framed[:, 0]
    hidden = picture.face_hidden[:, 0]
    looks_away = framed & picture.turned_away[:, 0]
    seen = framed & ~hidden & ~looks_away
    rows = slice(int(frames[0]), int(frames[-1]) + 1)
    blockers = picture.blockers[:, 0, :3]
    face = subject.face
    return FaceView(rows, whole.name, face.head, framed, blockers, hidden, seen, looks_away, is_guess=face.is_guess)


def face_views(excerpt: Excerpt, objective: Objective | None, footage: Footage, rays: RayCaster) -> Iterator[FaceView]:
    """The face of the subject that is audited, if it has one, and every other face that the shot is about."""
    view = partial(_face_view, excerpt, footage, rays)
    if not objective:
        if excerpt.target.has_face:
            yield view(excerpt.target, np.arange(len(excerpt.times)))
        return
    for scoring in objective.scorings:
        subjects = scoring.phase.subjects
        frames = scoring.phase.frames
        asked = [subjects[term.subject] for term in scoring.watched if _is_about_face(term, scoring)]
        about = {subject.number[0]: subject for subject in asked}
        lead = subjects[scoring.lead.subject]
        views = {number: view(subject, frames) for number, subject in about.items()}
        # Of two who face each other, one is often a little beyond profile. That is no fault while the other is seen.
        is_any_seen = np.any([one.seen for one in views.values()], axis=0)
        for number, one in views.items():
            yield one._replace(matters=True, leads=number == lead.number[0], looks_away=one.looks_away & ~is_any_seen)
        if lead.number[0] not in about and lead.face.head:
            yield view(lead, frames)


def evident_faces(
    excerpt: Excerpt, footage: Footage, picture: Picture, is_of_another: Bools, rays: RayCaster
) -> Iterator[FaceView]:
    """The faces that a viewer misses in a shot with no brief: the target's, and those of any others beside it.

    The picture is of all the excerpt's subjects. The back of a head is fine in a full shot, in one that follows a
    traveller, and at the side of a shot of another actor.
    """
    rows = np.arange(len(excerpt.times))
    target = excerpt.target
    if target.has_face:
        view = _face_view(excerpt, footage, rays, target, rows)
        framed = Framed.of(target, footage, excerpt, rows)
        spans = picture.spans[:, 0]
        looks_away = view.looks_away & (picture.turns[:, 0] > _FROM_BEHIND) & (not view.is_guess)
        looks_away &= (spans < _OF_A_FACE) & ~framed.travels(excerpt.fps)
        if len(excerpt.subjects) == 1:  # so it is not known whose face the shot shows
            looks_away &= ~has_company(framed, looks_away & (abs(framed.places[:, 0]) > _A_SHOULDER), rays)
        yield view._replace(
            matters=bool(view.head),
            framed=view.framed | is_of_another,
            hidden=view.hidden & (spans <= SIZES["wide"].span) & ~is_of_another,
            looks_away=looks_away & ~is_of_another,
        )
    for actor, subject in enumerate(excerpt.subjects[1:], 1):
        is_beside = abs(np.log(picture.depths[:, actor] / picture.depths[:, 0])) < np.log(_BESIDE)
        is_beside &= (abs(picture.places[:, actor, CHEST, 0]) < _WELL_INSIDE) & (picture.heights[:, actor] <= LEGIBLE)
        is_beside &= picture.framed[:, actor, CHEST] & (picture.blockers[:, actor, -1] == MISS)
        is_beside &= ~picture.turned_away[:, actor]
        if subject.face.head and is_beside.any():
            view = _face_view(excerpt, footage, rays, subject, rows)
            yield view._replace(
                matters=True,
                leads=False,
                framed=view.framed | ~is_beside,
                hidden=view.hidden & is_beside,
                looks_away=np.zeros(len(rows), bool),
            )


def frames_of_others(picture: Picture) -> Bools:
    """The frames (n,) that show another actor's face, while the first actor is out of them or seen from behind."""
    is_aside = ~picture.shown[:, 0] | picture.turned_away[:, 0]
    return is_aside & (picture.faces & picture.shown)[:, 1:].any(axis=1)


def _on(subject: Subject, scoring: Scoring) -> list[Term]:
    """The terms that were asked for on any part of a subject."""
    subjects = scoring.phase.subjects
    return [term for term in scoring.terms if term.asked and subjects[term.subject].number[0] == subject.number[0]]


def _is_about_face(term: Term, scoring: Scoring) -> bool:
    """Whether a term asks to see a face, or just the upper body of someone with a head, and not from behind."""
    constraint = term.constraint
    subject = scoring.phase.subjects[term.subject]
    if not (term.asked and constraint.shows) or constraint.part == WHOLE or not subject.has_face:
        return False
    if constraint.shows_face:
        return True
    if any(one.constraint.shows and one.constraint.part == WHOLE for one in _on(subject, scoring)):
        return False
    if any(one.constraint.reference == FIXED and "horizontal" in one.values for one in _on(subject, scoring)):
        return False
    angles = [one.values["horizontal"] for one in _on(subject, scoring) if "horizontal" in one.values]
    return bool(subject.face.head) and all(np.all(abs(wrap(np.radians(angle))) <= PROFILE) for angle in angles)
