"""The best pose for one frame of a composed shot."""

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.bounds import Fence, fence_of
from ..geometry.track import Track
from ..goals.composition.proposer import Composition
from ..goals.composition.solver import THOROUGH, Solver
from ..goals.weights import WEIGHTS


def best_pose(composition: Composition) -> Track:
    """A track of one frame, for an excerpt of one frame."""
    solver = composition.solver()
    fence = fence_of(composition.intent.bounds, composition.casters.exact)
    eye = _best_in_bounds(solver, fence) if fence else solver.solve(0, THOROUGH)
    return Track(eye[None], composition.objective.aims(solver.bulk, eye[None], np.zeros(1, int)))


def _best_in_bounds(solver: Solver, fence: Fence) -> Floats:
    def trespass(eyes: Floats) -> Floats:
        return WEIGHTS.unsafe * length(fence.pushed_in(eyes, 0) - eyes)

    seeds = fence.pushed_in(solver.objective.ideal[:1], 0)
    return fence.pushed_in(solver.solve(0, THOROUGH, seeds, trespass)[None], 0)[0]
