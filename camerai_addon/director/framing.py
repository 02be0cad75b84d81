"""A framing: who is in the picture and at what size, and the aim that gives it from any place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ..geometry.arrays import TINY, UP, Bools, Floats, Ints, dot, length, split, widened
from ..geometry.pose import aim_along
from ..geometry.track import blurred_between
from ..goals.composition.kinds import ALL_THE_ROOM
from ..scene.excerpt import PERSON
from ..scene.subject import Subject
from ..shot.treatment import SIZES
from .blocking import INTERVAL, Blocking

EYE_LINE = 0.36  # where the eyes are in a close shot, from -1 at the bottom of the picture to 1 at the top
LOOKING_ROOM = 0.2  # how far an actor stands back from the way that they look, as a share of half the picture
LOOKING = 0.2  # the sine of the angle between a look and the camera, from which on it goes to one side
_BACK_OF_THE_HEAD = 0.7  # head sizes beside the eyes, as seen three quarters on
_SKULL = (0.3, 0.38)  # head sizes from the eyes back to its middle, and from there to its side
_HEADROOM = 0.88  # the highest that a crown is, in a shot of the whole body
_SWAY = 0.6  # seconds of an actor's movement that an operator does not follow
_SHOULDERS = 0.3  # metres beside the eyes
_BELOW_THE_EYES = 0.25  # metres that the camera is, for a whole body
_BRIEFEST = 2.0  # seconds for which two must be partners, or several be together, to get a shot
_ENTRANCE = 2.0  # seconds before and after that, in which the shot may wait


@dataclass(frozen=True, eq=False)
class Framing:
    """Some actors at one of `SIZES`. It is of use at the samples (s,) that are `wanted`.

    One that `is_tight` holds their bodies from head to foot, but lets an outstretched hand leave the picture.
    """

    blocking: Blocking
    actors: tuple[int, ...]
    size: str
    wanted: Bools
    is_tight: bool = False

    @property
    def is_single(self) -> bool:
        return len(self.actors) == 1

    @property
    def is_whole(self) -> bool:
        return SIZES[self.size].is_whole

    @property
    def is_close_single(self) -> bool:
        return self.is_single and not self.is_whole

    @property
    def principals(self) -> list[int]:
        """Those of its actors who are not of a crowd. They come first."""
        return [actor for actor in self.actors if actor < len(self.blocking.principals)]

    @property
    def subjects(self) -> list[Subject]:
        return [self.blocking.excerpt.subjects[actor] for actor in self.actors]

    @property
    def nominal_span(self) -> float:
        """The picture's height that the size has at a person."""
        return SIZES[self.size].span

    @cached_property
    def span(self) -> float:
        """The picture's height at these actors that their size calls for. A group may need more."""
        return max(float(subject.face.span_for(self.nominal_span)) for subject in self.subjects)

    @cached_property
    def scale(self) -> float:
        """How large the actors are, where a person is 1."""
        return max(subject.face.stature for subject in self.subjects) / PERSON

    @cached_property
    def points(self) -> Floats:
        """What must be in the picture (n, k, 3): each actor's eyes or, for whole bodies, their boxes' corners."""
        if not self.is_whole:
            return np.stack([subject.face.eyes for subject in self.subjects], axis=1)
        boxes = [_without_arms(subject) if self.is_tight else subject.corners for subject in self.subjects]
        return np.concatenate(boxes, axis=1)

    @cached_property
    def skull(self) -> tuple[Floats, float]:
        """The middle (n, 3) of the first actor's head, without its quickest moves, and its radius."""
        face = self.subjects[0].face
        middles = face.eyes - _SKULL[0] * face.size * face.axes[:, 0]
        return blurred_between(self.blocking.jumps, middles, _SWAY / 2 * self.blocking.fps), _SKULL[1] * face.size

    @cached_property
    def calm_points(self) -> Floats:
        return blurred_between(self.blocking.jumps, self.points, _SWAY * self.blocking.fps)

    @cached_property
    def course(self) -> Floats:
        """The middle of the actors (n, 3), without footsteps, at the height of a camera on them."""
        courses = self.blocking.courses[list(self.actors)]
        middle = (courses.min(axis=0) + courses.max(axis=0)) / 2
        return middle - UP * _BELOW_THE_EYES * self.scale if self.is_whole else middle

    @cached_property
    def speeds(self) -> Floats:
        """How fast (n,) the slowest of them travels."""
        return self.blocking.speeds[list(self.actors)].min(axis=0)

    def angles(self, eyes: Floats, frames: Ints, points: Floats) -> tuple[Floats, Floats]:
        """The least and the most (m, 2) yaw and pitch at which eyes (m, 3) see some of the points (n, k, 3)."""
        ahead, _ = split((self.calm_points[frames].mean(axis=1) - eyes) * [1, 1, 0])
        offsets = points[frames] - eyes[:, None]
        depths = dot(offsets, ahead[:, None])
        leftwards = dot(offsets, np.cross(UP, ahead)[:, None])
        girth = 0.0 if self.is_whole or self.is_single else self.scale * _SHOULDERS
        yaws = aim_along(ahead)[:, 0]
        pitches = np.arctan2(offsets[..., 2], depths)
        least = np.column_stack([yaws + np.arctan2(leftwards - girth, depths).min(axis=1), pitches.min(axis=1)])
        most = np.column_stack([yaws + np.arctan2(leftwards + girth, depths).max(axis=1), pitches.max(axis=1)])
        return least, most

    def rightwards(self, eyes: Floats, frames: Ints) -> Floats:
        """How far (m,) a single's actor looks to the right of the picture, from -1 to 1. A group looks neither way."""
        if not self.is_single:
            return np.zeros(len(frames))
        ahead, _ = split((self.course[frames] - eyes) * [1, 1, 0])
        return dot(self.blocking.facing[self.actors[0], frames], np.cross(ahead, UP))

    def aims(self, eyes: Floats, frames: Ints, half_size: Floats, rightwards: Floats | None = None) -> Floats:
        """The aims (m, 2) that give this framing from eyes (m, 3), through lenses with some half sizes (m, 2)."""
        least, most = self.angles(eyes, frames, self.calm_points)
        yaws, pitches = ((least + most) / 2).T
        if rightwards is None:
            rightwards = self.rightwards(eyes, frames)
        room = self._most_room(eyes, frames, half_size) * np.clip(rightwards / ALL_THE_ROOM, -1, 1)
        if self.is_whole:
            pitches = np.maximum(pitches, most[:, 1] - np.arctan(_HEADROOM * half_size[:, 1]))
        elif self.subjects[0].face.has_body:
            pitches = pitches - np.arctan(EYE_LINE * half_size[:, 1])
        return np.column_stack([yaws - np.arctan(room * half_size[:, 0]), pitches])

    def _most_room(self, eyes: Floats, frames: Ints, half_size: Floats) -> Floats:
        """The looking room (m,), or less in a picture so narrow that the back of the head would leave it."""
        half_widths = length(self.course[frames] - eyes) * half_size[:, 0]
        return np.clip(1 - _BACK_OF_THE_HEAD * self.subjects[0].face.size / (half_widths + TINY), 0, LOOKING_ROOM)


