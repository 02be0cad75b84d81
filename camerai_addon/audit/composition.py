"""Faults of composition that a viewer notices in any shot, whatever was asked of it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, dot, knots_for, length
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.track import runs_between, slopes_of
from ..picture.picture import foreground
from ..picture.rules import GOING
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from .footage import Footage

_DUTCH = np.radians(55)  # the most that a picture is rolled for effect
_OVERHEAD = np.sin(np.radians(65))  # a camera that looks up or down so steeply has no horizon
_SPECK = 0.1  # of the picture's shorter side, for a subject's longest
_AT_THE_SIDE = 0.78  # of half the picture, for a subject that is alone in it
_AT_THE_SIDE_OF_A_GROUP = 0.93
_AT_THE_BOTTOM = 0.6  # of half the picture, for the eyes, which then have hardly any body under them
_AT_THE_TOP = 0.97
_FOREHEAD = 0.25  # head sizes above the eyes
_TRIMMED = 0.95  # metres of span up to which a shot may cut into the forehead
_WELL_IN_FRONT = 0.6
_CLUTTERED = 0.25  # the share of the picture that the foreground fills
_SAMPLING = 0.25  # seconds between two measures of that
_ACROSS = np.stack(np.meshgrid(np.linspace(-0.9, 0.9, 19), [-0.6, -0.2, 0.2, 0.6]), axis=-1).reshape(-1, 2)
_FARTHEST = 100.0  # metres


class Framed(NamedTuple):
    """A whole subject, and the footage of it, at some of an excerpt's frames, whose indices are `rows`."""

    subject: Subject
    footage: Footage
    times: Floats
    rows: Ints

    @classmethod
    def of(cls, subject: Subject, footage: Footage, excerpt: Excerpt, rows: Ints) -> "Framed":
        own = replace(footage, cuts=tuple(sorted({*excerpt.cuts, *footage.cuts})))
        return cls(subject[rows], own.only(rows), excerpt.times[rows], rows)

    @property
    def points(self) -> Floats:
        """What (m, 3) a viewer looks at: the eyes, or the middle of a thing that has none."""
        return self.subject.face.eyes if self.subject.face.has_body else self.subject.centres

    @property
    def ahead(self) -> Floats:
        """Those points (m, 1, 3) in the camera's space."""
        return in_camera(self.footage.axes, (self.points - self.footage.eyes)[:, None])

    @property
    def depths(self) -> Floats:
        return self.ahead[:, 0, 2]

    @property
    def places(self) -> Floats:
        """Where (m, 2) they are in the picture, from -1 to 1."""
        return self.footage.lens.places(self.ahead)[:, 0]

    @property
    def is_in_frame(self) -> Bools:
        return self.footage.lens.frames(self.ahead)[:, 0] & self.subject.rendered

    def travels(self, fps: float) -> Bools:
        return length(slopes_of(self.subject.centres, self.footage.cuts)) * fps > GOING


def is_overturned(framed: Framed) -> Bools:
    """Where (m,) the picture is on its side or upside down, by the horizon and by the subject too."""
    right, up, ahead = framed.footage.axes.swapaxes(0, 1)
    crown = framed.subject.face.axes[:, 2]
    to_horizon = abs(np.arctan2(right[:, 2], up[:, 2]))
    to_subject = abs(np.arctan2(dot(right, crown), dot(up, crown)))
    return (np.minimum(to_horizon, to_subject) > _DUTCH) & (abs(ahead[:, 2]) < _OVERHEAD)


def is_beyond_clip_end(framed: Framed) -> Bools:
    return framed.is_in_frame & (framed.depths >= framed.footage.clipping[:, 1])


def is_a_speck(framed: Framed) -> Bools:
    longest = np.ptp(framed.subject.box, axis=1).max(axis=1)
    shorter_side = 2 * framed.depths * framed.footage.lens.half_size.min(axis=1)
    return framed.is_in_frame & (longest < _SPECK * shorter_side)


def is_at_the_edge(framed: Framed, rays: RayCaster) -> Bools:
    """Where (m,) the subject is jammed against an edge. One of a group may stand further out."""
    across, up = framed.places.T
    at_the_side = framed.is_in_frame & (abs(across) > _AT_THE_SIDE)
    at_the_side &= ~has_company(framed, at_the_side & (abs(across) < _AT_THE_SIDE_OF_A_GROUP), rays)
    face = framed.subject.face
    if face.has_body:
        spans = face.as_a_persons(framed.footage.lens.spans_at(framed.depths))
        forehead = _FOREHEAD * face.size / (abs(framed.depths) * framed.footage.lens.half_size[:, 1] + TINY)
        is_too_high = up + np.where(spans > _TRIMMED, forehead, 0) > _AT_THE_TOP
        is_too_low = (up < -_AT_THE_BOTTOM) & (_lowest_places(framed) < -1)
    else:
        is_too_high = up > _AT_THE_SIDE
        is_too_low = up < -_AT_THE_SIDE
    return at_the_side | (framed.is_in_frame & (is_too_high | is_too_low))


def has_company(framed: Framed, asked: Bools, rays: RayCaster) -> Bools:
    """Which of some frames (m,) show another actor, whether or not that one is in the shot's cast."""
    rows = np.flatnonzero(asked)
    found = np.zeros(len(asked), bool)
    if len(rows):
        found[rows] = rays.is_of_an_actor(_faces_shown(framed, rows, _FARTHEST, rays)).any(axis=1)
    return found


def is_cluttered(framed: Framed, rays: RayCaster, fps: float) -> Bools:
    """Where (m,) the foreground fills much of the picture. The set that a travelling subject passes is no clutter."""
    is_due = framed.is_in_frame & ~framed.travels(fps)
    depths = framed.depths
    found = np.zeros(len(is_due), bool)
    for start, stop in runs_between(framed.footage.cuts, is_due):
        rows = start + knots_for(stop - start, _SAMPLING * fps)
        shares = foreground(framed.footage.states(rows), _WELL_IN_FRONT * depths[rows], framed.times[rows], rays)
        found[start:stop] = np.interp(np.arange(start, stop), rows, shares) > _CLUTTERED
    return found


def in_the_foreground(framed: Framed, row: int, rays: RayCaster) -> Ints:
    """The faces, or MISS, that one frame shows all over its picture, in front of the subject."""
    return _faces_shown(framed, np.array([row]), _WELL_IN_FRONT * framed.depths[row], rays)


def _faces_shown(framed: Framed, rows: Ints, depth: float, rays: RayCaster) -> Ints:
    """The faces (r, k), or MISS, that some frames show all over their pictures, up to a depth."""
    footage = framed.footage
    sights = footage.sights(rows.repeat(len(_ACROSS)), np.tile(_ACROSS, (len(rows), 1))).reshape(len(rows), -1, 3)
    reach = depth / dot(sights, footage.axes[rows, None, 2])
    past = framed.subject.number[rows, None]
    return rays.cast(footage.eyes[rows, None], sights, reach, framed.times[rows, None], past).face


def _lowest_places(framed: Framed) -> Floats:
    return framed.footage.outline(framed.subject.box, np.arange(len(framed.rows)))[0, :, 1]
