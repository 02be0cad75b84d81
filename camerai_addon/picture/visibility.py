"""Decides what a camera sees of a subject. The planner, the solver, the audit and the labels all ask here.

A point is seen if it is in the picture and nothing blocks the line to it. A subject's own body, and anything that is
see-through, block nothing.
"""

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, dot, split
from ..geometry.lens import Lens
from ..geometry.pose import in_camera
from ..geometry.rays.caster import Number, RayCaster, Time
from ..geometry.rays.tree import MISS
from ..scene.subject import Subject

# Where `Subject.landmarks` has each of its points.
LANDMARKS = 10
CORNERS = slice(0, 8)
LOWER_CORNERS = slice(0, 8, 2)
UPPER_CORNERS = slice(1, 8, 2)
HEAD_AND_CENTRE = slice(8, 10)
_PAST_A_BOX = 0.002  # metres


def true_blockers(rays: RayCaster, eyes: Floats, points: Floats, times: Time, subject: Number) -> Ints:
    """The first face, or MISS, between eyes and points. A character blocks with its limbs, and not their boxes."""
    shape = np.broadcast_shapes(eyes.shape, points.shape)[:-1]
    starts, ends = (np.broadcast_to(places, (*shape, 3)).reshape(-1, 3).copy() for places in (eyes, points))
    moments, numbers = (np.broadcast_to(values, shape).ravel() for values in (times, subject))
    faces = np.full(len(starts), MISS)
    going = np.arange(len(starts))
    while len(going):
        hits = rays.between(starts[going], ends[going], moments[going], numbers[going])
        is_hit = hits.face != MISS
        going = going[is_hit]
        grazes = rays.only_grazes(starts[going], ends[going], moments[going], hits.face[is_hit])
        faces[going] = np.where(grazes, MISS, hits.face[is_hit])
        ways, lengths = split(ends[going] - starts[going])
        passed = hits.distance[is_hit] + _PAST_A_BOX
        starts[going] += ways * passed[:, None]
        going = going[grazes & (passed < lengths)]
    return faces.reshape(shape)


def hidden(rays: RayCaster, eyes: Floats, points: Floats, times: Time, subject: Number) -> Bools:
    """Whether anything is between eyes (..., 3) and points (..., 3) of the subject with that number."""
    return rays.between(eyes, points, times, subject).face != MISS


def walled_off(starts: Floats, ends: Floats, times: Floats, rays: RayCaster, width: float) -> Bools:
    """Whether the set is between places (..., 3) over all of some width, as a vase or a pillar would not be."""
    aside, _ = split(np.cross(UP, ends - starts))
    shifts = np.multiply.outer([-width / 2, 0, width / 2], aside)
    faces = rays.between(starts + shifts, ends + shifts, times, 0).face
    return rays.is_of_the_set(faces).all(axis=0)


def hidden_landmarks(rays: RayCaster, eyes: Floats, subject: Subject, times: Floats) -> Bools:
    """Which of a subject's landmarks (n, 10) are hidden from the eye (n, 3) at each of its frames."""
    return hidden(rays, eyes[:, None], subject.landmarks, times[:, None], subject.number[:, None])


def in_sight(rays: RayCaster, eyes: Floats, points: Floats, time: Time = 0.0) -> Bools:
    """Which points (..., k, 3) of the target each eye (..., 3) has a clear line to. Returns (..., k)."""
    return ~hidden(rays, eyes[..., None, :], points, np.asarray(time)[..., None], 0)


def in_picture(lens: Lens, axes: Floats, eyes: Floats, points: Floats, clipping: Floats | None = None) -> Bools:
    """Which points (..., k, 3) are in the picture of cameras with axes (..., 3, 3) and eyes (..., 3).

    With `clipping` (..., 2), they must also lie between the near and the far plane.
    """
    seen = in_camera(axes, points - eyes[..., None, :])
    framed = lens.frames(seen)
    if clipping is None:
        return framed
    depths = seen[..., 2]
    return framed & (clipping[..., :1] < depths) & (depths < clipping[..., 1:])


def on_near_plane(eyes: Floats, axes: Floats, near: Floats, points: Floats) -> Floats:
    """Where the lines from cameras (m,) to points (m, k, 3) cross their near planes. A render shows nothing nearer."""
    offsets = points - eyes[:, None]
    depths = dot(offsets, axes[:, None, 2])
    shares = np.where(depths > near[:, None], near[:, None] / np.maximum(depths, near[:, None]), 0)
    return eyes[:, None] + offsets * shares[..., None]


def is_lost(hidden_landmarks: Bools) -> Bools:
    """Whether so much of a subject is hidden (..., 10) that nobody could tell who it is: all of its top."""
    return hidden_landmarks[..., UPPER_CORNERS].all(axis=-1)


def is_masked(hidden_landmarks: Bools) -> Bools:
    """Whether a subject's head or centre is among the landmarks (..., 10) that are hidden."""
    return hidden_landmarks[..., HEAD_AND_CENTRE].any(axis=-1)
