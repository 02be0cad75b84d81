"""Where a crew would put a camera for a framing: round each of its marks, and alongside actors who travel.

The profile gives the distance and the height. A wall draws a camera in, on a wider prime lens.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import TINY, UP, Bools, Floats, Ints, dot, knots_for, length, resample, split, widened
from ...geometry.pose import aim_along, around, wrap
from ...geometry.track import between_cuts, blurred_between, slopes_of
from ...goals.composition.objective import Objective
from ...goals.composition.terms import HEAVY
from ...picture.rules import GOING, JUMP_ANGLE
from ...shot.sizes import PRIMES, WIDE_LENS
from ..story.blocking import INTERVAL, NOBODY
from .setups import Framing, Setup

_FILLED = 0.86  # the share of the picture that what must be shown may take
_MOSTLY = 85  # per cent of a mark's samples in which it fits
_STRAY = 1 / 3  # of the camera's distance, by which actors may move and keep their mark
_FROM_WALLS = 0.35  # metres
_FROM_THE_FRONT = np.radians([-40, -15, 15, 40])
_OVER_THE_FURNITURE = 0.35  # metres higher that a camera on people in a room is tried too
_OVER_EACH_HEAD = 0.3  # metres that a camera rises for each actor beyond three


class SetupSamples(NamedTuple):
    """A setup, and the samples at which it may serve."""

    setup: Setup
    samples: Ints


class Mark(NamedTuple):
    """A place (3,) and a bearing that actors keep to at the samples in `own`, and are close to at those in `near`."""

    place: Floats
    bearing: float
    own: Ints
    near: Ints


def setups_for(framing: Framing) -> Iterator[SetupSamples]:
    for mount in framing.kind.mounts:
        if mount == "free":
            yield from _travelling(framing)
        else:
            yield from _standing(framing, mount)


def on_the_path(framing: Framing, lead: int, samples: Ints) -> SetupSamples:
    """A camera ahead of the actors on their own path, or behind them with a `lead` of -1. It gets round any corner."""
    frames = framing.blocking.samples[samples]
    (objective, *_) = framing.objectives
    ways, _ = split((_further_along(framing, lead) - framing.course)[frames] * [1, 1, 0])
    lenses = _lenses(framing)[:1]
    distance = np.median([_distances(framing, objective, frames[[row]], ways[[row]], lenses) for row in _some(frames)])
    offset = UP * _rise(framing, objective, frames)
    return SetupSamples(
        Setup(framing, "free", lenses[0], offset[None], _further_along(framing, lead * float(distance))), samples
    )


def marks_of(places: Floats, ways: Floats, wanted: Bools, radius: float, angle: float) -> Iterator[Mark]:
    """Gathers the wanted samples that are within a radius and an angle, by their places and unit ways (s, 3)."""

    def close_to(place: Floats, way: Floats, slack: float = 1.0) -> Bools:
        return (length(places - place) <= slack * radius) & (ways @ way >= np.cos(min(slack * angle, np.pi)) - TINY)

    free = wanted.copy()
    for first in np.flatnonzero(wanted):
        if not free[first]:
            continue
        own = np.arange(len(free)) == first
        for _ in range(3):  # the mark moves to the middle of its samples
            place = places[own].mean(axis=0)
            way, _ = split(ways[own].mean(axis=0))
            own = close_to(place, way) & free
            own[first] = True
        free &= ~own
        if own.sum() >= min(3, wanted.sum()):
            near = (close_to(place, way, 2) & wanted) | own
            yield Mark(place, float(aim_along(way)[0]), np.flatnonzero(own), np.flatnonzero(near))


def _standing(framing: Framing, mount: str) -> Iterator[SetupSamples]:
    """A master serves however its actors turn."""
    blocking = framing.blocking
    samples = blocking.samples
    widest = max(np.median(length(one.ideal - one.pivots)) for one in framing.objectives)
    radius = _STRAY * float(widest)
    is_master = framing.kind.of == "all"
    places = framing.course[samples]
    for mark in marks_of(places, _ways_ahead(framing), framing.wanted, radius, np.pi if is_master else JUMP_ANGLE):
        frames = blocking.played[samples[mark.own]]
        margin = _FROM_WALLS * framing.scale
        time = blocking.excerpt.times[frames[len(frames) // 2]]
        lenses = _lenses(framing)
        # What stands between the actors, as a vase on their table, is no wall.
        gaps = length(blocking.courses[framing.actors][:, frames] - framing.course[frames])
        between = np.median(gaps.min(axis=0)) / 2

        ways = around(_bearings(framing, mark, frames[0]), 1.0, 0.0)
        ends = []
        fits = np.ones((len(ways), len(lenses)), bool)
        for objective in framing.objectives:
            distances = _distances(framing, objective, frames, ways, lenses)
            middle = mark.place + UP * _rise(framing, objective, frames)
            hits = framing.location.set_rays.cast(middle + between * ways, ways, 2 * distances[:, 0] + margin, time, 0)
            room = between + hits.distance - margin
            fits &= distances <= room[:, None]
            ends.append(middle + ways[:, None] * np.minimum(distances, room[:, None])[..., None])
        fits[:, -1] = True
        widest_plain = max((lenses >= WIDE_LENS).sum() - 1, 0)
        for row, fitting in enumerate(fits.argmax(axis=1).tolist()):
            # A tighter picture may be better than a stretched one, and a nearer camera has less furniture in front.
            for lens in {fitting, widest_plain if framing.is_indoors else min(fitting, widest_plain)}:
                own = _on_mount(mount, np.array([end[row, lens] for end in ends]), ways[row])
                for rise in (0, _OVER_THE_FURNITURE * framing.scale) if framing.is_indoors else (0,):
                    yield SetupSamples(Setup(framing, mount, lenses[lens], own + rise * UP), mark.near)


def _bearings(framing: Framing, mark: Mark, frame: int) -> Floats:
    """The kind's own angles round a mark. A set that has a front adds those from there that are near to one."""
    own = mark.bearing + _angles(framing)
    sets = framing.blocking.sets[framing.cast[0]]
    front = sets.fronts[sets.at[frame]]
    if not front.any():
        return own
    frontal = aim_along(front)[0] + _FROM_THE_FRONT
    is_near = abs(wrap(frontal[:, None] - own)).min(axis=1) < JUMP_ANGLE
    return np.append(own, frontal[is_near])


