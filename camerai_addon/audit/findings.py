"""What each frame shows of the subject, and what the camera touches."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, batches, blurred, dot, length, split
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..picture import visibility
from ..scene.excerpt import TOUCHING
from ..scene.subject import Subject
from ..support.progress import Work
from .footage import Footage

_LIFT = 0.03  # metres towards the eye, so that a floor does not hide the soles that rest on it
_FRAMES_AT_ONCE = 512
_POOLED = 24  # spots: where a frame has few, its shares are smoothed over the frames that have this many


@dataclass(frozen=True)
class Findings:
    """What each frame shows, and which triangle is to blame for each fault. MISS stands for no triangle.

    `framed` (n, 8) says which corners are in the picture. `before_corners` (n, 8) and `before_body` (n, 10) are the
    triangles in front of each point. `touched` (n,) is the one that the camera touches or has passed through, and
    `clipped` (n, 4) those that its near plane cuts. `covered` (n,) is the share of the body's outline that is hidden.
    `rendered` (n,) says whether a render shows the subject at all.

    The rest (n,) is measured on the body itself. Some of it is `in_frame`, and some of that `in_view`. `missed` is the
    share of its outline that is hidden or out of the picture, and `covered_in_frame` the hidden share of what is
    framed. `body_framed` (n, 10) says which of the points of `before_body` are in the picture.
    """

    framed: Bools
    before_corners: Ints
    before_body: Ints
    touched: Ints
    clipped: Ints
    covered: Floats
    rendered: Bools
    in_frame: Bools
    in_view: Bools
    missed: Floats
    covered_in_frame: Floats
    body_framed: Bools

    @property
    def corners_seen(self) -> Ints:
        return (self.framed & (self.before_corners == MISS)).sum(axis=1) * self.rendered

    @property
    def mostly_hidden(self) -> Bools:
        return (self.before_body[:, 1:] != MISS).mean(axis=1) > 0.5

    @property
    def top_in_view(self) -> Bools:
        return self.body_framed[:, 0] & (self.before_body[:, 0] == MISS)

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

    def is_framed(points: Floats, frames: slice = slice(None)) -> Bools:
        lens = footage.lens[frames]
        return visibility.in_picture(lens, footage.axes[frames], eyes[frames], points, footage.clipping[frames])

    before_corners = np.empty((len(eyes), 8), int)
    before_body = np.empty((len(eyes), 10), int)
    covered, spots_framed, spots_seen = np.empty((3, len(eyes)))
    for frames in batches(len(eyes), _FRAMES_AT_ONCE):
        before_corners[frames] = blockers(subject.corners[frames], frames)
        before_body[frames] = blockers(subject.body[frames], frames)
        spots, weights = _outline(subject.spots[frames], eyes[frames])
        is_blocked = blockers(spots, frames) != MISS
        framed_weights = weights * is_framed(spots, frames)
        covered[frames] = (weights * is_blocked).sum(axis=1)
        spots_framed[frames] = framed_weights.sum(axis=1)
        spots_seen[frames] = (framed_weights * ~is_blocked).sum(axis=1)
        yield frames.start / len(eyes)

    # A frame of a long shot has so few spots that all may miss a close view, which these points are then in.
    framed = is_framed(subject.corners)
    body_framed = is_framed(subject.body)
    in_frame = (spots_framed > 0) | body_framed.any(axis=1)
    in_view = (spots_seen > 0) | (body_framed & (before_body == MISS)).any(axis=1)
    in_view |= (framed & (before_corners == MISS)).all(axis=1)
    if face := subject.known_face:
        face_framed = is_framed(face.features)
        in_frame |= face_framed.any(axis=1)
        in_view |= (face_framed & (blockers(face.features, slice(None)) == MISS)).any(axis=1)

    pooling = _POOLED / subject.spots.shape[1]
    share_framed = blurred(spots_framed, pooling)
    share_seen = blurred(spots_seen, pooling)
    in_view |= (framed & (before_corners == MISS)).any(axis=1) & (share_seen > 0)  # a sliver that its own spots miss
    in_frame |= in_view
    touched, clipped = _contacts(footage, casters.exact, times, cuts)
    return Findings(
        framed=framed,
        before_corners=before_corners,
        before_body=before_body,
        touched=touched,
        clipped=clipped,
        covered=covered,
        rendered=subject.rendered,
        in_frame=in_frame,
        in_view=in_view & subject.rendered,
        missed=1 - share_seen,
        covered_in_frame=(share_framed - share_seen) / np.maximum(share_framed, TINY),
        body_framed=body_framed,
    )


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
