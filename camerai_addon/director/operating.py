"""Operates a setup through its shots: one aim for as long as that serves, and else a calm pan and tilt."""

import numpy as np

from ..geometry.arrays import UP, Floats, Ints, dot, split
from ..geometry.pose import whole_turns
from ..goals.aim import held_aims
from ..scene.face import PROFILE
from .setups import Setup

# These are shares of half the picture, across and up.
_ROAMING = np.array([0.2, 0.5])  # how far the aim may be from the framing's
_EYES = np.array([[-0.6, 0.16], [0.6, 0.58]])  # the least and most for the eyes of a close shot
_HEADS = np.array([[-0.98, 0.14], [0.98, 0.62]])  # for the shoulders and eyes of several
_BODIES = np.array([[-0.96, -0.97], [0.96, 0.95]])  # for whole bodies
_SAFE = 0.6  # the share of that leeway which the operator steers back into
_SMOOTHING = 1.0


def aims_for(setup: Setup, frames: Ints, shown: Ints) -> Floats:
    """The aims (m, 2) through a run of frames (m,) with no jump in it. The framing is for those that are `shown`."""
    framing = setup.framing
    eyes = setup.eyes(frames)
    half_size = np.tile(setup.half_size, (len(frames), 1))
    wanted = framing.aims(eyes, frames, half_size, np.full(len(frames), _looks_rightwards(setup, shown)))
    least, most = framing.angles(eyes, frames, framing.points)
    turns = np.column_stack([whole_turns(np.unwrap(wanted[:, 0]) - wanted[:, 0]), np.zeros(len(frames))])
    wanted, least, most = (angles + turns for angles in (wanted, least, most))

    area = _area_of(setup)
    # The yaw grows to the left, and the area's x to the right. It is the same on both sides.
    low = most - np.arctan(area[1] * half_size)
    high = least - np.arctan(area[0] * half_size)
    # Where not all of it fits, the middle is kept across, and the top is kept.
    middle = np.column_stack([(low[:, 0] + high[:, 0]) / 2, low[:, 1]])
    low, high = np.minimum(low, middle), np.maximum(high, middle)
    roaming = np.arctan(_ROAMING * half_size)
    allowed = np.array([np.clip(wanted - roaming, low, high), np.clip(wanted + roaming, low, high)])

    # Spare frames are only there in case a cut is moved, so they bind the aim far less.
    is_spare = ~np.isin(frames, shown)
    allowed[:, is_spare] += np.array([-1, 1])[:, None, None] * roaming[is_spare]
    centre = allowed.mean(axis=0)
    safe = centre + _SAFE * (allowed - centre)
    return held_aims(wanted.clip(*safe), safe, allowed, framing.blocking.fps, eyes, _SMOOTHING)


def _area_of(setup: Setup) -> Floats:
    framing = setup.framing
    if framing.is_whole:
        return _BODIES
    if not framing.subjects[0].face.has_body:
        return _EYES - [0, _EYES[:, 1].mean()]
    return _EYES if framing.is_single else _HEADS


def _looks_rightwards(setup: Setup, frames: Ints) -> float:
    """How far a single's actor usually looks to the right in some frames. The room is not changed for a glance."""
    framing = setup.framing
    if not framing.is_single:
        return 0.0
    face = framing.subjects[0].face[frames]
    eyes = setup.eyes(frames)
    ahead, _ = split((framing.course[frames] - eyes) * [1, 1, 0])
    rightwards = dot(face.axes[:, 0], np.cross(ahead, UP))
    shows_face = face.turns_from(eyes) <= PROFILE
    return float(np.median(rightwards[shows_face] if shows_face.any() else rightwards))
