"""Rates what a setup shows at one sample, whatever the story is doing then."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from ..audit.continuity import as_bits
from ..geometry.arrays import Bools, Floats, Ints, dot, length, split
from ..geometry.camera_states import CameraStates
from ..geometry.pose import in_camera
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import PERSON
from ..visibility import visibility
from ..visibility.actors import CHEST, EYES, LEGIBLE, MOUTH, Sighting, sighting
from .blocking import INTERVAL, TRAVELLING, Blocking
from .framing import Framing
from .setups import AnySetup, Setup, cameras_of
from .weights import WEIGHTS

# How well a face reads, by the degrees that it is turned from the camera, and by the metres of span.
_BY_TURN = ([0, 12, 50, 80, 92, 100], [0.95, 1, 1, 0.85, 0.6, 0])
_BY_SPAN = ([1.3, 0.92 * LEGIBLE, 1.05 * LEGIBLE, 8], [1, 0.85, 0.45, 0.1])
_CLEARANCE = 0.22  # metres from any surface
_PERSONAL_SPACE = 0.5  # metres from anyone's eyes, in plan
_SIZE_SLACK = 0.12  # as a natural logarithm
_GENTLE_TILT = np.radians(15)
_BOBBING = 0.2  # of half the picture
_FOREGROUND = 0.7  # of the way to the actors
_THROUGH_THE_PICTURE = np.array(list(product([-0.8, -0.4, 0.4, 0.8], [-0.45, 0.45])))
_HALF_A_BODY = 0.24  # metres
_HALF_A_HEAD = 0.11  # metres
_LOOMING = 2.6  # times larger than the actor, from which a shoulder in the foreground is a blot


@dataclass(frozen=True)
class Pictures:
    """For m pictures of p principals. `costs` (m,) are for each second that one is shown.

    `faces` (m, p) say how well each face reads, from 0 to 1. `shown` (m,) and `whole` (m,) are sets of actors, as
    bits: those who are seen, and those who are from head to foot. Each picture is mainly of its `lead` (m,), at a
    `span` (m,) in a person's metres.
    """

    costs: Floats
    faces: Floats
    shown: Ints
    whole: Ints
    lead: Ints
    span: Floats

    def __getitem__(self, rows: Ints) -> "Pictures":
        return Pictures(*(getattr(self, key.name)[rows] for key in fields(self)))


def pictures_of(
    setups: Sequence[AnySetup],
    chosen: Ints,
    samples: Ints,
    framing: Framing | None,
    blocking: Blocking,
    casters: Casters,
    set_rays: RayCaster,
) -> Pictures:
    """The picture of a chosen setup (m,) at each sample (m,). All have the one framing, or are the user's cameras."""
    frames = blocking.samples[samples]
    times = blocking.excerpt.times[frames]
    earlier, later = _neighbours(blocking, frames)
    before, now, after = (cameras_of(setups, chosen, moment) for moment in (earlier, frames, later))
    seen = sighting(now, blocking.principals, frames, times, casters.bulk)
    spans = np.column_stack(
        [actor.face.as_a_persons(seen.framed.spans[:, index]) for index, actor in enumerate(blocking.principals)]
    )
    facing = _facing(blocking, seen, frames)
    faces = facing * np.interp(spans, *_BY_SPAN)

    is_stage_empty = ~blocking.present[:, frames].any(axis=0)
    costs = WEIGHTS.faceless * (1 - np.minimum(2 * facing.max(axis=1), 1))
    costs += WEIGHTS.unusable / 2 * (~seen.shown.any(axis=1) & ~is_stage_empty)
    costs += WEIGHTS.unusable * _touches(blocking, casters, before.eyes, now.eyes, after.eyes, frames)
    candidates = (faces + seen.shown) / spans
    if framing:
        own = [actor for actor in framing.actors if actor < len(blocking.principals)]
        candidates[:, own] += 1 + candidates.max(initial=0)
        costs += _of_actors(framing, own, seen, now, frames)
        costs += _of_mount(framing, setups, chosen, frames)
        costs += _of_motion(before, now, after, (later - earlier) / 2 / blocking.fps)
        costs += _of_bobbing(framing, now, frames)
        costs += WEIGHTS.cluttered * _clutter(set_rays, now, length(framing.course[frames] - now.eyes), times)
    else:
        costs += WEIGHTS.offered
    lead = candidates.argmax(axis=1)
    whole = seen.shown & _is_whole(blocking, now, frames)
    lead_spans = spans[np.arange(len(lead)), lead]
    return Pictures(costs, faces.astype(np.float32), as_bits(seen.shown), as_bits(whole), lead, lead_spans)