def _on_mount(mount: str, ends: Floats, outwards: Floats) -> Floats:
    """A mount's places, for a camera that goes from one end (3,) to the other. Rails are level."""
    start, end = ends[[0, -1]]
    if mount == "tripod":
        return ends[:1]
    if mount == "dolly":
        return np.array([start, [*end[:2], start[2]]])
    chord, travel = split(end - start)
    sideways = np.cross(UP, outwards)
    back, _ = split(outwards + sideways - dot(outwards + sideways, chord) * chord)
    return np.array([start, end, (start + end) / 2 + max(travel, 2) * back])


def _travelling(framing: Framing) -> Iterator[SetupSamples]:
    """Each keeps one offset from the actors for as long as they keep their heading. Two more go on their own path."""
    samples = framing.blocking.samples
    is_going = framing.wanted & (framing.speeds[samples] > GOING)
    if not is_going.any():
        return
    (objective, *_) = framing.objectives
    headings, _ = split(slopes_of(framing.course, framing.blocking.jumps)[samples] * [1, 1, 0])
    lenses = _lenses(framing)[:1]
    for mark in marks_of(np.zeros_like(headings), headings, is_going, 1.0, JUMP_ANGLE):
        frames = samples[mark.own]
        angles = _angles(framing) - (np.pi / 2 if framing.kind.of == "pair" else 0)  # two who walk are side by side
        ways = around(mark.bearing + angles, 1.0, 0.0)
        offsets = ways * _distances(framing, objective, frames, ways, lenses) + UP * _rise(framing, objective, frames)
        near = _with_setting_off(framing, mark.near)
        yield from (SetupSamples(Setup(framing, "free", lenses[0], one[None], framing.course), near) for one in offsets)
    going = np.flatnonzero(is_going)
    for lead in (1, -1):
        yield on_the_path(framing, lead, going)._replace(samples=_with_setting_off(framing, going))


def _angles(framing: Framing) -> Floats:
    return np.unique(wrap(np.radians(np.outer(framing.kind.angles, [1, -1]))))


