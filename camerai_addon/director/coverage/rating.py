"""Rates what a setup shows at one sample, whatever the story is doing then."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, dot, length, split
from ...geometry.lens import CameraStates, Lens
from ...geometry.pose import axes_of, in_camera
from ...geometry.rays.tree import MISS
from ...geometry.track import blurred_between
from ...goals.composition.blemishes import blemishes
from ...goals.composition.objective import Objective
from ...goals.goal import SWAY
from ...goals.penalties import PERSONAL_SPACE
from ...picture.picture import CHEST, EYES, LEGIBLE, Picture, measure
from ...picture.rules import GOING, LOOKING
from ...picture.surroundings import FOREGROUND
from ...picture.visibility import hidden, in_picture
from ...scene.excerpt import CLEARANCE
from ...shot.sizes import WIDE_LENS, is_close
from ..story.blocking import Blocking, Location
from ..weights import WEIGHTS
from .setups import Framing, OwnCamera, Setup, eyes_of

# Each of these pairs is a curve: some values, and what each gives.
_BY_TURN = (np.radians([35, 85, 98]), [1, 0.85, 0])  # how well a face reads, so far turned
_BY_HEIGHT = (np.multiply([0.5, 0.97, 1, 3], LEGIBLE), [1, 0.85, 0.4, 0])  # and in so many metres of picture
_AS_A_SLIVER = ([-0.25, -0.15, 0, 0.1], [0, 0.6, 0.6, 0])  # how much someone spoils it, so many metres inside the edge
_TOO_CENTRAL = ([0.2, 0.6], [2, 0])  # and in front, by the share of half the picture that they are from its middle
_IN_LINE = ([0.2, 0.4], [1, 0])  # and by the metres between two heads, as seen from the camera


_ROAMING = 1.15  # times the picture that the set is looked at in, since a held aim strays from the best
_NOW_AND_THEN = 4  # samples
_MAYBE_IN = 1.4  # of the picture: how far out an actor may yet be shown, once the aim is held


@dataclass(frozen=True)
class Ratings:
    """For m pictures of p principals. `costs` (m,) are for each second that one is shown.

    `faces` (m, p) say how well each face reads, from 0 to 1. Some actors (m, p) are `shown`, some are `whole`, some
    are `maybe` in the picture once it is aimed calmly, and it `is_of` some. It is mainly of its `lead` (m,), at a
    `span` (m,) in a person's metres, who `looks` (m,) to its left, neither way or to its right, as -1, 0 or 1.
    """

    costs: Floats
    faces: Floats
    shown: Bools
    whole: Bools
    maybe: Bools
    is_of: Bools
    lead: Ints
    span: Floats
    looks: Ints

    @classmethod
    def joined(cls, parts: Sequence["Ratings"]) -> "Ratings":
        return cls(*map(np.concatenate, zip(*(part.columns for part in parts), strict=True)))

    @property
    def columns(self) -> list[Floats]:
        return [getattr(self, key.name) for key in fields(self)]

    def __getitem__(self, rows: Ints | slice) -> "Ratings":
        return Ratings(*(column[rows] for column in self.columns))


def rate_setups(setups: Sequence[Setup], chosen: Ints, samples: Ints) -> Ratings:
    """A chosen setup (m,) at each sample (m,). All have one framing. A move is rated at both of its ends."""
    framing = setups[0].framing
    millimetres = np.array([setup.millimetres for setup in setups])[chosen]
    lens = framing.lens(millimetres)
    travels = np.array([setup.course is not None for setup in setups])[chosen]
    frames = framing.blocking.samples[samples]
    frames = np.where(travels, frames, framing.blocking.played[frames])
    going = np.clip(framing.speeds[frames] / GOING - 0.5, 0, 1)

    costs = WEIGHTS.cramped * np.log(np.maximum(framing.kind.lens / millimetres, 1)) ** 2
    costs += WEIGHTS.distorted * np.log(np.maximum(min(framing.kind.lens, WIDE_LENS) / millimetres, 1))
    costs += WEIGHTS.backstage * (travels & framing.blocking.in_the_wings[framing.cast[0], frames])
    costs += WEIGHTS.wrong_mount * np.where(travels, 1 - going, going / 2)
    pictures = []
    for ramp, objective in enumerate(framing.objectives):
        eyes = [eyes_of(setups, chosen, moments, ramp) for moments in framing.blocking.round_about(frames)]
        aims = objective.aims(framing.location.casters.bulk, eyes[1], frames, lens)
        cameras = CameraStates(eyes[1], lens, axes_of(aims))
        picture = _picture(framing.location, cameras, frames)
        pictures.append(picture)
        own = _of_composition(framing, objective, cameras, picture, frames)
        own += _of_the_set(framing, cameras, frames, chosen, samples, travels * going)
        own += WEIGHTS.in_the_wings * _sees_the_wings(framing.location, cameras, samples)
        own += _of_movement(framing, cameras, eyes, frames)
        costs += own / len(framing.objectives) + WEIGHTS.unusable * _touches(framing.location, eyes, frames)
    is_of = np.isin(np.arange(picture.spans.shape[1]), framing.actors) | np.zeros_like(picture.shown)
    ratings = _ratings(framing.blocking, picture, frames, costs, is_of)
    if framing.is_indoors:  # where the legs are not wanted
        ratings = replace(ratings, whole=ratings.shown & picture.framed.all(axis=2))
    return replace(ratings, maybe=ratings.maybe | _maybe_in(pictures[0]))


def rate_own_camera(location: Location, camera: OwnCamera, samples: Ints) -> Ratings:
    """It has no profile to be rated by. A close shot is of its lead, and a wider one of all whom it shows."""
    frames = location.blocking.samples[samples]
    cameras = camera.at(frames)
    picture = _picture(location, cameras, frames)
    costs = WEIGHTS.offered * camera.is_offered + WEIGHTS.unusable * _touches(location, [cameras.eyes] * 3, frames)
    is_lead = picture.prominence == picture.prominence.max(axis=1, keepdims=True)
    return _ratings(location.blocking, picture, frames, costs, is_lead | (picture.shown & ~is_close(picture.spans)))


def _picture(location: Location, cameras: CameraStates, frames: Ints) -> Picture:
    blocking = location.blocking
    return measure(cameras, blocking.principals, frames, blocking.excerpt.times[frames], location.casters.bulk)


def _ratings(blocking: Blocking, picture: Picture, frames: Ints, costs: Floats, is_of: Bools) -> Ratings:
    """A face is taken through the whole of its sample, in which it may turn away."""
    facing = np.zeros(picture.turns.shape)
    for moments in blocking.round_about(frames):
        fronts = np.stack([actor.face.axes[moments, 0] for actor in blocking.principals], axis=1)
        facing += np.interp(np.arccos(dot(fronts, picture.ways).clip(-1, 1)), *_BY_TURN) / 3
    facing *= picture.face_framed & ~picture.face_hidden & picture.shown
    is_lost = ~picture.shown.any(axis=1) & blocking.present[:, frames].any(axis=0)
    rows = np.arange(len(frames))
    lead = np.where(is_of, picture.prominence, -1).argmax(axis=1)
    looks = picture.looks[rows, lead]
    return Ratings(
        costs=costs + WEIGHTS.faceless * (1 - facing.max(axis=1)) + WEIGHTS.unusable / 2 * is_lost,
        faces=(facing * np.interp(picture.heights, *_BY_HEIGHT)).astype(np.float32),
        shown=picture.shown,
        whole=picture.is_whole & picture.shown,
        maybe=_maybe_in(picture),
        is_of=is_of,
        lead=lead,
        span=picture.spans[rows, lead],
        looks=(np.sign(looks) * (abs(looks) > LOOKING)).astype(np.int8),
    )


def _maybe_in(picture: Picture) -> Bools:
    return (abs(picture.places[:, :, [EYES, CHEST]]) <= _MAYBE_IN).all(axis=3).any(axis=2)


def _of_composition(
    framing: Framing, objective: Objective, cameras: CameraStates, picture: Picture, frames: Ints
) -> Floats:
    """What the profile misses, and what other people spoil, which no profile speaks of."""
    location = framing.location
    flaws = objective.flaws(location.casters.bulk, cameras._replace(axes=None), frames)
    flaws /= np.sqrt(max(len(framing.actors) - 1, 1))  # of many, someone is always hidden in part
    intrusion = _intrusion(framing.principals, cameras, picture) + _stray_limbs(framing, cameras, picture, frames)
    return WEIGHTS.flaws * flaws + WEIGHTS.intruder * intrusion


def _of_the_set(
    framing: Framing, cameras: CameraStates, frames: Ints, chosen: Ints, samples: Ints, passing: Floats
) -> Floats:
    """What the set does to each picture. That changes slowly, so a chosen setup is looked through every few samples.

    What a camera is `passing` (m,), as the walls of a corridor, is no clutter.
    """
    assert cameras.axes is not None
    blocking = framing.blocking
    looks = chosen * len(blocking.samples) + samples // _NOW_AND_THEN
    _, rows, alike = np.unique(looks, return_index=True, return_inverse=True)
    lens = cameras.lens[rows]
    built, void, off_set = blemishes(
        CameraStates(cameras.eyes[rows], Lens(lens.half_size * _ROAMING, lens.shift), cameras.axes[rows]),
        [blocking.principals[actor] for actor in framing.principals],
        frames[rows],
        blocking.excerpt.times[frames[rows]],
        blocking.sets[framing.cast[0]],
        framing.location.set_rays,
    )

    # Where every camera has the void, as on a bare plane, a wider shot would be no better for it.
    least = np.full(len(blocking.samples), np.inf)
    np.minimum.at(least, samples, void[alike])
    return built[alike] * (1 - passing) + (void + off_set)[alike] - least[samples]


def _sees_the_wings(location: Location, cameras: CameraStates, samples: Ints) -> Bools:
    """Which cameras (m,) have an actor in the picture who is in the wings, as through a door from straight ahead."""
    assert cameras.axes is not None
    blocking = location.blocking
    frames = blocking.samples[samples]
    is_seen = np.zeros(len(frames), bool)
    for actor, in_the_wings in zip(blocking.principals, blocking.in_the_wings, strict=True):
        rows = np.flatnonzero(in_the_wings[frames])
        eyes = cameras.eyes[rows]
        centres = actor.centres[frames[rows]]
        is_framed = in_picture(cameras.lens[rows], cameras.axes[rows], eyes, centres[:, None])[:, 0]
        is_seen[rows] |= is_framed & ~hidden(location.set_rays, eyes, centres, blocking.excerpt.times[frames[rows]], 0)
    return is_seen


def _intrusion(own: list[int], cameras: CameraStates, picture: Picture) -> Floats:
    """How much (m,) other people spoil a picture of some actors. One is welcome at its edge, as a shoulder in front."""
    is_other = ~np.isin(np.arange(picture.depths.shape[1]), own)
    outwards = abs(picture.places[..., EYES, 0])
    inside = (1 - outwards) * picture.depths * cameras.lens.half_size[:, :1]
    larger = picture.depths[:, own].min(axis=1, keepdims=True) / picture.depths
    is_in_front = larger > 1 / FOREGROUND
    is_a_shoulder = is_in_front & ~picture.faces & is_close(picture.spans[:, own[:1]])
    as_a_shoulder = np.interp(outwards, *_TOO_CENTRAL) + np.clip(larger - 3, 0, 1)
    as_a_bystander = np.where(is_in_front, 1, 0.5)
    spoiling = np.interp(inside, *_AS_A_SLIVER) + (inside > 0) * np.where(is_a_shoulder, as_a_shoulder, as_a_bystander)

    apart = length(picture.ways[:, own, None] - picture.ways[:, None]) * picture.depths[:, own, None]
    counts = (np.array(own)[:, None] != np.arange(len(is_other))) & picture.framed[:, None, :, EYES]
    return (is_other * spoiling).max(axis=1) + (counts * np.interp(apart, *_IN_LINE)).max(axis=(1, 2))


def _stray_limbs(framing: Framing, cameras: CameraStates, picture: Picture, frames: Ints) -> Bools:
    """Which pictures (m,) have part of someone well in front of their actors, without that one's head."""
    assert cameras.axes is not None
    nearest = picture.depths[:, framing.principals].min(axis=1)
    has_one = np.zeros(len(frames), bool)
    for other, actor in enumerate(framing.blocking.principals):
        is_due = ~_maybe_in(picture)[:, other] & (picture.depths[:, other] < nearest) & actor.rendered[frames]
        rows = np.flatnonzero(is_due & (other not in framing.actors))
        spots = in_camera(cameras.axes[rows], actor.spots[frames[rows], :, 0] - cameras.eyes[rows, None])
        has_one[rows] |= cameras.lens[rows].frames(spots).any(axis=1)
    return has_one