def _without_arms(subject: Subject) -> Floats:
    """The corners (n, 8, 3) of an actor's box, drawn in to the shoulders' width."""
    outwards, reaches = split((subject.corners - subject.face.eyes[:, None]) * [1, 1, 0])
    excess = np.maximum(reaches - _SHOULDERS * subject.face.stature / PERSON, 0)
    return subject.corners - outwards * excess[..., None]


def framings_of(blocking: Blocking, is_upright: bool) -> Iterator[Framing]:
    """Every size of each principal, two-shots of partners, and a master of each company.

    In an upright picture, room for two people's arms makes their faces too small to read, so they get a tight one too.
    """
    samples = blocking.samples
    principals = range(len(blocking.principals))
    for actor in principals:
        for size in SIZES:
            yield Framing(blocking, (actor,), size, blocking.present[actor, samples])

    groups = {}
    for first, second in combinations(principals, 2):
        are_partners = (blocking.partners[first] == second) | (blocking.partners[second] == first)
        groups[(first, second), "medium"] = are_partners
        groups[(first, second), "full"] = are_partners
    companies = blocking.together[:, principals]
    for company in np.unique(companies.reshape(-1, companies.shape[-1]), axis=0):
        if company.sum() > 1:
            groups[tuple(np.flatnonzero(company).tolist()), "full"] = (companies == company).all(axis=2).any(axis=1)
    for (actors, size), wanted in groups.items():
        if wanted.sum() >= min(_BRIEFEST / INTERVAL, len(samples)):
            framing = Framing(blocking, actors, size, widened(wanted, round(_ENTRANCE / INTERVAL)))
            yield framing
            if is_upright and framing.is_whole and len(actors) == 2:
                yield replace(framing, is_tight=True)


def spread_of(framing: Framing, frames: Ints) -> float:
    """How far, at most, the actors usually are from their middle in some frames."""
    courses = framing.blocking.courses[list(framing.actors)][:, frames]
    return float(np.median(length((courses - framing.course[frames])[..., :2]).max(axis=0)))
