"""What a picture costs for how it is composed: its actors' faces and size, who else is in it, and what is in front."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints, length, split
from ..geometry.camera_states import CameraStates
from ..geometry.pose import in_camera
from ..geometry.rays.tree import MISS
from ..visibility import visibility
from ..visibility.actors import CHEST, EYES, MOUTH, Sighting
from .blocking import Location
from .framing import Framing
from .weights import WEIGHTS

# Each of these pairs is a curve: some values, and what each gives.
BY_TURN = (np.radians([0, 12, 35, 80, 90, 98]), [0.97, 1, 1, 0.88, 0.8, 0])  # how well a face reads, so far turned
# How much someone else spoils a picture, by the metres that their eyes are inside its edge. A sliver is worst.
_AS_A_SHOULDER = ([-0.24, -0.14, -0.02, 0.05], [0, 0.6, 0.6, 0])
_AS_A_BYSTANDER = ([-0.3, -0.15, 0.1, 0.3], [0, 0.7, 0.7, 0.3])
_TOO_CENTRAL = ([0.2, 0.58], [2, 0])  # for a shoulder, by the share of half the picture that it is from the middle
_LOOMING = ([2.6, 3.6], [0, 1])  # and by how many times larger than the actor it is
_IN_LINE = ([0.2, 0.4], [1, 0])  # by the metres between two heads, as seen from the camera
_CROPPED_BODY = ([0.95, 1.25], [0, 3])  # by the share of half the picture that it reaches from the middle
_CROPPED_SKULL = ([0.95, 1.15], [0, 1])
_CROPPED_HEAD = ([0.75, 1.05], [0, 3])

_IN_FRONT = 1.25  # times larger than the actor, from which someone is in the foreground
_BACK_TURNED = np.radians(100)
_SIZE_SLACK = 0.12  # as a natural logarithm, and three times that for a whole body
_GENTLE_TILT = np.radians(15)
_FOREGROUND = 0.7  # of the way to the actors
_THROUGH_THE_PICTURE = np.array(list(product([-0.8, -0.4, 0.4, 0.8], [-0.45, 0.45])))
_RING = np.array([[-0.6, 0], [0.6, 0], [-0.5, -0.9], [0.5, -0.9]])  # head sizes across and up from the eyes


class Views(NamedTuple):
    """m cameras on one framing, each at a frame, and what they show of the principals."""

    framing: Framing
    cameras: CameraStates
    frames: Ints
    seen: Sighting

    @property
    def axes(self) -> Floats:
        assert self.cameras.axes is not None
        return self.cameras.axes

    @property
    def times(self) -> Floats:
        return self.framing.blocking.excerpt.times[self.frames]


def composition_costs(views: Views, location: Location) -> Floats:
    """The cost (m,) of each view, for each second."""
    tilts = np.arcsin(abs(views.axes[:, 2, 2]))
    costs = WEIGHTS.tilted * np.maximum(tilts - _GENTLE_TILT, 0)
    costs += _of_faces(views) + _of_size(views)
    costs += WEIGHTS.intruder * (_intrusion(views) + _overlap(views))
    costs += WEIGHTS.cluttered * _clutter(views, location)
    if views.framing.is_whole:
        costs += WEIGHTS.covered * _hidden_corners(views, location)
    elif views.framing.is_single:
        costs += WEIGHTS.cluttered * _hidden_round_the_face(views, location)
    return costs


def _of_faces(views: Views) -> Floats:
    own = views.framing.principals
    framed = views.seen.framed
    present = views.framing.blocking.present[own][:, views.frames].T
    is_missing = ~views.seen.seen[:, own] & present[..., None]
    heads = is_missing[..., [EYES, MOUTH]].mean(axis=2)
    is_chest_hidden = is_missing[..., CHEST] & framed.within()[:, own, CHEST]
    costs = WEIGHTS.hidden * (heads + is_chest_hidden / 3).mean(axis=1) * np.sqrt(min(len(own), 2))
    if views.framing.is_whole:
        return costs
    return costs + WEIGHTS.turned_away * (1 - np.interp(framed.turns[:, own], *BY_TURN)).mean(axis=1)


def _of_size(views: Views) -> Floats:
    """A single should keep its size, and a whole body or a group should fit."""
    framing = views.framing
    costs = np.zeros(len(views.frames))
    if framing.is_single:
        errors = abs(np.log(views.seen.framed.spans[:, framing.actors[0]] / framing.span))
        slack = 3 * _SIZE_SLACK if framing.is_whole else _SIZE_SLACK
        costs += WEIGHTS.off_size * np.maximum(errors - slack, 0)
    if framing.is_close_single:
        costs += WEIGHTS.cropped * np.interp(_reach_of_head(views), *_CROPPED_SKULL)
    else:
        offsets = framing.points[views.frames] - views.cameras.eyes[:, None]
        reaches = abs(views.cameras.lens.places(in_camera(views.axes, offsets))).max(axis=(1, 2))
        costs += WEIGHTS.cropped * np.interp(reaches, *(_CROPPED_BODY if framing.is_whole else _CROPPED_HEAD))
    return costs


def _reach_of_head(views: Views) -> Floats:
    """How far (m,) a single's head reaches sideways, as a share of half the picture. An upright one has little room."""
    middles, radius = views.framing.skull
    across, _, depths = in_camera(views.axes, (middles[views.frames] - views.cameras.eyes)[:, None])[:, 0].T
    return (abs(across) + radius) / (abs(depths) * views.cameras.lens.half_size[:, 0] + TINY)