def _of_movement(framing: Framing, cameras: CameraStates, eyes: Sequence[Floats], frames: Ints) -> Floats:
    """How a camera at eyes (m, 3) before, at and after some frames must pan and travel, to stay on the actors."""
    blocking = framing.blocking
    middles = np.mean([blocking.excerpt.subjects[actor].face.eyes for actor in framing.actors], axis=0)
    middles = blurred_between(blocking.jumps, middles, SWAY * blocking.fps)
    moments = blocking.round_about(frames)
    seconds = np.maximum(moments[1] - moments[0], 1) / blocking.fps
    before, now, after = (split(middles[own] - eye)[0] for own, eye in zip(moments, eyes, strict=True))
    widths = 2 * np.arctan(cameras.lens.half_size.min(axis=1))
    panning = length(after - before) / (2 * seconds) / widths
    whipping = length(after - 2 * now + before) / seconds**2 / widths
    surging = length(eyes[2] - 2 * eyes[1] + eyes[0]) / seconds**2
    return WEIGHTS.panning * panning + WEIGHTS.jerking * (whipping**2 + surging**2 / 2)


def _touches(location: Location, eyes: Sequence[Floats], frames: Ints) -> Bools:
    """Whether (m,) a camera is too near to a surface or a person, or goes through one."""
    rays = location.casters.bulk
    times = location.blocking.excerpt.times[frames]
    before, now, after = eyes
    touches = rays.clearance(now, 1.4 * CLEARANCE, times).face != MISS
    moves = np.flatnonzero((before != after).any(axis=1))
    touches[moves] |= rays.blocked(before[moves], after[moves], times[moves])
    for actor in location.blocking.principals:
        touches |= actor.rendered[frames] & (actor.gap(now, frames) < PERSONAL_SPACE / 2)
    return touches
