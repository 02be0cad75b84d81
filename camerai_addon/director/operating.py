"""Operates a setup through its shots: one aim for as long as that serves, and else a calm pan and tilt."""

import numpy as np

from ..geometry.arrays import UP, Floats, Ints, dot, length, split
from ..geometry.pose import aim_along, whole_turns, wrap
from ..goals.aim import held_aims
from ..scene.face import PROFILE
from .framing import LOOKING
from .setups import Setup

# These are shares of half the picture, across and up.
_ROAMING = np.array([0.2, 0.5])  # how far the aim may be from the framing's
_GIVE = np.array([0.15, 0])  # the least that it may stray, so that the pan does not jerk with a head that turns
_LEAST_ROOM = 0.06  # how far the eyes usually stand back from the middle, against the way that they look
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
    facing = _showing_the_face(setup, shown)
    rightwards = _looks_rightwards(setup, facing)
    wanted = framing.aims(eyes, frames, half_size, np.full(len(frames), rightwards))
    least, most = framing.angles(eyes, frames, framing.points)
    turns = np.column_stack([whole_turns(np.unwrap(wanted[:, 0]) - wanted[:, 0]), np.zeros(len(frames))])
    wanted, least, most = (angles + turns for angles in (wanted, least, most))

    low, high = _leeway(setup, frames, least, most)
    roaming = np.arctan(_ROAMING * half_size)
    allowed = np.array([np.clip(wanted - roaming, low, high), np.clip(wanted + roaming, low, high)])

    # Spare frames are only there in case a cut is moved, so they bind the aim far less.
    is_spare = ~np.isin(frames, shown)
    allowed[:, is_spare] += np.array([-1, 1])[:, None, None] * roaming[is_spare]
    centre = allowed.mean(axis=0)
    give = np.arctan(_GIVE * half_size)
    allowed = np.array([np.minimum(allowed[0], centre - give), np.maximum(allowed[1], centre + give)])
    safe = centre + _SAFE * (allowed - centre)
    aims = held_aims(wanted.clip(*safe), safe, allowed, framing.blocking.fps, eyes, _SMOOTHING)
    if not framing.is_whole and abs(rightwards) > LOOKING:
        # A calm aim lags behind an actor who turns, who must still not end up looking out of the nearer edge.
        right_of_middle = np.median((aims - least)[np.isin(frames, facing), 0])
        too_far_right = right_of_middle + np.sign(rightwards) * np.arctan(_LEAST_ROOM * setup.half_size[0])
        if too_far_right * rightwards > 0:
            aims[:, 0] -= too_far_right
    return aims


def _leeway(setup: Setup, frames: Ints, least: Floats, most: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest aims (m, 2) that keep a framing's points, which lie between two such, in their area."""
    framing = setup.framing
    eyes = setup.eyes(frames)
    area = _area_of(setup)
    # The yaw grows to the left, and the area's x to the right. It is the same on both sides.
    low = most - np.arctan(area[1] * setup.half_size)
    high = least - np.arctan(area[0] * setup.half_size)
    if framing.is_close_single:  # in an upright picture, the head is what reaches the edge
        middles, radius = framing.skull
        bearings = least[:, 0] + wrap(aim_along(middles[frames] - eyes)[:, 0] - least[:, 0])
        spare = np.arctan(setup.half_size[0]) - np.arctan(radius / length(middles[frames] - eyes))
        low[:, 0] = np.maximum(low[:, 0], bearings - spare)
        high[:, 0] = np.minimum(high[:, 0], bearings + spare)
    # Where not all of it fits, the middle is kept across, and the top is kept.
    middle = np.column_stack([(low[:, 0] + high[:, 0]) / 2, low[:, 1]])
    return np.minimum(low, middle), np.maximum(high, middle)


def _area_of(setup: Setup) -> Floats:
    framing = setup.framing
    if framing.is_whole:
        return _BODIES
    if not framing.subjects[0].face.has_body:
        return _EYES - [0, _EYES[:, 1].mean()]
    return _EYES if framing.is_single else _HEADS


def _showing_the_face(setup: Setup, frames: Ints) -> Ints:
    """Those of some frames in which the first actor is not turned away, or all where that is always so."""
    shows_face = setup.framing.subjects[0].face[frames].turns_from(setup.eyes(frames)) <= PROFILE
    return frames[shows_face] if shows_face.any() else frames


def _looks_rightwards(setup: Setup, frames: Ints) -> float:
    """How far a single's actor usually looks to the right in some frames. The room is not changed for a glance."""
    framing = setup.framing
    if not framing.is_single:
        return 0.0
    ahead, _ = split((framing.course[frames] - setup.eyes(frames)) * [1, 1, 0])
    return float(np.median(dot(framing.subjects[0].face.axes[frames, 0], np.cross(ahead, UP))))