def _neighbours(blocking: Blocking, frames: Ints) -> tuple[Ints, Ints]:
    """The frames half a sample before and after, or the frame itself where those lie over a jump or an end."""
    edges = np.array([0, *blocking.jumps, blocking.count])
    stretch = np.searchsorted(edges, frames, side="right")
    reach = np.minimum(frames - edges[stretch - 1], edges[stretch] - 1 - frames)
    reach = np.minimum(reach, max(round(INTERVAL * blocking.fps / 2), 1))
    return frames - reach, frames + reach


def _facing(blocking: Blocking, seen: Sighting, frames: Ints) -> Floats:
    """How well (m, p) each face is turned to the camera through a whole sample, or 0 where it is not seen."""
    reach = round(INTERVAL * blocking.fps / 3)
    facing = np.zeros(seen.shown.shape)
    for step in (-reach, 0, reach):
        moments = (frames + step).clip(0, blocking.count - 1)
        fronts = np.stack([actor.face.axes[moments, 0] for actor in blocking.principals], axis=1)
        facing += np.interp(np.degrees(np.arccos(dot(fronts, seen.framed.ways).clip(-1, 1))), *_BY_TURN) / 3
    return facing * (seen.seen[..., EYES] & seen.seen[..., MOUTH])


def _touches(blocking: Blocking, casters: Casters, before: Floats, now: Floats, after: Floats, frames: Ints) -> Bools:
    """Whether (m,) a camera is too near to a surface or a person, or goes through one."""
    times = blocking.excerpt.times[frames]
    touches = casters.bulk.clearance(now, _CLEARANCE, times).face != MISS
    moves = np.flatnonzero((before != after).any(axis=1))
    touches[moves] |= casters.bulk.blocked(before[moves], after[moves], times[moves])
    for actor in blocking.principals:
        offsets = actor.face.eyes[frames] - now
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


def _of_actors(framing: Framing, own: list[int], seen: Sighting, cameras: CameraStates, frames: Ints) -> Floats:
    """The cost (m,) of how the framing's own principals appear."""
    assert cameras.axes is not None
    present = framing.blocking.present[own][:, frames].T
    is_missing = ~seen.seen[:, own] & present[..., None]
    heads = is_missing[..., [EYES, MOUTH]].mean(axis=2)
    is_chest_hidden = is_missing[..., CHEST] & seen.framed.within()[:, own, CHEST]
    costs = WEIGHTS.hidden * (heads + is_chest_hidden / 3).sum(axis=1) / np.sqrt(len(own))
    costs += WEIGHTS.tilted * np.maximum(np.arcsin(abs(cameras.axes[:, 2, 2])) - _GENTLE_TILT, 0)
    if not framing.is_whole:
        facing = np.interp(np.degrees(seen.framed.turns[:, own]), *_BY_TURN)
        costs += WEIGHTS.turned_away * (1 - facing).mean(axis=1)
    if framing.is_whole or not framing.is_single:
        places = cameras.lens.places(in_camera(cameras.axes, framing.points[frames] - cameras.eyes[:, None]))
        edge = 0.95 if framing.is_whole else 0.75
        costs += WEIGHTS.cropped * np.clip((abs(places).max(axis=(1, 2)) - edge) / 0.1, 0, 3)
    if framing.is_single:
        spans = seen.framed.spans[:, own[0]]
        slack = _SIZE_SLACK * (3 if framing.is_whole else 1)
        costs += WEIGHTS.off_size * np.maximum(abs(np.log(spans / framing.span + 1e-9)) - slack, 0)
    return costs + WEIGHTS.intruder * _intrusion(framing, own, seen, cameras)


