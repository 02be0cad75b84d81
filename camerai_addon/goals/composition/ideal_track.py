"""The track that a composed shot would take on an empty stage."""

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred
from ...geometry.pose import from_orbits, orbits_of
from ...scene.excerpt import Stretch
from ..goal import SWAY, TURNING
from .solver import THOROUGH, Solver


def ideal_track(solver: Solver, stretch: Stretch) -> Floats:
    """The ideal eyes (n, 3). They are smoothed in bearing, rise and distance, so a change of profile goes round."""
    objective = solver.objective
    frames = stretch.frames
    centres = stretch.target.centres
    pivots = objective.pivots[frames]
    orbits = orbits_of(objective.ideal[frames] - pivots)
    if len(objective.spans) > 1:
        for span in objective.spans:
            within = (frames >= span.start) & (frames < span.stop)
            if within.any():
                orbits[within] = _corrected(solver, orbits[within], frames[within])
    orbits[:, 0] = np.unwrap(orbits[:, 0])
    turning = TURNING * stretch.fps
    pivots = blurred(centres, SWAY * stretch.fps) + blurred(pivots - centres, turning)
    return pivots + from_orbits(blurred(orbits, turning))


def _corrected(solver: Solver, orbits: Floats, frames: Ints) -> Floats:
    """A span's orbits (m, 3), shifted by what the solver makes of its middle frame.

    The closed form knows of one subject only, and may hide another behind it.
    """
    objective = solver.objective
    middle = len(frames) // 2
    frame = frames[middle]
    if len(objective.scorings[objective.phase_at[frame]].phase.subjects) == 1:
        return orbits
    best = orbits_of(solver.solve(frame, THOROUGH) - objective.pivots[frame])
    own = orbits[middle]
    return np.column_stack([orbits[:, :2] + (best[:2] - own[:2]), orbits[:, 2] * (best[2] / own[2])])
