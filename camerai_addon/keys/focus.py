"""The distance at which a camera has its subject sharp."""

from collections.abc import Collection, Sequence

import numpy as np

from ..geometry.arrays import Floats, Ints, dot
from ..geometry.pose import banked_axes
from ..geometry.track import Track, blurred_between
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..scene.subject import Subject
from .key_fitting import fitting_keys

_STEADYING = 0.1  # seconds, which takes out the nodding of a walk
_TOLERANCE = 0.005  # of the nearest distance


def focus_depths(excerpt: Excerpt, track: Track, subject: Subject) -> Floats:
    """The distance (n,) to the subject's eyes or else its head, along the line of sight, since the plane of focus is flat."""
    sharp = subject.known_face.eyes if subject.known_face else subject.body[:, 0]
    depths = dot(sharp - track.eyes, banked_axes(track.poses[:, 3:])[:, 2])
    return np.maximum(blurred_between(excerpt.cuts, depths, _STEADYING * excerpt.fps), NEAR_PLANE_REACH)


def focus_keys(depths: Floats, cuts: Sequence[int], needed: Collection[int]) -> Ints:
    return fitting_keys(depths[:, None] / (_TOLERANCE * depths.min()), cuts, needed)
