"""Where a crew would put a camera for a framing: round each of its marks, and alongside actors who travel."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints, dot, length, resample, split, widened
from ..geometry.pose import aim_along, around, wrap
from ..geometry.rays.caster import RayCaster
from ..geometry.track import between_cuts, blurred_between, slopes_of
from ..shot.treatment import SIZES
from .blocking import ALONE, INTERVAL, TRAVELLING
from .framing import Framing, spread_of
from .lenses import Lenses
from .marks import Mark, marks_of
from .setups import Setup

# Degrees from the way ahead, each on both sides.
_CLOSE_ANGLES = (20, 36, 56)
_WHOLE_ANGLES = (15, 45, 80, 140)
_GROUP_ANGLES = (15, 40, 65, 90, 115, 140, 165)
_TRAVELLING_ANGLES = (12, 35, 60, 90)

_TURN = np.radians(32)  # by which actors may turn and keep their mark
_STRAY = (0.2, 0.4)  # and how far they may go: so many metres, and so many spans
_PLAYS_TO = 0.45  # the cosine within which an actor faces a partner
_AT_THE_EDGE = 1.0  # of half the picture: from the actor to a partner in the foreground
_BESIDE_THE_SHOULDER = (0.3, 0.55)  # metres from that partner's eyes to the line of sight, at least and at most
_BEHIND_THE_SHOULDER = 1.4  # metres
_OVER_THE_SHOULDER = 2.6  # metres between two, up to which there is such a shot
_FROM_WALLS = 0.35  # metres
_OVER_EACH_HEAD = 0.3  # metres that a camera rises for each actor beyond three
_HIGHEST = 1.5  # metres of that, at most
_NEAREST = 0.55  # of the usual distance
_SETTING_OFF = 1.5  # seconds that a travelling camera may run before its actors do, and after
_ON_THE_PATH = 0.5  # seconds over which a course along the actors' own path is smoothed


class Placed(NamedTuple):
    """A setup, and the samples at which it may serve."""

    setup: Setup
    samples: Ints


@dataclass(frozen=True)
class Placer:
    """Places setups in a set. `reach` scales every distance."""

    set_rays: RayCaster
    lenses: Lenses
    reach: float

    def setups(self, framing: Framing) -> Iterator[Placed]:
        yield from self._standing(framing)
        yield from self._travelling(framing)
        if framing.size in ("medium", "full"):
            yield from self._on_the_path(framing)

    def last_resort(self, framing: Framing) -> Placed:
        """A camera behind the actors on their own path, for all the scene. Where they have been, there is room."""
        setup = self._along_path(framing, -1, framing.blocking.samples)
        return Placed(setup, np.arange(len(framing.blocking.samples)))

    def _standing(self, framing: Framing) -> Iterator[Placed]:
        blocking = framing.blocking
        samples = blocking.samples
        empty_stage = np.flatnonzero(~blocking.present[:, samples].any(axis=0))
        for mark in _marks_for(framing):
            frames = samples[mark.own]
            partner = _partner_on(framing, mark)
            angles, distances = self._round_mark(framing, mark, partner)
            ways, _ = split(around(mark.bearing + angles, distances, _rise(framing, mark)))
            margin = _FROM_WALLS * framing.scale
            time = blocking.excerpt.times[frames[len(frames) // 2]]
            room = self.set_rays.cast(mark.place, ways, distances * 1.2 + margin, time).distance - margin
            near = np.union1d(mark.near, empty_stage) if framing.is_whole else mark.near
            for angle, way, distance, most in zip(angles, ways, distances, room, strict=True):
                if most >= _NEAREST * min(distance, self._usual_distance(framing)):
                    offset, millimetres = self.lenses.fitted(framing, frames, mark.place, way, distance, most)
                    cramped = max(distance / length(offset), 1)
                    lens = (millimetres, self.lenses.picture / millimetres)
                    if self.lenses.keeps_its_size(framing, offset, millimetres):
                        yield Placed(Setup(framing, mark.place + offset, *lens, None, angle, cramped), near)

    def _travelling(self, framing: Framing) -> Iterator[Placed]:
        """Each keeps one offset from the actors, as a dolly on a track beside them would."""
        samples = framing.blocking.samples
        ways, _ = split(slopes_of(framing.course, framing.blocking.jumps)[samples] * [1, 1, 0])
        is_going = framing.wanted & (framing.speeds[samples] > TRAVELLING)
        for mark in marks_of(np.zeros_like(ways), ways, is_going, 1.0, _TURN):
            frames = samples[mark.own]
            near = _with_setting_off(framing, mark.near)
            distance = self._distance(framing, frames)
            for angle in _on_both_sides(_TRAVELLING_ANGLES):
                way = around(mark.bearing + angle, 1.0, 0.0)
                offset, millimetres = self.lenses.fitted(framing, frames, framing.course[frames], way, distance, np.inf)
                lens = (millimetres, self.lenses.picture / millimetres)
                if self.lenses.keeps_its_size(framing, offset, millimetres):
                    yield Placed(Setup(framing, offset, *lens, framing.course, angle), near)

    def _on_the_path(self, framing: Framing) -> Iterator[Placed]:
        """One leads the actors along their own path, and one follows them. These get round any corner."""
        samples = framing.blocking.samples
        going = np.flatnonzero(framing.wanted & (framing.speeds[samples] > TRAVELLING))
        for lead in (1, -1) if len(going) else ():
            yield Placed(self._along_path(framing, lead, samples[going]), _with_setting_off(framing, going))

    def _along_path(self, framing: Framing, lead: int, frames: Ints) -> Setup:
        distance = self._distance(framing, frames)
        course = _further_along(framing, lead * distance)
        gap = float(np.median(length(course - framing.course)[frames]))
        millimetres = self.lenses.lens_for(framing, frames, course[frames], gap)
        angle = 0.0 if lead > 0 else np.pi
        return Setup(framing, np.zeros(3), millimetres, self.lenses.picture / millimetres, course, angle)

    def _round_mark(self, framing: Framing, mark: Mark, partner: int) -> tuple[Floats, Floats]:
        """Angles from a mark's bearing, and the distance for each. The first two of a single are over a shoulder."""
        frames = framing.blocking.samples[mark.own]
        if not framing.is_single:
            angles = _on_both_sides(_GROUP_ANGLES)
        else:
            angles = _on_both_sides(_WHOLE_ANGLES if framing.is_whole else _CLOSE_ANGLES)
        if framing.is_single and partner == ALONE:
            angles = np.append(angles, _on_the_line(framing, mark))
        distances = np.full(len(angles), self._distance(framing, frames))
        if partner != ALONE and not framing.is_whole:
            apart = float(np.median(length(framing.blocking.courses[partner, frames] - mark.place)))
            if apart < _OVER_THE_SHOULDER * framing.scale:
                angle, distances[:2] = self._over_the_shoulder(framing, apart, distances[0])
                angles[:2] = [angle, -angle]
        return angles, distances

    def _over_the_shoulder(self, framing: Framing, apart: float, usual: float) -> tuple[float, float]:
        """The angle and the distance that put a partner, who is so far `apart`, just inside the picture's edge."""
        distance = max(usual, apart + _BEHIND_THE_SHOULDER * framing.scale * min(self.reach, 1))
        half_width = framing.span * self.lenses.picture[0] / self.lenses.unit_span * (1 - apart / distance)
        least, most = np.multiply(_BESIDE_THE_SHOULDER, framing.scale)
        return float(np.arctan2(np.clip(_AT_THE_EDGE * half_width, least, most), apart)), distance

    def _usual_distance(self, framing: Framing) -> float:
        size = SIZES[framing.size]
        return self.reach * size.distance * framing.span / size.span

    def _distance(self, framing: Framing, frames: Ints) -> float:
        """A group needs more room the more it is spread out, and the narrower the picture is."""
        narrowness = self.lenses.picture.max() / self.lenses.picture[0]
        return self._usual_distance(framing) + narrowness * spread_of(framing, frames)