def _intrusion(framing: Framing, own: list[int], seen: Sighting, cameras: CameraStates) -> Floats:
    """How much (m,) other principals spoil the picture. One is welcome at its edge, with their back to the camera."""
    others = [actor for actor in range(seen.shown.shape[1]) if actor not in own]
    if not others:
        return np.zeros(len(cameras.eyes))
    framed = seen.framed
    half_widths = framed.depths[:, others] * cameras.lens.half_size[:, :1] + 1e-6
    outwards = abs(framed.places[:, others, EYES, 0]).clip(max=100)
    larger = framed.depths[:, own].min(axis=1, keepdims=True) / (framed.depths[:, others] + 1e-6)
    body_in = 1 - (outwards - _HALF_A_BODY / half_widths)  # how far in from the edge, as a share of half the picture
    head_in = 1 - (outwards - _HALF_A_HEAD / half_widths)
    is_in = body_in > 0
    is_foreground = larger > 1.25
    has_back_turned = framed.turns[:, others] > np.radians(100)
    as_shoulder = np.clip((head_in - 0.75) / 0.3, 0, 1) + np.clip(larger - _LOOMING, 0, 1) + 0.3 * (head_in < 0.1)
    is_cut = body_in < 2 * _HALF_A_BODY / half_widths
    as_bystander = np.where(is_cut, 0.6, 0.25) + 0.6 * is_foreground
    is_over_shoulder = is_foreground & has_back_turned & (not framing.is_whole)
    return (is_in * np.where(is_over_shoulder, as_shoulder, as_bystander)).max(axis=1)


def _of_mount(framing: Framing, setups: Sequence[AnySetup], chosen: Ints, frames: Ints) -> Floats:
    """The cost (m,) of travelling or standing, and of being cramped."""
    travels = np.array([isinstance(setup, Setup) and setup.travels for setup in setups])[chosen]
    cramped = np.array([setup.cramped if isinstance(setup, Setup) else 1.0 for setup in setups])[chosen]
    going = np.clip(framing.speeds[frames] / TRAVELLING - 0.7, 0, 1)
    costs = np.where(travels, WEIGHTS.needless_move * (1 - going), WEIGHTS.left_behind * going)
    return costs + WEIGHTS.distorted * np.log(cramped)


def _of_motion(before: CameraStates, now: CameraStates, after: CameraStates, seconds: Floats) -> Floats:
    """The cost (m,) of a camera's pan and its travel, from its states some seconds (m,) apart."""
    assert before.axes is not None and now.axes is not None and after.axes is not None
    seconds = np.maximum(seconds, 1e-3)
    widths = 2 * np.arctan(now.lens.half_size[:, 0])
    panning = length(after.axes[:, 2] - before.axes[:, 2]) / (2 * seconds) / widths
    whipping = length(after.axes[:, 2] - 2 * now.axes[:, 2] + before.axes[:, 2]) / seconds**2 / widths
    surging = length(after.eyes - 2 * now.eyes + before.eyes) / seconds**2
    return WEIGHTS.panning * panning + WEIGHTS.whipping * whipping**2 + WEIGHTS.surging * surging**2


def _of_bobbing(framing: Framing, cameras: CameraStates, frames: Ints) -> Floats:
    """The cost (m,) of actors who move about in the picture faster than an operator would follow."""
    assert cameras.axes is not None
    blocking = framing.blocking
    reach = round(INTERVAL * blocking.fps / 3)
    depths = length(framing.course[frames] - cameras.eyes)[:, None, None]
    worst = np.zeros(len(frames))
    for step in (-reach, 0, reach):
        moments = (frames + step).clip(0, blocking.count - 1)
        strays = in_camera(cameras.axes, framing.points[moments] - framing.calm_points[moments])[..., :2]
        worst = np.maximum(worst, abs(strays / depths / cameras.lens.half_size[:, None]).max(axis=(1, 2)))
    return WEIGHTS.bobbing * (worst / _BOBBING) ** 2 * (0.3 if framing.is_whole else 1)


def _clutter(set_rays: RayCaster, cameras: CameraStates, distances: Floats, times: Floats) -> Floats:
    """The share (m,) of each picture that is filled by parts of the set well in front of the actors."""
    assert cameras.axes is not None
    slopes = _THROUGH_THE_PICTURE * cameras.lens.half_size[:, None]
    sights, lengths = split(cameras.axes[:, None, 2] + slopes @ cameras.axes[:, :2])
    reach = _FOREGROUND * distances[:, None] * lengths
    return (set_rays.cast(cameras.eyes[:, None], sights, reach, times[:, None], 0).face != MISS).mean(axis=1)
