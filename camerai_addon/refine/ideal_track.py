"""The track that a composed shot would take on an empty stage."""

import numpy as np

from ..composition.solver import THOROUGH, Solver
from ..geometry.arrays import Floats, blurred
from ..geometry.pose import from_orbits, orbits_of
from ..take import Stretch
from .wish import SWAY, TURNING


def ideal_track(solver: Solver, stretch: Stretch) -> Floats:
    """It is smoothed in bearing, rise and distance, so that a change of profile goes round the subject."""
    objective, frames, centres = solver.objective, stretch.frames, stretch.target.centres
    pivots = objective.pivots[frames]
    orbits = orbits_of(objective.ideal[frames] - pivots)
    for span in objective.spans if len(objective.spans) > 1 else ():
        within = np.flatnonzero((frames >= span.start) & (frames < span.stop))
        # The closed form knows of one subject, and may hide another behind it.
        for middle in within[len(within) // 2 :][:1]:
            if len(objective.scorings[objective.phase_at[frames[middle]]].phase.subjects) > 1:
                best = orbits_of(solver.solve(frames[middle], THOROUGH) - pivots[middle])
                orbits[within, :2] += best[:2] - orbits[middle, :2]
                orbits[within, 2] *= best[2] / orbits[middle, 2]
    orbits[:, 0], turning = np.unwrap(orbits[:, 0]), TURNING * stretch.fps
    pivots = blurred(centres, SWAY * stretch.fps) + blurred(pivots - centres, turning)
    return pivots + from_orbits(blurred(orbits, turning))
