"""Faults of composition that a viewer notices in any shot, whatever was asked of it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, UP, Bools, Floats, Ints, dot, knots_for, length, split
from ..geometry.obstacles import NOBODY
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts, blurred_between, runs_between, slopes_of
from ..picture.rules import GOING
from ..picture.surroundings import COLUMNS, Surroundings, grows_out_of_head
from ..scene.excerpt import PERSON, Excerpt
from ..scene.subject import Subject
from ..shot.sizes import SIZES
from .footage import Footage

_DUTCH = np.radians(55)  # the most that a picture is rolled for effect
_OVERHEAD = np.sin(np.radians(65))  # a camera that looks up or down so steeply has no horizon
_SPECK = 0.1  # of the picture's shorter side, for a subject's longest
_AT_THE_SIDE = 0.78  # of half the picture, for a subject that is alone in it
_AT_THE_SIDE_OF_A_GROUP = 0.93  # and for one who is not
_AT_THE_BOTTOM = 0.6  # of half the picture, for the eyes, which then have hardly any body under them
_AT_THE_TOP = 0.97  # of half the picture, for the eyes or the forehead
_FOREHEAD = 0.25  # head sizes above the eyes
_TRIMMED = 0.95  # metres of span up to which a shot may cut into the forehead
_CLUTTERED = 0.34  # the share of the picture that the foreground fills
_OF_A_VEHICLE = 0.44  # the same, round one who travels
_SAMPLING = 0.25  # seconds between two measures of that
_GESTURE = 0.3  # seconds over which a subject's place is smoothed, so that a swing of an arm is no travel
_A_DOORWAY = 0.75  # metres, at the subject, that an opening shows at least
_ALONGSIDE = 3.0  # metres within which a wall is beside the subject
_FLAT = 0.05  # the share of its distance by which a wall may be off a straight line
_BLURRED = 0.01  # of the picture's longer side, over which a point is spread
_ABOVE_A_HEAD = (0.0, 0.1, 0.2)  # metres above the crown, at all of which a post is seen
_ROUND_A_POST = (0.22, 0.35, 0.5, 0.65, 0.8)  # metres to either side of a head, within which that stands alone
_MOSTLY = 0.6  # of a shot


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

    def surroundings(self, rows: Ints, rays: RayCaster) -> Surroundings:
        return Surroundings.of(self.footage.states(rows), self.times[rows], rays, self.subject.number[rows])

    def travels(self, fps: float) -> Bools:
        centres = blurred_between(self.footage.cuts, self.subject.centres, _GESTURE * fps)
        return length(slopes_of(centres, self.footage.cuts)) * fps > GOING


def is_overturned(framed: Framed, fps: float) -> Bools:
    """Where (m,) the picture is on its side or upside down. It may roll with a traveller, as in a loop."""
    right, up, ahead = framed.footage.axes.swapaxes(0, 1)
    crown = framed.subject.face.axes[:, 2]
    to_horizon = abs(np.arctan2(right[:, 2], up[:, 2]))
    to_subject = abs(np.arctan2(dot(right, crown), dot(up, crown)))
    rolls = np.where(framed.travels(fps), np.minimum(to_horizon, to_subject), to_horizon)
    return (rolls > _DUTCH) & (abs(ahead[:, 2]) < _OVERHEAD)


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
        seen = framed.surroundings(rows, rays)
        found[rows] = (_is_of_an_actor(seen.faces, rays) & (seen.depths < framed.footage.clipping[rows, 1:])).any(
            axis=1
        )
    return found


def is_out_of_focus(framed: Framed, rays: RayCaster) -> Bools:
    """Where (m,) depth of field blurs all of the subject, and the focus is on no other actor."""
    footage = framed.footage
    if footage.focus is None:
        return np.zeros(len(framed.rows), bool)
    depths = in_camera(footage.axes, framed.subject.box - footage.eyes[:, None])[..., 2]
    sharpest = footage.focus[:, :1].clip(depths.min(axis=1, keepdims=True), depths.max(axis=1, keepdims=True))
    is_blurred = framed.is_in_frame & (footage.blurs(sharpest)[:, 0] > _BLURRED)
    if len(rows := np.flatnonzero(is_blurred)):
        seen = framed.surroundings(rows, rays)
        is_sharp = footage.only(rows).blurs(seen.depths) < _BLURRED
        is_blurred[rows] = ~(is_sharp & _is_of_an_actor(seen.faces, rays)).any(axis=1)
    return is_blurred


def is_under_a_post(framed: Framed, rays: RayCaster) -> Bools:
    """Where (m,) something narrow rises from behind the head, through most of a shot that is closer than a full one.

    The post stands alone: among beams or shelves, nobody notices it.
    """
    face = framed.subject.face
    footage = framed.footage
    scale = face.stature / PERSON
    above = in_camera(footage.axes, (face.eyes + (face.crown + 0.05 * scale) * UP - footage.eyes)[:, None])
    is_close = face.as_a_persons(footage.lens.spans_at(framed.depths)) < SIZES["full"].span
    found = framed.is_in_frame & is_close & footage.lens.frames(above)[:, 0] & bool(face.head)
    still = rays.without_movers()
    for height in _ABOVE_A_HEAD:
        if len(rows := np.flatnonzero(found)):
            eyes = face.eyes[rows] + height * scale * UP
            times = framed.times[rows]
            found[rows] = grows_out_of_head(footage.eyes[rows], eyes, scale, times, still, _ROUND_A_POST)
    for shot in between_cuts(footage.cuts, len(found)):
        found[shot] = found[shot].mean() > _MOSTLY
    return found


def is_cluttered(framed: Framed, rays: RayCaster, fps: float) -> Bools:
    """Where (m,) the foreground fills much of the picture.

    The set that a travelling subject passes is no clutter, and a vehicle that it is seen through may take more.
    """
    is_due = framed.is_in_frame
    spans = runs_between(framed.footage.cuts, is_due)
    if not spans:
        return is_due
    rows = np.concatenate([start + knots_for(stop - start, _SAMPLING * fps) for start, stop in spans])
    faces = in_the_foreground(framed, rows, rays)
    travels = framed.travels(fps)[rows]
    is_clutter = (faces != MISS) & ~(travels[:, None] & rays.is_of_the_set(faces))
    excess = is_clutter.mean(axis=1) - np.where(travels, _OF_A_VEHICLE, _CLUTTERED)
    return is_due & (np.interp(np.arange(len(is_due)), rows, excess) > 0)


def in_the_foreground(framed: Framed, rows: Ints, rays: RayCaster) -> Ints:
    """The faces (r, k) of the set that some frames show well in front of the subject, with MISS for all else.

    A doorway and the walls of a corridor frame the subject, and are left out.
    """
    seen = framed.surroundings(rows, rays)
    is_in_front = seen.in_foreground(framed.depths[rows], framed.subject.box[rows, :, 2].min(axis=1))
    is_in_front &= ~_is_of_an_actor(seen.faces, rays)
    if is_in_front.any():
        is_in_front &= ~_is_a_side_wall(framed, rows, seen, rays)
        is_in_front &= ~_is_a_doorway(framed, rows, is_in_front)
    return np.where(is_in_front, seen.faces, MISS)


def _is_a_doorway(framed: Framed, rows: Ints, is_in_front: Bools) -> Bools:
    """Which sights (r, k) meet a foreground that closes both sides of the picture, and leaves room between."""
    is_closed = is_in_front.reshape(len(rows), COLUMNS, -1)[..., 1:].all(axis=2)  # the lowest may meet the floor
    widths = 2 * framed.depths[rows] * framed.footage.lens.half_size[rows, 0]
    is_roomy = (1 - is_closed.mean(axis=1)) * widths > _A_DOORWAY
    is_doorway = is_closed[:, 0] & is_closed[:, -1] & is_roomy
    return (is_closed & is_doorway[:, None]).repeat(is_in_front.shape[1] // COLUMNS, axis=1)


def _is_a_side_wall(framed: Framed, rows: Ints, seen: Surroundings, rays: RayCaster) -> Bools:
    """Which sights (r, k) meet a wall that runs straight on to beside the subject."""
    places = framed.points[rows, None]
    times = seen.times[:, None]
    past = framed.subject.number[rows, None]
    right, _ = split(np.cross(places - seen.eyes[:, None], UP))
    sideways = right * np.where(dot(seen.points - places, right) > 0, 1, -1)[..., None]
    beside = rays.cast(places, sideways, _ALONGSIDE, times, past)
    to_halfway, reach = split((seen.points - places + sideways * beside.distance[..., None]) / 2)
    halfway = rays.cast(places, to_halfway, 2 * reach, times, past)
    return (beside.face != MISS) & (abs(halfway.distance - reach) < _FLAT * reach)


def _is_of_an_actor(faces: Ints, rays: RayCaster) -> Bools:
    """Which faces belong to a moving limb, or to one of the cast, who may stand still."""
    others = np.unique(faces[(faces != MISS) & ~rays.is_of_an_actor(faces)]).tolist()
    return rays.is_of_an_actor(faces) | np.isin(
        faces, [one for one in others if rays.obstacle_of(one).subject > NOBODY]
    )


def _lowest_places(framed: Framed) -> Floats:
    return framed.footage.outline(framed.subject.box, np.arange(len(framed.rows)))[0, :, 1]