def _lenses(framing: Framing) -> Floats:
    """The kind's own focal length, and then the shorter primes."""
    own = round(framing.kind.lens)
    return np.append(own, PRIMES[own > PRIMES][::-1])


def _distances(framing: Framing, objective: Objective, frames: Ints, ways: Floats, lenses: Floats) -> Floats:
    """How far off (w, l) a camera must be along some level ways (w, 3), on each of some lenses (l,).

    That is the profile's own distance or, if it is more, the least from which all that must be shown fits. What a
    light constraint asks for need only fit from top to bottom, so an upright master may let hands go out at its sides.
    """
    frames = frames[_some(frames)]
    asked = np.median(length((objective.ideal - objective.pivots)[frames, :2])) * lenses / framing.kind.lens
    phase = objective.scorings[objective.phase_at[frames[len(frames) // 2]]].phase
    terms = [term for term in phase.terms if term.constraint.shows]
    boxes = [phase.subjects[term.subject].corners[frames] for term in terms]
    weights = np.repeat([term.constraint.weight for term in terms], boxes[0].shape[1])
    points = np.concatenate(boxes, axis=1) - framing.course[frames, None]
    nearer = points @ ways.T
    is_heavy = weights >= HEAVY * weights.max()
    across = np.where(is_heavy[:, None], points @ np.cross(UP, ways).T, 0)
    up = points[..., 2:]
    reaches = [abs(one - (one.min(axis=1, keepdims=True) + one.max(axis=1, keepdims=True)) / 2) for one in (across, up)]
    per_millimetre = np.maximum(reaches[0] / framing.picture[0], reaches[1] / framing.picture[1]) / _FILLED
    needed = (nearer[..., None] + per_millimetre[..., None] * lenses).max(axis=1)
    return np.maximum(np.sort(needed, axis=0)[(len(frames) - 1) * _MOSTLY // 100], asked)


def _some(frames: Ints) -> Ints:
    """The indices of a dozen of some frames, evenly spaced."""
    return knots_for(len(frames), len(frames) / 12) if len(frames) > 1 else np.zeros(1, int)


def _rise(framing: Framing, objective: Objective, frames: Ints) -> float:
    """How far above the actors' eyes a camera is. One on many looks over the nearest heads, but stays in the room."""
    heights = objective.ideal[frames, 2]
    over_heads = _OVER_EACH_HEAD * np.clip(len(framing.actors) - 3, 0, 4) * framing.scale
    ceiling = framing.blocking.excerpt.ceiling_at(frames) - _FROM_WALLS * framing.scale
    return float(np.median(heights + np.clip(ceiling - heights, 0, over_heads) - framing.course[frames, 2]))


def _with_setting_off(framing: Framing, samples: Ints) -> Ints:
    """A travelling camera may run a little before its actors do, and after."""
    is_near = np.isin(np.arange(len(framing.wanted)), samples)
    return np.flatnonzero(widened(is_near, 3) & framing.wanted)


def _ways_ahead(framing: Framing) -> Floats:
    """What angles count from at each sample (s, 3): a group's line, the way to a partner, or else a face's front."""
    blocking = framing.blocking
    samples = blocking.samples
    first, *others = framing.actors
    partners = others[0] if others else blocking.partners[first]
    line, _ = split((blocking.courses[partners, samples] - blocking.courses[first, samples]) * [1, 1, 0])
    if others:
        return line
    facing = blocking.facing[first, samples]
    plays_to_partner = (partners != NOBODY) & (dot(line, facing) > 0.5)
    return np.where(plays_to_partner[:, None], line, facing)


def _further_along(framing: Framing, metres: float) -> Floats:
    """The course (n, 3) that is so far ahead of the actors on their own path. Beyond its ends, that goes straight."""
    blocking = framing.blocking
    facing = blocking.facing[framing.actors[0]]
    parts = []
    for frames in between_cuts(blocking.jumps, blocking.count):
        path = framing.course[frames]
        reach = 2 * abs(metres)
        path = np.vstack([path[0] - reach * facing[frames][0], path, path[-1] + reach * facing[frames][-1]])
        along = np.append(0, (length(np.diff(path, axis=0)) + TINY).cumsum())
        parts.append(resample(path, along, along[1:-1] + metres))
    return blurred_between(blocking.jumps, np.concatenate(parts), INTERVAL * blocking.fps)