def _intrusion(views: Views) -> Floats:
    """How much (m,) other principals spoil the picture. One is welcome at its edge, with their back to the camera."""
    own = views.framing.principals
    framed = views.seen.framed
    others = [actor for actor in range(framed.spans.shape[1]) if actor not in own]
    if not others:
        return np.zeros(len(views.frames))
    outwards = abs(framed.places[:, others, EYES, 0])
    half_widths = framed.depths[:, others] * views.cameras.lens.half_size[:, :1]
    inside = (1 - outwards) * half_widths
    larger = framed.depths[:, own].min(axis=1, keepdims=True) / framed.depths[:, others]
    is_foreground = larger > _IN_FRONT
    is_shoulder = is_foreground & (framed.turns[:, others] > _BACK_TURNED) & (not views.framing.is_whole)
    is_in = inside > 0
    as_shoulder = np.interp(inside, *_AS_A_SHOULDER)
    as_shoulder += is_in * (np.interp(outwards, *_TOO_CENTRAL) + np.interp(larger, *_LOOMING))
    as_bystander = np.interp(inside, *_AS_A_BYSTANDER) * np.where(is_foreground, 2, 1)
    return np.where(is_shoulder, as_shoulder, as_bystander).max(axis=1)


def _overlap(views: Views) -> Floats:
    """How nearly (m,) someone's head is in line with that of one of the framing's own principals, from 0 to 1."""
    own = views.framing.principals
    framed = views.seen.framed
    apart = length(framed.ways[:, own, None] - framed.ways[:, None]) * framed.depths[:, own, None]
    is_other = np.array(own)[:, None] != np.arange(apart.shape[2])
    counts = is_other & framed.within()[:, None, :, EYES]
    return (counts * np.interp(apart, *_IN_LINE)).max(axis=(1, 2))


def _clutter(views: Views, location: Location) -> Floats:
    """The share (m,) of each picture that is filled by parts of the set well in front of the actors."""
    eyes = views.cameras.eyes
    slopes = _THROUGH_THE_PICTURE * views.cameras.lens.half_size[:, None]
    sights, lengths = split(views.axes[:, None, 2] + slopes @ views.axes[:, :2])
    reach = _FOREGROUND * length(views.framing.course[views.frames] - eyes)[:, None] * lengths
    return (location.set_rays.cast(eyes[:, None], sights, reach, views.times[:, None], 0).face != MISS).mean(axis=1)


def _hidden_corners(views: Views, location: Location) -> Floats:
    """How much (m,) of the principals' boxes is hidden, from 0 to 1. The first corner counts most.

    Of more than two, some always stand behind others, so only the set counts there.
    """
    framing = views.framing
    corners = framing.points[views.frames, : 8 * len(framing.principals)]
    numbers = np.repeat([subject.number[0] for subject in framing.subjects[: len(framing.principals)]], 8)
    rays = location.casters.bulk if len(framing.actors) == 2 else location.set_rays
    is_hidden = visibility.hidden(rays, views.cameras.eyes[:, None], corners, views.times[:, None], numbers)
    return np.sqrt(is_hidden.mean(axis=1))


def _hidden_round_the_face(views: Views, location: Location) -> Floats:
    """The share (m,) of a ring round a single's face that is hidden, as by a partner's waving arm."""
    actor = views.framing.subjects[0]
    ring = actor.face.eyes[views.frames, None] + actor.face.size * _RING @ views.axes[:, :2]
    eyes = views.cameras.eyes[:, None]
    return visibility.hidden(location.casters.bulk, eyes, ring, views.times[:, None], actor.number[0]).mean(axis=1)
