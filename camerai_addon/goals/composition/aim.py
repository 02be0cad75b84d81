"""Aim for a composed shot: a calm pan and tilt near the best ones, which lose no subject that those hold."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, blurred, widened
from ...geometry.pose import aim_along
from ...geometry.rays.caster import RayCaster
from ...scene.stretch import Stretch
from ..aim import calm_aims
from .objective import Objective
from .scoring import Scoring

_REFRAMING = 0.5  # seconds over which the best aim's jumps are spread
_LASTING = 1.0  # seconds that the best aim must have held a subject, and go on holding it, to bind the calm one
_ROAMING = 0.2  # of half the picture: how far the calm aim may be from the best
_SAFE, _ALLOWED = 0.08, 0.03  # of half the picture: the margins to keep, and those at which a calm aim is pulled back
_FREE = 10.0  # of half the picture: no bound


def aim_to_profile(
    objective: Objective, rays: RayCaster, smoothing: float, stretch: Stretch, eyes: Floats, rest: Floats
) -> Floats:
    frames, fps, lens = stretch.frames, stretch.fps, stretch.lens

    def room(scoring: Scoring, eyes: Floats, frames: Ints) -> Floats:
        return _room(scoring, rays, eyes, frames, round(_LASTING * fps))

    best, centres = objective.aims(rays, eyes, frames), stretch.target.centres
    anchors = centres + blurred(objective.lead.centres[frames] - centres, _REFRAMING * fps)
    centred = np.unwrap(aim_along(anchors - eyes), axis=0)
    centred[:, 0] += 2 * np.pi * np.rint((best[0, 0] - centred[0, 0]) / (2 * np.pi))
    wanted = centred + blurred(best - centred, _REFRAMING * fps)

    # A shift of the picture by half its size is about this turn, at its edges, where turning does the most.
    turn = lens.half_size / (1 + lens.half_size**2)
    slack = objective.by_phase(room, eyes, frames, (2, 2)).swapaxes(0, 1)
    slack[:, _near_changes(objective, frames, round(_LASTING * fps))] = _FREE
    signs = np.array([-1, 1])[:, None, None]

    def bounds(margin: float, roaming: float) -> Floats:
        least, most = best + signs * turn * (slack - np.minimum(margin, slack.mean(axis=0))).clip(0)
        return np.clip(wanted + signs * roaming * lens.half_size, least, most)

    safe, allowed = bounds(_SAFE, _ROAMING / 2), bounds(_ALLOWED, _ROAMING)
    return calm_aims(wanted.clip(*safe), safe, allowed, fps, rest, smoothing)


def _room(scoring: Scoring, rays: RayCaster, eyes: Floats, frames: Ints, lasting: int) -> Floats:
    """How far (m, 2, 2) the best aim could fall and rise, in yaw and pitch, as a share of half the picture."""
    exposed = scoring.clear(rays, eyes, frames, scoring.watched) > 0
    picture = scoring.framed(eyes, frames, exposed)[1]
    room = np.full((2, 2, len(frames)), _FREE)  # for the picture's contents to go: low then high, across then up
    for term in scoring.watched:
        low, high = picture.low[:, term.subject], picture.high[:, term.subject]
        if term is scoring.lead:
            holds, own = (low > -1) & (high < 1) & term.asked, np.array([1 + low, 1 - high])
        elif term.constraint.visible:
            holds, own = ~widened(picture.overflow[term.subject] > 0, lasting), np.array([1 + low, 1 - high])
        else:
            holds = ~widened(picture.intrusion[term.subject] > 0, lasting) & exposed[term.subject]
            own = np.array(list(_berths(low, high)))
        room = np.where(holds & ~picture.behind[term.subject], np.minimum(room, own), room)
    return np.stack([room[:, 0].T, room[::-1, 1].T], axis=-1)  # contents go right as yaw grows, and down as pitch does


def _berths(low: Floats, high: Floats) -> Iterator[Floats]:
    """The room that keeps a rectangle out of the picture, by the edge that it is farthest beyond."""
    beyond = np.array([low - 1, -1 - high])
    yield from np.where(beyond == beyond.max(axis=(0, 1)), beyond, _FREE)


def _near_changes(objective: Objective, frames: Ints, reach: int) -> Bools:
    """Where the lead passes from one subject to another, no one aim holds both."""
    return widened(np.diff(objective.lead.number[frames], prepend=objective.lead.number[frames[0]]) != 0, reach)
