"""Aim for a composed shot: a calm pan and tilt near the best ones, which lose no subject that those hold."""

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, blurred, widened
from ...geometry.pose import aim_along, whole_turns
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Stretch
from ..aim import calm_aims, held_aims
from .objective import Objective
from .outlines import Batch
from .scoring import Scoring

_REFRAMING = 0.5  # seconds over which the best aim's jumps are spread
_LASTING = 1.0  # seconds that the best aim must have held a subject, and go on holding it, to bind the calm one
# These are shares of half the picture.
_ROAMING = 0.2  # how far the calm aim may be from the best
_RESTING_ROAMING = np.array([0.36, 0.2])  # the same, across and up, for a camera that would rather rest
_SAFE = 0.08  # the margin to keep
_ALLOWED = 0.03  # the margin at which a calm aim is pulled back
_FREE = 10.0  # no bound


def aim_to_profile(
    objective: Objective, rays: RayCaster, smoothing: float, stretch: Stretch, eyes: Floats, rest: Floats
) -> Floats:
    """Aims (n, 2) from the eyes (n, 3). `rest` (n,) goes from 0 to 1 as the subject stops.

    A stretch repeats a frame where the camera waits for its subject.
    """
    frames = stretch.frames
    fps = stretch.fps
    half_size = stretch.lens.half_size
    best = objective.aims(rays, eyes, frames)
    centres = stretch.target.centres
    anchors = centres + blurred(objective.lead.centres[frames] - centres, _REFRAMING * fps)
    centred = np.unwrap(aim_along(anchors - eyes), axis=0)
    centred[:, 0] += whole_turns(best[0, 0] - centred[0, 0])
    wanted = centred + blurred(best - centred, _REFRAMING * fps)

    lasting = round(_LASTING * fps)
    slack = np.empty((2, len(frames), 2))
    for scoring, batch, rows in objective.by_phase(objective.cameras(eyes, frames), frames):
        slack[:, rows] = _slack(scoring, rays, batch, lasting)
    slack[:, _near_changes_of_lead(objective, frames, lasting)] = _FREE

    # A shift of the picture by half its size is about this turn, at its edges, where turning does the most.
    turn = half_size / (1 + half_size**2)
    down_and_up = np.array([-1, 1])[:, None, None]

    def bounds(margin: float, roaming: Floats | float) -> Floats:
        usable = slack - np.minimum(margin + stretch.tremor / half_size, slack.mean(axis=0))
        least, most = best + down_and_up * turn * usable.clip(0)
        return np.clip(wanted + down_and_up * roaming * half_size, least, most)

    roaming = _RESTING_ROAMING if objective.rests else _ROAMING
    safe = bounds(_SAFE, roaming / 2)
    allowed = bounds(_ALLOWED, roaming)
    if objective.rests:
        waits = np.diff(frames) == 0
        return held_aims(wanted.clip(*safe), bounds(_SAFE, 0.8 * roaming), allowed, fps, eyes, smoothing, waits)
    return calm_aims(wanted.clip(*safe), safe, allowed, fps, rest, smoothing)


def _slack(scoring: Scoring, rays: RayCaster, batch: Batch, lasting: int) -> Floats:
    """How far (2, m, 2) the best aim could fall and rise, in yaw and pitch, as a share of half the picture."""
    exposed = scoring.exposed(rays, batch)
    picture = scoring.picture(batch, exposed)
    room = np.full((2, 2, batch.count), _FREE)  # for the picture's contents to go: low then high, across then up
    for term in scoring.watched:
        low = picture.low[:, term.subject]
        high = picture.high[:, term.subject]
        own_room = np.array([1 + low, 1 - high])
        if term is scoring.lead:
            holds = (low > -1) & (high < 1) & term.asked
        elif term.constraint.visible:
            holds = ~widened(picture.overflow[term.subject] > 0, lasting)
        else:
            holds = ~widened(picture.intrusion[term.subject] > 0, lasting) & exposed[term.subject]
            own_room = _room_outside(low, high)
        room = np.where(holds & ~picture.behind[term.subject], np.minimum(room, own_room), room)
    yaw = room[:, 0]  # the contents go right as yaw grows
    pitch = room[::-1, 1]  # and down as pitch does
    return np.stack([yaw, pitch], axis=-1)


def _room_outside(low: Floats, high: Floats) -> Floats:
    """The room (2, 2, m) that keeps a rectangle out of the picture, by the edge that it is farthest beyond."""
    beyond = np.array([low - 1, -1 - high])
    return np.where(beyond == beyond.max(axis=(0, 1)), beyond, _FREE)


def _near_changes_of_lead(objective: Objective, frames: Ints, reach: int) -> Bools:
    """Where the lead passes from one subject to another, no one aim holds both."""
    numbers = objective.lead.number[frames]
    return widened(np.diff(numbers, prepend=numbers[0]) != 0, reach)
