"""The actors' blocking: where each stands and goes, which way they face, and who is with whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, blurred, dot, length, runs, split
from ...geometry.rays.caster import Casters, RayCaster
from ...geometry.track import between_cuts, blurred_between, slopes_of
from ...picture.rules import GOING
from ...picture.sets import LONGEST_WAIT, Sets
from ...picture.visibility import walled_off
from ...scene.excerpt import Excerpt, teleports
from ...scene.frame_runs import nearest_among
from ...scene.subject import Subject
from ...shot.placement import STRIDES
from ...shot.treatment import MOST_PRINCIPALS

INTERVAL = 0.5  # seconds from one sample to the next
NOBODY = -1  # in place of an actor
_EARSHOT = 8.0  # metres within which two actors who can see each other are together
_SCREEN = 0.8  # metres of width from which a thing keeps two from seeing each other
_LASTING = 3.0  # samples over which being together, or partners, is smoothed
_NEARER = 0.25  # how much each metre counts against a partner, where looking straight at one counts 1


@dataclass(frozen=True, eq=False)
class Blocking:
    """For the a actors of an excerpt, at its n frames or at its s `samples`, which are frame indices.

    `courses` (a, n, 3) are the eyes without footsteps and sways, and `facing` (a, n, 3) is the heads' fronts without
    glances. `together` (s, a, a) says who is in whose company. Each principal has the frames at which it
    `teleports`, and `jumps` has them all. Each sample stands for the frames from one of the `starts` (s,) on.

    Each principal plays in some `sets`. An actor is `present` (a, n) if rendered, and not in the wings of those.
    """

    excerpt: Excerpt
    samples: Ints
    starts: Ints
    teleports: Sequence[list[int]]
    jumps: tuple[int, ...]
    courses: Floats
    facing: Floats
    together: Bools
    sets: Sequence[Sets]
    present: Bools

    @classmethod
    def of(cls, excerpt: Excerpt, set_rays: RayCaster) -> Self:
        actors = excerpt.subjects
        fps = excerpt.fps
        count = len(excerpt.times)
        own_jumps = [list(teleports(actor.centres)) for actor in actors[:MOST_PRINCIPALS]]
        jumps = tuple(sorted({frame for own in own_jumps for frame in own}))
        starts = np.concatenate([_evenly(frames, INTERVAL * fps) for frames in between_cuts(jumps, count)])
        samples = (starts + np.append(starts[1:], count)) // 2
        sets = [Sets.round(actor, excerpt.times, own, set_rays) for actor, own in zip(actors, own_jumps, strict=False)]
        present = _present(excerpt, sets, set_rays)
        eyes = [actor.face.eyes[_waiting(own)] for actor, own in zip(actors, present, strict=True)]
        courses = np.array([blurred_between(jumps, own, STRIDES * fps) for own in eyes])
        fronts = [actor.level_fronts(actor.face.axes[:, 0]) for actor in actors]
        facing, _ = split(np.array([blurred_between(jumps, own, STRIDES * fps) for own in fronts]))
        together = _together(excerpt, samples, present, set_rays)
        return cls(excerpt, samples, starts, own_jumps, jumps, courses, facing, together, sets, present)

    @property
    def fps(self) -> float:
        return self.excerpt.fps

    @property
    def frames(self) -> range:
        """The scene's numbers for its frames."""
        return range(self.excerpt.frames[0], self.excerpt.frames[-1] + 1)

    @property
    def count(self) -> int:
        """The number of frames."""
        return len(self.excerpt.times)

    @property
    def principals(self) -> Sequence[Subject]:
        """The actors who get shots of their own. They come first."""
        return self.excerpt.subjects[:MOST_PRINCIPALS]

    @cached_property
    def in_the_wings(self) -> Bools:
        """Whether (p, n) each principal is rendered, but has yet to come on or has gone off."""
        return np.array([actor.rendered for actor in self.principals]) & ~self.present[:MOST_PRINCIPALS]

    @cached_property
    def played(self) -> Ints:
        """For each frame (n,), the one that a camera is aimed for. On an empty set, that is the nearest sample's."""
        is_played = self.present.any(axis=0)
        nearest = self.samples[_waiting(is_played[self.samples])][self.sample_at(np.arange(self.count))]
        return np.where(is_played, np.arange(self.count), nearest)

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
        """Whom (p, s) each principal plays to, or NOBODY."""
        count = len(self.principals)
        places = self.courses[:count, self.samples].swapaxes(0, 1)
        appeal = blurred(self.regard - _NEARER * length(places[:, None] - places[:, :, None]), _LASTING)
        is_possible = self.together[:, :count, :count] & ~np.eye(count, dtype=bool)
        best = np.where(is_possible, appeal, -np.inf).argmax(axis=2)
        return np.where(is_possible.any(axis=2), best, NOBODY).T

    def is_settled_indoors(self, actors: Sequence[int]) -> Bools:
        """The samples (s,) round which some principals stand or sit in a room, as they do for a dialogue."""
        is_indoors = np.all([self.sets[actor].indoors[self.samples] for actor in actors], axis=0)
        return is_indoors & (blurred(self.speeds[actors][:, self.samples].max(axis=0), _LASTING) < GOING / 2)

    def sample_at(self, frames: Ints | int) -> Ints:
        """The index of the sample that stands for each frame."""
        return np.searchsorted(self.starts, frames, side="right") - 1

    def round_about(self, frames: Ints) -> list[Ints]:
        """Some frames, between those half a sample before and after them, or less where a jump or an end is nearer."""
        edges = np.array([0, *self.jumps, self.count])
        stretch = np.searchsorted(edges, frames, side="right")
        reach = np.minimum(frames - edges[stretch - 1], edges[stretch] - 1 - frames).clip(
            max=round(INTERVAL * self.fps / 2)
        )
        return [frames - reach, frames, frames + reach]


