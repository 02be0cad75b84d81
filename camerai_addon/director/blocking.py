"""The actors' blocking: where each stands and goes, which way they face, and who is with whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, blurred, dot, length, split
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.track import blurred_between, slopes_of
from ..scene.excerpt import Excerpt, teleports
from ..scene.subject import Subject
from ..shot.treatment import MOST_PRINCIPALS
from ..visibility.visibility import hidden

INTERVAL = 0.5  # seconds from one sample to the next
TRAVELLING = 0.45  # metres a second
ALONE = -1  # in place of a partner
_STRIDES = 0.9  # seconds over which a walk is smoothed
_GLANCES = 0.8  # seconds over which the way that a head faces is smoothed
_EARSHOT = 8.0  # metres within which two actors who can see each other are together
_LASTING = 3.0  # samples over which being together, or partners, is smoothed
_NEARER = 0.25  # how much each metre counts against a partner, where looking straight at one counts 1


@dataclass(frozen=True, eq=False)
class Blocking:
    """For the a actors of an excerpt, at its n frames or at its s `samples`, which are frame indices.

    `courses` (a, n, 3) are the eyes without footsteps and sways, and `facing` (a, n, 3) is the heads' fronts without
    glances. `together` (s, a, a) says who is in whose company. `jumps` are the frames at which someone teleports.
    """

    excerpt: Excerpt
    samples: Ints
    jumps: tuple[int, ...]
    courses: Floats
    facing: Floats
    together: Bools

    @classmethod
    def of(cls, excerpt: Excerpt, set_rays: RayCaster) -> Self:
        actors = excerpt.subjects
        fps = excerpt.fps
        count = len(excerpt.times)
        steps = min(max(round(count / (INTERVAL * fps)), 1), count)
        samples = ((np.arange(steps) + 0.5) * count / steps).astype(int)
        jumps = tuple(sorted({frame for actor in actors[:MOST_PRINCIPALS] for frame in teleports(actor.centres)}))
        courses = np.array([blurred_between(jumps, actor.face.eyes, _STRIDES * fps) for actor in actors])
        fronts = np.array([blurred_between(jumps, actor.face.axes[:, 0], _GLANCES * fps) for actor in actors])
        facing, _ = split(fronts * [1, 1, 0])
        return cls(excerpt, samples, jumps, courses, facing, _together(excerpt, samples, set_rays))

    @property
    def fps(self) -> float:
        return self.excerpt.fps

    @property
    def count(self) -> int:
        """The number of frames."""
        return len(self.excerpt.times)

    @property
    def principals(self) -> Sequence[Subject]:
        """The actors who get shots of their own. They come first."""
        return self.excerpt.subjects[:MOST_PRINCIPALS]

    @cached_property
    def present(self) -> Bools:
        """Whether (a, n) each actor is there."""
        return np.array([actor.rendered for actor in self.excerpt.subjects])

    @cached_property
    def speeds(self) -> Floats:
        """How fast (a, n) each actor travels, in metres a second."""
        return np.array([length(slopes_of(course, self.jumps)) for course in self.courses]) * self.fps

    @cached_property
    def regard(self) -> Floats:
        """How squarely (s, p, p) each principal faces each of the others, from -1 to 1. It is -1 for one apart."""
        count = len(self.principals)
        places = self.courses[:count, self.samples].swapaxes(0, 1)
        towards, _ = split((places[:, None] - places[:, :, None]) * [1, 1, 0])
        squareness = dot(towards, self.facing[:count, self.samples].swapaxes(0, 1)[:, :, None])
        return np.where(self.together[:, :count, :count] & ~np.eye(count, dtype=bool), squareness, -1)

    @cached_property
    def partners(self) -> Ints:
        """Whom (p, s) each principal plays to, or ALONE."""
        count = len(self.principals)
        places = self.courses[:count, self.samples].swapaxes(0, 1)
        appeal = blurred(self.regard - _NEARER * length(places[:, None] - places[:, :, None]), _LASTING)
        is_possible = self.together[:, :count, :count] & ~np.eye(count, dtype=bool)
        best = np.where(is_possible, appeal, -np.inf).argmax(axis=2)
        return np.where(is_possible.any(axis=2), best, ALONE).T

    def sample_at(self, frames: Ints) -> Ints:
        """The index of the sample that stands for each frame."""
        return (np.asarray(frames) * len(self.samples) // self.count).clip(0, len(self.samples) - 1)

    def through_sample(self, frames: Ints) -> list[Ints]:
        """Some frames, and those a third of a sample before and after them."""
        reach = round(INTERVAL * self.fps / 3)
        return [(frames + step).clip(0, self.count - 1) for step in (-reach, 0, reach)]


class Location(NamedTuple):
    """The blocking, casters on all that is there, and one on the set alone."""

    blocking: Blocking
    casters: Casters
    set_rays: RayCaster


def _together(excerpt: Excerpt, samples: Ints, set_rays: RayCaster) -> Bools:
    """Two are together if they are near and can see each other, or both are with a third.

    Rays go only to the principals, so that a crowd costs in proportion to its size.
    """
    actors = excerpt.subjects
    eyes = np.stack([actor.face.eyes[samples] for actor in actors], axis=1)
    present = np.stack([actor.rendered[samples] for actor in actors], axis=1)
    starts = eyes[:, :, None]
    ends = eyes[:, None, :MOST_PRINCIPALS]
    is_walled_off = hidden(set_rays, starts, ends + TINY, excerpt.times[samples, None, None], 0)
    is_near = (length(starts - ends) < _EARSHOT) & ~is_walled_off
    linked = np.zeros((len(samples), len(actors), len(actors)), bool)
    linked[:, :, :MOST_PRINCIPALS] = blurred(is_near.astype(float), _LASTING) > 0.5
    linked = (linked | linked.swapaxes(1, 2) | np.eye(len(actors), dtype=bool)) & present[:, None] & present[..., None]
    for principal in range(min(len(actors), MOST_PRINCIPALS)):
        linked |= linked[:, :, principal, None] & linked[:, None, principal]
    return linked