def _marks_for(framing: Framing) -> list[Mark]:
    """A master serves however its actors turn. Two who circle each other also get tighter ones, for each way round."""
    places = framing.course[framing.blocking.samples]
    ways = _ways_ahead(framing)
    radius = _STRAY[0] * framing.scale + _STRAY[1] * framing.span
    by_heading = list(marks_of(places, ways, framing.wanted, radius, _TURN))
    if framing.is_single or not framing.is_whole:
        return by_heading
    by_place = list(marks_of(places, ways, framing.wanted, radius, np.pi))
    is_circling = len(framing.actors) == 2 and len(by_heading) > len(by_place)
    return by_place + by_heading if is_circling else by_place


def _rise(framing: Framing, mark: Mark) -> float:
    """How far above a mark its cameras are. One on many looks over the nearest heads, but stays in the room."""
    wanted = min(_OVER_EACH_HEAD * max(len(framing.actors) - 3, 0), _HIGHEST) * framing.scale
    ceiling = framing.blocking.excerpt.ceiling_at(framing.blocking.samples[mark.own]).min()
    return float(np.clip(ceiling - _FROM_WALLS * framing.scale - mark.place[2], 0, wanted))


def _on_both_sides(degrees: tuple[int, ...]) -> Floats:
    return np.radians(np.outer(degrees, [1, -1]).ravel())


def _with_setting_off(framing: Framing, samples: Ints) -> Ints:
    is_near = np.isin(np.arange(len(framing.wanted)), samples)
    return np.flatnonzero(widened(is_near, round(_SETTING_OFF / INTERVAL)) & framing.wanted)


def _ways_ahead(framing: Framing) -> Floats:
    """What angles count from at each sample (s, 3): a group's line, the way to a partner, or else a face's front."""
    blocking = framing.blocking
    samples = blocking.samples
    first = framing.actors[0]
    others = blocking.partners[first] if framing.is_single else framing.actors[1]
    line, _ = split((blocking.courses[others, samples] - blocking.courses[first, samples]) * [1, 1, 0])
    if not framing.is_single:
        return line
    facing = blocking.facing[first, samples]
    plays_to_partner = (others != ALONE) & (dot(line, facing) > _PLAYS_TO)
    return np.where(plays_to_partner[:, None], line, facing)


def _partner_on(framing: Framing, mark: Mark) -> int:
    """Whom a single's actor plays to on a mark, if its bearing is the line to anyone."""
    if not framing.is_single:
        return ALONE
    blocking = framing.blocking
    partner = int(np.bincount(blocking.partners[framing.actors[0], mark.own] - ALONE).argmax()) + ALONE
    line, _ = split((blocking.courses[partner, blocking.samples[mark.own]].mean(axis=0) - mark.place) * [1, 1, 0])
    return partner if line @ around(mark.bearing, 1.0, 0.0) > np.cos(_TURN / 2) else ALONE


def _on_the_line(framing: Framing, mark: Mark) -> Floats:
    """For an actor who does not face a partner, the angle on their line, from which a cut may go to either side."""
    blocking = framing.blocking
    partners = blocking.partners[framing.actors[0], mark.own]
    if (partners == ALONE).any():
        return np.empty(0)
    away = mark.place - blocking.courses[partners, blocking.samples[mark.own]].mean(axis=0)
    return wrap(aim_along(away)[:1] - mark.bearing)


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
    return blurred_between(blocking.jumps, np.concatenate(parts), _ON_THE_PATH * blocking.fps)