class Location(NamedTuple):
    """The blocking, its excerpt with spare frames at both ends, casters on all of that, and one on the set alone."""

    blocking: Blocking
    excerpt: Excerpt
    casters: Casters
    set_rays: RayCaster


def _evenly(frames: slice, spacing: float) -> Ints:
    """The starts of equal parts of some frames, each about so long."""
    count = frames.stop - frames.start
    parts = min(max(round(count / spacing), 1), count)
    return frames.start + np.arange(parts) * count // parts


def _present(excerpt: Excerpt, sets: Sequence[Sets], set_rays: RayCaster) -> Bools:
    rendered = np.array([actor.rendered for actor in excerpt.subjects])
    present = rendered.copy()
    for actor, own in enumerate(sets):
        present[actor] &= ~own.wings(excerpt.subjects[actor], excerpt.times, set_rays)
    for start, stop in runs(~present.any(axis=0)):
        if stop - start > LONGEST_WAIT * excerpt.fps:
            present[:, start:stop] = rendered[:, start:stop]
    return present


def _waiting(is_there: Bools) -> Ints:
    """For each frame (n,), the nearest of those (n,) at which someone is there, if there are any."""
    return nearest_among(np.flatnonzero(is_there | ~is_there.any()), range(len(is_there)))


def _together(excerpt: Excerpt, samples: Ints, present: Bools, set_rays: RayCaster) -> Bools:
    """Two are together if they are near and can see each other, or both are with a third.

    Rays go only to the principals, so that a crowd costs in proportion to its size.
    """
    actors = excerpt.subjects
    eyes = np.stack([actor.face.eyes[samples] for actor in actors], axis=1)
    present = present[:, samples].T
    starts = eyes[:, :, None]
    ends = eyes[:, None, :MOST_PRINCIPALS]
    is_walled_off = walled_off(starts, ends + TINY, excerpt.times[samples, None, None], set_rays, _SCREEN)
    is_near = (length(starts - ends) < _EARSHOT) & ~is_walled_off
    linked = np.zeros((len(samples), len(actors), len(actors)), bool)
    linked[:, :, :MOST_PRINCIPALS] = blurred(is_near.astype(float), _LASTING) > 0.5
    linked = (linked | linked.swapaxes(1, 2) | np.eye(len(actors), dtype=bool)) & present[:, None] & present[..., None]
    for principal in range(min(len(actors), MOST_PRINCIPALS)):
        linked |= linked[:, :, principal, None] & linked[:, None, principal]
    return linked
