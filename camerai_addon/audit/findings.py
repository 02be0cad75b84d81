"""What each frame shows of the subject, and what the camera touches."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, batches, dot, length, split
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import TOUCHING
from ..scene.subject import Subject
from ..support.progress import Work
from ..visibility import visibility
from .footage import Footage

_LIFT = 0.03  # metres towards the eye, so that a floor does not hide the soles that rest on it
_FRAMES_AT_ONCE = 512


@dataclass(frozen=True)
class Findings:
    """What each frame shows, and which triangle is to blame for each fault. MISS stands for no triangle.

    `framed` (n, 8) says which corners are in the picture. `before_corners` (n, 8) and `before_body` (n, 10) are the
    triangles in front of each point. `touched` (n,) is the one that the camera touches or has passed through, and
    `clipped` (n, 4) those that its near plane cuts. `covered` (n,) is the share of the body's outline that is hidden.
    """

    framed: Bools
    before_corners: Ints
    before_body: Ints
    touched: Ints
    clipped: Ints
    covered: Floats

    @property
    def corners_seen(self) -> Ints:
        return (self.framed & (self.before_corners == MISS)).sum(axis=1)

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
    """Casts the audit's rays. Contacts need true clearances, so only they are judged on the exact caster.

    The corners and the contacts are judged on the exact caster, and the body on the bulk one.
    """
    eyes = footage.eyes
    before_corners = np.empty((len(eyes), 8), int)
    before_body = np.empty((len(eyes), 10), int)
    covered = np.empty(len(eyes))
    for frames in batches(len(eyes), _FRAMES_AT_ONCE):
        starts = eyes[frames, None]
        moments = times[frames, None]
        own = subject.number[frames, None]
        before_corners[frames] = visibility.blockers(casters.bulk, starts, subject.corners[frames], moments, own)
        before_body[frames] = visibility.blockers(casters.bulk, starts, subject.body[frames], moments, own)
        covered[frames] = _covered(subject[frames], eyes[frames], times[frames], casters.bulk)
        yield frames.start / len(eyes)
    framed = visibility.in_picture(footage.lens, footage.axes, eyes, subject.corners, footage.clipping)
    touched, clipped = _contacts(footage, casters.exact, times, cuts)
    return Findings(framed, before_corners, before_body, touched, clipped, covered)


def _covered(subject: Subject, eyes: Floats, times: Floats, rays: RayCaster) -> Floats:
    """The hidden share (n,) of the body's outline. A spot counts for less the more edge-on it is seen."""
    spots, first, second = subject.spots.transpose(2, 0, 1, 3)
    to_eyes = split(eyes[:, None] - spots)[0]
    normals = np.cross(first - spots, second - spots)
    weights = abs(dot(normals, to_eyes)) / (length(normals) + 1e-20) + TINY
    hidden = visibility.hidden(rays, eyes[:, None], spots + _LIFT * to_eyes, times[:, None], subject.number[:, None])
    return (weights * hidden).sum(axis=1) / weights.sum(axis=1)


def _contacts(footage: Footage, rays: RayCaster, times: Floats, cuts: tuple[int, ...]) -> tuple[Ints, Ints]:
    eyes = footage.eyes
    near_plane = (footage.clipping[:, :1, None] * footage.lens.corners) @ footage.axes
    near_reach = length(near_plane).max(axis=1)
    gaps = rays.clearance(eyes, max(TOUCHING, near_reach.max()), times)

    last_eyes = np.concatenate([eyes[:1], eyes[:-1]])
    last_eyes[list(cuts)] = eyes[list(cuts)]
    touched = np.where(
        (gaps.face != MISS) & (gaps.distance < TOUCHING), gaps.face, rays.between(last_eyes, eyes, times).face
    )

    close = gaps.distance < near_reach
    clipped = np.full((len(eyes), 4), MISS)
    clipped[close] = rays.between(eyes[close, None], eyes[close, None] + near_plane[close], times[close, None]).face
    return touched, clipped
