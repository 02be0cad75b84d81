"""A new route through a run of frames in the middle of a path."""

import numpy as np
import pytest
from camerai.camerai_addon.geometry.bounds import Fence
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.policy import shipped_policy
from camerai.camerai_addon.goals.chase.proposer import Chase
from camerai.camerai_addon.goals.fixed_frames import FixedFrames
from camerai.camerai_addon.goals.goal import Fault, has
from camerai.camerai_addon.plan.costs import Costs
from camerai.camerai_addon.plan.mounts import FreeMount
from camerai.camerai_addon.plan.recovery import FaultyRun, reroute
from camerai.camerai_addon.plan.search.path import Path
from camerai.camerai_addon.plan.search.search import EFFORTS, Search
from camerai.camerai_addon.support.progress import finish
from sets import FPS, box, casters, excerpt_of, intent_for, stroll


def path_behind_a_crate():
    """It keeps pace with a subject who walks 20 m along x, from 6 m to the side. Halfway, a crate hides the feet."""
    feet, heading = stroll([(0, 0), (20, 0)])
    excerpt = excerpt_of(feet, heading, box("Crate", (9.7, 1, 0), (10.3, 1.2, 0.5)))
    intent = intent_for(excerpt)
    rays = casters(excerpt)
    beside = Track(feet + np.array([0, 6, 2]), np.zeros((len(feet), 2)))
    goal = Chase(shipped_policy(is_refined=True), intent, rays).goal(excerpt.whole(intent.lens), beside)
    unfixed = FixedFrames(np.full((len(feet), 6), np.nan), FPS)
    costs = Costs.of(goal, FreeMount(goal.stretch.lens, np.inf), unfixed, rays, Fence(intent.bounds, rays.exact), 1)
    return Path(costs, costs.frames, beside.eyes)


@pytest.mark.parametrize("seed", range(4))
def test_a_route_leaves_the_path_and_rejoins_it_gently_though_the_path_is_far_from_the_ring(seed):
    path = path_behind_a_crate()
    before = path.eyes.copy()
    assert has(path.faults, Fault.NOT_WHOLE).any()
    start, stop = 4 * FPS, 10 * FPS
    search = Search(EFFORTS["final"], np.random.default_rng(seed))
    after = finish(reroute(FaultyRun(path, Fault.NOT_WHOLE, start, stop), search))
    assert not has(after.faults, Fault.NOT_WHOLE).any()
    assert np.delete(after.eyes - before, slice(start, stop), axis=0) == pytest.approx(0)
    assert np.linalg.norm(np.diff(after.eyes, 2, axis=0), axis=1).max() * FPS**2 < 6
