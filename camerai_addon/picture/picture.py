"""What cameras show of each of several actors. The director chooses by this, and the audit and the labels go by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, dot, split
from ..geometry.lens import CameraStates
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.face import PROFILE
from ..scene.subject import Subject
from .visibility import LOWER_CORNERS, on_near_plane, true_blockers

LEGIBLE = 3.2  # metres of picture height up to which a face shows who is speaking
_TINY = 12.0  # metres of span from which an actor is too small to count as shown

# Where a `Picture` has each of an actor's points.
EYES, MOUTH, CHEST = range(3)
_BY_RAY = [EYES, EYES, MOUTH, CHEST]  # the point that each ray is for, since there is one to each eye
_HEAD_AND_FEET = [3, 4]  # as `_points_of` has them
_RAY_ENDS = [-2, -1, MOUTH, CHEST]


@dataclass(frozen=True)
class Picture:
    """For m cameras and a actors.

    The eyes, mouth and chest are at `places` (m, a, 3, 2), which run from -1 to 1 across the picture, and are infinite
    for an actor who is absent or behind. Some of those (m, a, 3) are `framed`. Of these, the two eyes, the mouth and
    the chest have the `blockers` (m, a, 4) that are in front of them, or MISS.

    All the rest is (m, a). An actor `is_whole` if framed from head to foot. The eyes are at some `depths`, where the
    picture has `spans` and `heights` in a person's metres, which differ only if it is upright. The head is turned from
    the camera by the angle in `turns`, and `looks` to the right of the picture, from -1 to 1.
    """

    places: Floats
    framed: Bools
    blockers: Ints
    is_whole: Bools
    depths: Floats
    spans: Floats
    heights: Floats
    ways: Floats  # (m, a, 3), from the eyes to the camera
    turns: Floats
    looks: Floats

    @cached_property
    def shown(self) -> Bools:
        """Whether (m, a) each actor's eyes or chest are seen."""
        is_seen = self.framed[..., _BY_RAY] & (self.blockers == MISS)
        return is_seen[..., [0, 1, 3]].any(axis=-1) & (self.spans < _TINY)

    @cached_property
    def face_framed(self) -> Bools:
        return self.framed[..., EYES] & self.framed[..., MOUTH]

    @cached_property
    def face_hidden(self) -> Bools:
        """Whether (m, a) at least two of the two eyes and the mouth are blocked."""
        return (self.blockers[..., :3] != MISS).sum(axis=-1) >= 2

    @cached_property
    def turned_away(self) -> Bools:
        return self.turns > PROFILE

    @cached_property
    def faces(self) -> Bools:
        """Whether (m, a) each actor's face is seen, at whatever size."""
        return self.face_framed & ~self.face_hidden & ~self.turned_away

    @cached_property
    def prominence(self) -> Floats:
        """How much (m, a) a picture is about each actor. A face counts most, and more the larger it is."""
        return self.shown * (1 + 2 * self.faces * np.cos(self.turns / 2)) / np.sqrt(self.spans)


def measure(
    cameras: CameraStates,
    actors: Sequence[Subject],
    frames: Ints,
    times: Floats,
    rays: RayCaster,
    clipping: Floats | None = None,
) -> Picture:
    """For cameras (m,) that have axes, each at one of an excerpt's frames, whose `times` (m,) those are.

    Real cameras have `clipping` (m, 2) planes. Those without are only being tried out, and are measured far more
    quickly, with the whole box round another actor's limb taken to be in the way.
    """
    assert cameras.axes is not None
    points = np.stack([_points_of(actor, frames) for actor in actors], axis=1)
    fronts = np.stack([actor.face.axes[frames, 0] for actor in actors], axis=1)
    rendered = np.stack([actor.rendered[frames] for actor in actors], axis=1)

    ahead = in_camera(cameras.axes, points.reshape(len(frames), -1, 3) - cameras.eyes[:, None])
    places = cameras.lens.places(ahead).reshape(*points.shape[:-1], 2)
    depths = ahead[..., 2].reshape(points.shape[:-1])
    places[(depths <= 0) | ~rendered[..., None]] = np.inf
    to_eyes = abs(depths[..., EYES]) + TINY
    unit_spans = cameras.lens.spans_at(np.ones(len(frames)))
    spans = np.column_stack([one.face.as_a_persons(unit_spans * to_eyes[:, row]) for row, one in enumerate(actors)])
    is_inside = (abs(places) <= 1).all(axis=-1)
    if clipping is not None:
        is_inside &= (clipping[:, None, :1] < depths) & (depths < clipping[:, None, 1:])

    is_cast = is_inside[..., _BY_RAY]
    rows, members, _ = np.nonzero(is_cast)
    ends = points[:, :, _RAY_ENDS][is_cast]
    numbers = np.array([actor.number[0] for actor in actors])[members]
    in_front = np.full(is_cast.shape, MISS)
    if clipping is None:
        in_front[is_cast] = rays.between(cameras.eyes[rows], ends, times[rows], numbers).face
    else:
        starts = on_near_plane(cameras.eyes[rows], cameras.axes[rows], clipping[rows, 0], ends[:, None])[:, 0]
        in_front[is_cast] = true_blockers(rays, starts, ends, times[rows], numbers)

    ways, _ = split(cameras.eyes[:, None] - points[:, :, EYES])
    return Picture(
        places=places[:, :, :3],
        framed=is_inside[..., :3],
        blockers=in_front,
        is_whole=is_inside[..., _HEAD_AND_FEET].all(axis=-1),
        depths=to_eyes,
        spans=spans,
        heights=spans * (2 * cameras.lens.half_size[:, 1] / unit_spans)[:, None],
        ways=ways,
        turns=np.arccos(dot(ways, fronts).clip(-1, 1)),
        looks=dot(fronts, cameras.axes[:, None, 0]),
    )


def _points_of(actor: Subject, frames: Ints) -> Floats:
    """The eyes, mouth, chest, head and feet, and then the left eye and the right one (m, 7, 3)."""
    face = actor.face[frames]
    chest = (face.eyes + actor.centres[frames]) / 2
    feet = actor.corners[frames, LOWER_CORNERS].mean(axis=1)
    left, right, mouth = face.features.swapaxes(0, 1)
    return np.stack([face.eyes, mouth, chest, actor.body[frames, 0], feet, left, right], axis=1)
