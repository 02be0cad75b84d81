"""The distance at which a camera has its subject sharp."""

from collections.abc import Collection, Sequence

import numpy as np

from ..geometry.arrays import Floats, Ints, dot
from ..geometry.pose import banked_axes
from ..geometry.track import Track, blurred_between
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..scene.subject import Subject
from .key_fitting import fitting_keys

FOCUS_EASE = 0.1  # seconds. It takes out the nodding of a walk, and a rack lasts about four times as long.
_TOLERANCE = 0.005  # of the nearest distance


def focus_depths(excerpt: Excerpt, track: Track, lead: Subject, in_focus: Ints | None = None) -> Floats:
    """The distance (n,) to the lead, or to the subject (n,) that is `in_focus`.

    It is taken along the line of sight, since the plane of focus is flat.
    """
    if in_focus is None:
        sharp = _sharpest_point(lead)
    else:
        points = np.array([_sharpest_point(subject) for subject in excerpt.subjects])
        sharp = points[in_focus, np.arange(len(in_focus))]
    depths = dot(sharp - track.eyes, banked_axes(track.poses[:, 3:])[:, 2])
    return np.maximum(blurred_between(excerpt.cuts, depths, FOCUS_EASE * excerpt.fps), NEAR_PLANE_REACH)


def focus_keys(depths: Floats, cuts: Sequence[int], needed: Collection[int]) -> Ints:
    return fitting_keys(depths[:, None] / (_TOLERANCE * depths.min()), cuts, needed)


def _sharpest_point(subject: Subject) -> Floats:
    """Its eyes (n, 3), or else its head."""
    return subject.known_face.eyes if subject.known_face else subject.body[:, 0]
