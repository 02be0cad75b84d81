"""What cameras show of each of several actors. The director and the continuity audit both ask here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, dot, split
from ..geometry.camera_states import CameraStates
from ..geometry.lens import Lens
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.face import PROFILE
from ..scene.subject import Subject
from .visibility import blockers, true_blockers

LEGIBLE = 3.2  # metres of picture height up to which a face shows who is speaking
_TINY = 12.0  # metres of span from which an actor is too small to count as shown
_CHEST = 0.5  # of the way from the eyes to the middle of the body

# Where a `Framed` has each of an actor's points.
EYES = 0
MOUTH = 1
CHEST = 2


class Framed(NamedTuple):
    """Where a actors are in the pictures of m cameras, whatever is in the way.

    Each has three `points` (m, a, 3, 3), at some `places` (m, a, 3, 2) that run from -1 to 1 across the picture, and
    are far outside it for an actor who is absent or behind. The eyes are at some `depths` and `spans` (m, a),
    `ways` (m, a, 3) lead from the eyes to the camera, and `turns` (m, a) are the angles of the heads from those.
    """

    points: Floats
    places: Floats
    depths: Floats
    spans: Floats
    ways: Floats
    turns: Floats

    def within(self, share: float = 1.0) -> Bools:
        """Which points (m, a, 3) are within a share of the picture."""
        return (abs(self.places) <= share).all(axis=-1) & (self.spans < _TINY)[..., None]


@dataclass(frozen=True)
class Sighting:
    """The same, and which points (m, a, 3) are `seen`: in the picture and unblocked."""

    framed: Framed
    seen: Bools

    @cached_property
    def shown(self) -> Bools:
        """Whether (m, a) each actor's eyes or chest are seen."""
        return self.seen[..., EYES] | self.seen[..., CHEST]

    @cached_property
    def faces(self) -> Bools:
        """Whether (m, a) each actor's face is seen."""
        return self.seen[..., EYES] & self.framed.within()[..., MOUTH] & (self.framed.turns <= PROFILE)


def framed_by(cameras: CameraStates, actors: Sequence[Subject], frames: Ints) -> Framed:
    """For cameras that have axes, each at one of an excerpt's frames (m,)."""
    assert cameras.axes is not None
    points = np.stack([_points_of(actor, frames) for actor in actors], axis=1)
    fronts = np.stack([actor.face.axes[frames, 0] for actor in actors], axis=1)
    rendered = np.stack([actor.rendered[frames] for actor in actors], axis=1)
    seen = in_camera(cameras.axes, points.reshape(len(frames), -1, 3) - cameras.eyes[:, None])
    places = cameras.lens.places(seen).reshape(*points.shape[:-1], 2)
    depths = seen[..., 2].reshape(points.shape[:-1])
    places[(depths <= 0) | ~rendered[..., None]] = np.inf
    to_eyes = abs(depths[..., EYES]) + TINY
    spans = cameras.lens.spans_at(to_eyes.T).T
    ways, _ = split(cameras.eyes[:, None] - points[:, :, EYES])
    return Framed(points, places, to_eyes, spans, ways, np.arccos(dot(ways, fronts).clip(-1, 1)))


def sighting(
    cameras: CameraStates,
    actors: Sequence[Subject],
    frames: Ints,
    times: Floats,
    rays: RayCaster,
    is_rough: bool = False,
) -> Sighting:
    """As `framed_by`, with rays to the points that are in the picture. `times` (m,) are those of the frames.

    A look that `is_rough` is far quicker, and takes the whole box round another actor's limb to be in the way.
    """
    find = blockers if is_rough else true_blockers
    framed = framed_by(cameras, actors, frames)
    seen = framed.within()
    rows, members, _ = np.nonzero(seen)
    numbers = np.array([actor.number[0] for actor in actors])
    seen[seen] = find(rays, cameras.eyes[rows], framed.points[seen], times[rows], numbers[members]) == MISS
    return Sighting(framed, seen)


def persons_spans(seen: Sighting, actors: Sequence[Subject]) -> Floats:
    """The spans (m, a) at which the actors are seen, as those that would show as much of a person."""
    return np.column_stack([actor.face.as_a_persons(seen.framed.spans[:, row]) for row, actor in enumerate(actors)])


def persons_heights(seen: Sighting, actors: Sequence[Subject], lens: Lens) -> Floats:
    """The same, but with all of an upright picture's height, which says how small a face is in it."""
    taller = 2 * lens.half_size[:, 1] / lens.spans_at(np.ones(()))
    return persons_spans(seen, actors) * taller[:, None]


def _points_of(actor: Subject, frames: Ints) -> Floats:
    face = actor.face[frames]
    chest = face.eyes + _CHEST * (actor.centres[frames] - face.eyes)
    return np.stack([face.eyes, face.features[:, 2], chest], axis=1)
