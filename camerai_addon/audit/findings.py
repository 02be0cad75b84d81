"""What each frame shows of the subject, and what the camera touches."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, batches, dot, length, split
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..picture import visibility
from ..scene.excerpt import TOUCHING
from ..scene.subject import Subject
from ..support.progress import Work
from .footage import Footage

_LIFT = 0.03  # metres towards the eye, so that a floor does not hide the soles that rest on it
_FRAMES_AT_ONCE = 512


@dataclass(frozen=True)
class Findings:
    """What each frame shows, and which triangle is to blame for each fault. MISS stands for no triangle.

    `framed` (n, 8) says which corners are in the picture. `before_corners` (n, 8) and `before_body` (n, 10) are the
    triangles in front of each point. `touched` (n,) is the one that the camera touches or has passed through, and
    `clipped` (n, 4) those that its near plane cuts. `covered` (n,) is the share of the body's outline that is hidden.
    `rendered` (n,) says whether a render shows the subject at all.
    """

    framed: Bools
    before_corners: Ints
    before_body: Ints
    touched: Ints
    clipped: Ints
    covered: Floats
    rendered: Bools

    @property
    def corners_seen(self) -> Ints:
        return (self.framed & (self.before_corners == MISS)).sum(axis=1) * self.rendered

    @property
    def mostly_hidden(self) -> Bools:
        return (self.before_body[:, 1:] != MISS).mean(axis=1) > 0.5

    @property
    def hidden(self) -> Bools:
        return self.mostly_hidden | (self.before_corners != MISS).all(axis=1)

    @property
    def covered_in_part(self) -> Bools:
        """Whether the head, any corner or most of the body is hidden."""
        return self.mostly_hidden | (self.before_corners != MISS).any(axis=1) | (self.before_body[:, 0] != MISS)

    @property
    def in_contact(self) -> Bools:
        return (self.touched != MISS) | (self.clipped != MISS).any(axis=1)


def examine(
    subject: Subject, times: Floats, footage: Footage, casters: Casters, cuts: tuple[int, ...]
) -> Work[Findings]:
    """Casts the audit's rays. Contacts need true clearances, so only they are judged on the exact caster."""

    eyes = footage.eyes

    def blockers(points: Floats, frames: slice) -> Ints:
        starts = visibility.on_near_plane(eyes[frames], footage.axes[frames], footage.clipping[frames, 0], points)
        return visibility.true_blockers(casters.bulk, starts, points, times[frames, None], subject.number[frames, None])

    before_corners = np.empty((len(eyes), 8), int)
    before_body = np.empty((len(eyes), 10), int)
    covered = np.empty(len(eyes))
    for frames in batches(len(eyes), _FRAMES_AT_ONCE):
        before_corners[frames] = blockers(subject.corners[frames], frames)
        before_body[frames] = blockers(subject.body[frames], frames)
        spots, weights = _outline(subject.spots[frames], eyes[frames])
        covered[frames] = (weights * (blockers(spots, frames) != MISS)).sum(axis=1)
        yield frames.start / len(eyes)
    framed = visibility.in_picture(footage.lens, footage.axes, eyes, subject.corners, footage.clipping)
    touched, clipped = _contacts(footage, casters.exact, times, cuts)
    return Findings(framed, before_corners, before_body, touched, clipped, covered, subject.rendered)


def _outline(tilted_spots: Floats, eyes: Floats) -> tuple[Floats, Floats]:
    """Points (n, k, 3) on a body, and the share (n, k) of its outline that each stands for, which is less edge-on."""
    spots, first, second = tilted_spots.transpose(2, 0, 1, 3)
    to_eyes = split(eyes[:, None] - spots)[0]
    normals = np.cross(first - spots, second - spots)
    weights = abs(dot(normals, to_eyes)) / (length(normals) + 1e-20) + TINY
    return spots + _LIFT * to_eyes, weights / weights.sum(axis=1, keepdims=True)


def _contacts(footage: Footage, rays: RayCaster, times: Floats, cuts: tuple[int, ...]) -> tuple[Ints, Ints]:
    eyes = footage.eyes
    near_plane = (footage.clipping[:, :1, None] * footage.lens.corners) @ footage.axes
    near_reach = length(near_plane).max(axis=1)
    gaps = rays.clearance(eyes, max(TOUCHING, near_reach.max()), times)

    last_eyes = np.concatenate([eyes[:1], eyes[:-1]])
    last_eyes[list(cuts)] = eyes[list(cuts)]
    is_touching = (gaps.face != MISS) & (gaps.distance < TOUCHING)
    touched = np.where(is_touching, gaps.face, rays.passed_through(last_eyes, eyes, times))

    close = gaps.distance < near_reach
    clipped = np.full((len(eyes), 4), MISS)
    clipped[close] = rays.between(eyes[close, None], eyes[close, None] + near_plane[close], times[close, None]).face
    return touched, clipped
