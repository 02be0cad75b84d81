"""Rates what a setup shows at one sample, whatever the story is doing then."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..audit.continuity import as_bits
from ..geometry.arrays import Bools, Floats, Ints, dot, length
from ..geometry.camera_states import CameraStates
from ..geometry.rays.tree import MISS
from ..scene.excerpt import PERSON
from ..visibility import visibility
from ..visibility.actors import EYES, LEGIBLE, MOUTH, Sighting, persons_heights, persons_spans, sighting
from .blocking import INTERVAL, Blocking, Location
from .composition import BY_TURN, Views, composition_costs
from .movement import Neighbours, movement_costs
from .setups import AnySetup, OwnCamera, Setup, cameras_of
from .weights import WEIGHTS

_BY_HEIGHT = ([1.3, 0.87 * LEGIBLE, LEGIBLE, 8], [1, 0.9, 0.4, 0.1])  # how well a face reads, by metres of picture
CLOSE = 1.25  # metres of span
LEGIBLE_FACE = 0.6  # how well a face must read, to show who is speaking
_IN_PROFILE = 0.75  # how well a face reads that is only just seen
_CLEARANCE = 0.22  # metres from any surface
_PERSONAL_SPACE = 0.5  # metres from anyone's eyes, in plan


@dataclass(frozen=True)
class Pictures:
    """For m pictures of p principals. `costs` (m,) are for each second that one is shown.

    `faces` (m, p) say how well each face reads, and `has_face` (m,) whether any is seen at all, both from 0 to 1.
    `shown` (m,) and `whole` (m,) are sets of actors, as bits: those who are seen, and those who are framed from head to
    foot. Each picture is mainly of its `lead` (m,), at a `span` (m,) in a person's metres.
    """

    costs: Floats
    faces: Floats
    has_face: Floats
    shown: Ints
    whole: Ints
    lead: Ints
    span: Floats

    @classmethod
    def joined(cls, parts: Sequence["Pictures"]) -> "Pictures":
        return cls(*map(np.concatenate, zip(*(part.columns for part in parts), strict=True)))

    @property
    def columns(self) -> list[Floats]:
        return [getattr(self, key.name) for key in fields(self)]

    def __getitem__(self, rows: Ints | slice) -> "Pictures":
        return Pictures(*(column[rows] for column in self.columns))


def pictures_of(setups: Sequence[AnySetup], chosen: Ints, samples: Ints, location: Location) -> Pictures:
    """The picture of a chosen setup (m,) at each sample (m,). All have one framing, or all are in the scene already."""
    blocking = location.blocking
    frames = blocking.samples[samples]
    cameras = cameras_of(setups, chosen, frames)
    neighbours = _neighbours(blocking, setups, chosen, frames)
    times = blocking.excerpt.times[frames]
    seen = sighting(cameras, blocking.principals, frames, times, location.casters.bulk, is_rough=True)
    spans = persons_spans(seen, blocking.principals)
    facing = _facing(blocking, seen, frames)
    faces = facing * legibility(seen, blocking, cameras)
    whole = _is_whole(blocking, cameras, frames)
    claims = (faces + seen.shown) / spans

    is_lost = ~seen.shown.any(axis=1) & blocking.present[:, frames].any(axis=0)
    costs = WEIGHTS.unusable * (_touches(location, cameras.eyes, neighbours, frames) + is_lost / 2)
    has_face = np.minimum(facing.max(axis=1) / _IN_PROFILE, 1)
    costs += WEIGHTS.faceless * (1 - has_face)
    if planned := [setup for setup in setups if isinstance(setup, Setup)]:
        views = Views(planned[0].framing, cameras, frames, seen)
        costs += composition_costs(views, location) + movement_costs(views, neighbours, planned, chosen)
        costs += WEIGHTS.distorted * np.log([setup.cramped for setup in planned])[chosen]
        is_framed = np.isin(np.arange(len(blocking.principals)), views.framing.actors)
        claims = np.where(is_framed, claims, -1)
        whole &= is_framed
    else:
        is_offered = np.array([isinstance(setup, OwnCamera) and setup.is_offered for setup in setups])
        costs += np.where(is_offered, WEIGHTS.offered, WEIGHTS.kept)[chosen]
        whole &= seen.shown
    lead = claims.argmax(axis=1)
    lead_spans = spans[np.arange(len(lead)), lead]
    return Pictures(costs, faces.astype(np.float32), has_face, as_bits(seen.shown), as_bits(whole), lead, lead_spans)


def legibility(seen: Sighting, blocking: Blocking, cameras: CameraStates) -> Floats:
    """How well (m, p) each principal's face would read at its size, from 0 to 1."""
    return np.interp(persons_heights(seen, blocking.principals, cameras.lens), *_BY_HEIGHT)


def _neighbours(blocking: Blocking, setups: Sequence[AnySetup], chosen: Ints, frames: Ints) -> Neighbours:
    """The cameras half a sample before and after, or less where that lies over a jump or an end."""
    edges = np.array([0, *blocking.jumps, blocking.count])
    stretch = np.searchsorted(edges, frames, side="right")
    reach = np.minimum(frames - edges[stretch - 1], edges[stretch] - 1 - frames)
    reach = np.minimum(reach, max(round(INTERVAL * blocking.fps / 2), 1))
    before = cameras_of(setups, chosen, frames - reach)
    after = cameras_of(setups, chosen, frames + reach)
    return Neighbours(before, after, reach / blocking.fps)


def _facing(blocking: Blocking, seen: Sighting, frames: Ints) -> Floats:
    """How well (m, p) each face is turned to the camera through a whole sample, or 0 where it is not seen."""
    facing = []
    for moments in blocking.through_sample(frames):
        fronts = np.stack([actor.face.axes[moments, 0] for actor in blocking.principals], axis=1)
        facing.append(np.interp(np.arccos(dot(fronts, seen.framed.ways).clip(-1, 1)), *BY_TURN))
    return np.mean(facing, axis=0) * (seen.seen[..., EYES] & seen.seen[..., MOUTH])


def _touches(location: Location, eyes: Floats, neighbours: Neighbours, frames: Ints) -> Bools:
    """Whether (m,) a camera is too near to a surface or a person, or goes through one."""
    rays = location.casters.bulk
    times = location.blocking.excerpt.times[frames]
    touches = rays.clearance(eyes, _CLEARANCE, times).face != MISS
    starts = neighbours.before.eyes
    ends = neighbours.after.eyes
    moves = np.flatnonzero((starts != ends).any(axis=1))
    touches[moves] |= rays.blocked(starts[moves], ends[moves], times[moves])
    for actor in location.blocking.principals:
        offsets = actor.face.eyes[frames] - eyes
        space = _PERSONAL_SPACE * actor.face.stature / PERSON
        touches |= actor.rendered[frames] & (length(offsets[:, :2]) < space) & (abs(offsets[:, 2]) < 2 * space)
    return touches


def _is_whole(blocking: Blocking, cameras: CameraStates, frames: Ints) -> Bools:
    """Whether (m, p) each principal is in the picture from head to foot."""
    assert cameras.axes is not None
    wholes = []
    for actor in blocking.principals:
        ends = np.stack([actor.body[frames, 0], actor.corners[frames, ::2].mean(axis=1)], axis=1)
        wholes.append(visibility.in_picture(cameras.lens, cameras.axes, cameras.eyes, ends).all(axis=1))
    return np.column_stack(wholes)
