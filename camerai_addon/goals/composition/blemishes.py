"""What the set does to a picture, which no profile speaks of. The director and a tripod's search both weigh it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints, dot
from ...geometry.lens import CameraStates
from ...geometry.rays.caster import RayCaster
from ...picture.sets import Sets
from ...picture.surroundings import Surroundings, grows_out_of_head
from ...scene.excerpt import CLEARANCE, PERSON
from ...scene.subject import Subject
from ..weights import WEIGHTS

_A_CORNER = 0.06  # of a picture
_UPSTAGE = ([-0.5, 0.7], [0, 0.6])  # by the cosine between the aim and a set's front, how like the void that is


class Blemishes(NamedTuple):
    """The costs (m,) of what is `built` in front or behind a head, of the `void`, and of being `off_set`."""

    built: Floats
    void: Floats
    off_set: Floats


def blemishes(
    cameras: CameraStates, subjects: Sequence[Subject], frames: Ints, times: Floats, sets: Sets, rays: RayCaster
) -> Blemishes:
    """For aimed cameras at some frames and their times (m,).

    The `sets` are round the first of the subjects, and the foreground is what is well in front of the farthest.
    """
    assert cameras.axes is not None
    aims = cameras.axes[:, 2]
    soles = np.min([one.box[frames, :, 2].min(axis=1) for one in subjects], axis=0)
    depths = np.max([dot(one.face.eyes[frames] - cameras.eyes, aims) for one in subjects], axis=0)
    seen = Surroundings.of(cameras, times, rays, subjects[0].number[frames])

    clutter = (seen.in_foreground(depths, soles) & ~rays.is_of_a_subject(seen.faces)).mean(axis=1)
    is_behind_a_head = np.zeros(len(frames), bool)
    for face in [one.face for one in subjects if one.face.has_body]:
        is_behind_a_head |= grows_out_of_head(cameras.eyes, face.eyes[frames], face.stature / PERSON, times, rays)
    is_off_set = sets.inside(cameras.eyes, frames) < CLEARANCE
    is_off_set &= sets.inside(subjects[0].centres[frames], frames) > 0
    built = WEIGHTS.cluttered * (clutter / _A_CORNER) ** 2 + WEIGHTS.behind_head * is_behind_a_head

    fronts = sets.fronts[sets.at[frames]]
    upstage = np.interp(dot(aims, fronts), *_UPSTAGE) * fronts.any(axis=1)
    void = np.sqrt(seen.in_the_void(soles, sets.indoors[frames], rays).mean(axis=1))
    return Blemishes(built, WEIGHTS.void * (void + upstage), WEIGHTS.off_set * is_off_set)
