"""Takes all that the planner is given into a carrier's space, and poses back out of it."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, rotate, transform
from ...geometry.bounds import Bounds
from ...geometry.obstacles import Obstacle
from ...geometry.pose import aim_along, angles_of, around, banked_axes
from ...geometry.rays.caster import Casters
from ...geometry.track import ANGLES, EYES
from ...picture.rooms import ceilings
from ...scene.excerpt import Excerpt
from ...scene.subject import Subject
from ...shot.intent import Intent


def aboard(
    space: Floats, excerpt: Excerpt, intent: Intent, casters: Casters, bounds: Bounds
) -> tuple[Excerpt, Intent, Casters]:
    """The shot in a space whose matrices (n, 4, 4) lead to the excerpt's. The limits of `bounds` are already in it.

    The obstacles stay where they are, since the casters take each query to them.
    """
    back = np.linalg.inv(space)
    # Casters and volumes go by time, so each frame in a gap takes the matrix of the next one that there is.
    by_time = np.searchsorted(excerpt.elapsed, np.arange(excerpt.elapsed[-1] + 1))
    casters = Casters(casters.exact.asked_in(space[by_time]), casters.bulk.asked_in(space[by_time]))
    excerpt = replace(excerpt, subjects=[_subject_in(back, subject) for subject in excerpt.subjects])
    excerpt = replace(excerpt, ceiling=ceilings(excerpt, casters.bulk))

    def volume_in(volume: Obstacle) -> Obstacle:
        return replace(volume, matrices=back[by_time] @ volume.matrices[: len(by_time)])

    keep_out = tuple(map(volume_in, bounds.keep_out))
    stay_inside = tuple(map(volume_in, bounds.stay_inside))
    intent = replace(
        intent,
        pins={frame: poses_in(back[frame, None], pose[None])[0] for frame, pose in intent.pins.items()},
        bounds=replace(bounds, keep_out=keep_out, stay_inside=stay_inside),
        existing=None if intent.existing is None else poses_in(back, intent.existing),
        track=intent.track and replace(intent.track, points=transform(back[0], intent.track.points)),
    )
    return excerpt, intent, casters


def poses_in(matrices: Floats, poses: Floats) -> Floats:
    """Poses (n, 6), each through its own matrix (n, 4, 4)."""
    axes = rotate(matrices[:, None], banked_axes(poses[:, ANGLES]))
    return np.hstack([transform(matrices, poses[:, EYES]), angles_of(axes)])


def _subject_in(matrices: Floats, subject: Subject) -> Subject:
    each = matrices[:, None]
    face = subject.known_face
    if face:
        eyes = transform(matrices, face.eyes)
        face = replace(face, eyes=eyes, axes=rotate(each, face.axes), gaze=rotate(matrices, face.gaze))
    return replace(
        subject,
        box=transform(each, subject.box),
        corners=transform(each, subject.corners),
        spots=transform(each[:, None].astype(np.float32), subject.spots),
        heading=np.unwrap(aim_along(rotate(matrices, around(subject.heading, 1.0, 0.0)))[:, 0]),
        parts={name: _subject_in(matrices, part) for name, part in subject.parts.items()},
        known_face=face,
    )
