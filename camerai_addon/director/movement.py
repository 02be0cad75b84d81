"""What a picture costs for how it moves: the camera's travel and pan, and the actors' bobbing in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints, length
from ..geometry.camera_states import CameraStates
from ..geometry.pose import in_camera
from .blocking import TRAVELLING
from .composition import Views
from .setups import Setup
from .weights import WEIGHTS

_GOING = ([0.7 * TRAVELLING, 1.7 * TRAVELLING], [0, 1])  # how far actors count as travelling, by their speed
_BOBBING = 0.2  # of half the picture, for a head
_SWAYING = 0.36  # and for the corners of a whole body


class Neighbours(NamedTuple):
    """Some cameras (m,) as they are so many `seconds` (m,) before a frame, and after it."""

    before: CameraStates
    after: CameraStates
    seconds: Floats


def movement_costs(views: Views, neighbours: Neighbours, setups: Sequence[Setup], chosen: Ints) -> Floats:
    """The cost (m,) of each view, for each second. Each is of a chosen setup (m,)."""
    going = np.interp(views.framing.speeds[views.frames], *_GOING)
    travels = np.array([setup.travels for setup in setups])[chosen]
    costs = np.where(travels, WEIGHTS.needless_move * (1 - going), WEIGHTS.left_behind * going)
    return costs + _of_camera(views, neighbours) + WEIGHTS.bobbing * _bobbing(views) ** 2


def _of_camera(views: Views, neighbours: Neighbours) -> Floats:
    before, after, seconds = neighbours
    assert before.axes is not None and after.axes is not None
    seconds = np.maximum(seconds, 1e-3)
    widths = 2 * np.arctan(views.cameras.lens.half_size[:, 0])
    panning = length(after.axes[:, 2] - before.axes[:, 2]) / (2 * seconds) / widths
    whipping = length(after.axes[:, 2] - 2 * views.axes[:, 2] + before.axes[:, 2]) / seconds**2 / widths
    surging = length(after.eyes - 2 * views.cameras.eyes + before.eyes) / seconds**2
    return WEIGHTS.panning * panning + WEIGHTS.whipping * whipping**2 + WEIGHTS.surging * surging**2


def _bobbing(views: Views) -> Floats:
    """How far (m,) the actors stray from where a calm operator has them, where 1 is as far as they may."""
    framing = views.framing
    depths = length(framing.course[views.frames] - views.cameras.eyes)
    half_pictures = depths[:, None, None] * views.cameras.lens.half_size[:, None] + 1e-6
    worst = np.zeros(len(depths))
    for frames in framing.blocking.through_sample(views.frames):
        strays = in_camera(views.axes, framing.points[frames] - framing.calm_points[frames])[..., :2]
        worst = np.maximum(worst, abs(strays / half_pictures).max(axis=(1, 2)))
    return worst / (_SWAYING if framing.is_whole else _BOBBING)
