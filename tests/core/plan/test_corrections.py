"""The last resorts, on paths that go straight through a wall."""

import numpy as np
import pytest
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.proposer import Chase
from camerai.camerai_addon.goals.fixed_frames import FixedFrames
from camerai.camerai_addon.goals.score import UNSAFE
from camerai.camerai_addon.plan.costs.costs import Costs
from camerai.camerai_addon.plan.mounts.dolly import Dolly
from camerai.camerai_addon.plan.recovery.corrections import stop_short
from camerai.camerai_addon.plan.recovery.trouble import Trouble
from camerai.camerai_addon.plan.search.path import Path
from camerai.camerai_addon.support.progress import finish
from sets import FPS, box, casters, excerpt_of, intent_for, stroll

SPEED = 1.4


def dolly_through_a_wall(wall):
    """It keeps pace with a subject who walks 12 m along x, on a track 3 m to the side."""
    feet, heading = stroll([(0, 0), (12, 0)], SPEED)
    excerpt = excerpt_of(feet, heading, box("Wall", (wall, 1, 0), (wall + 0.1, 9, 9)))
    intent = intent_for(excerpt, mount="dolly")
    rays = casters(excerpt)
    origin = np.array([0, 3, 1.5])
    beside = Track(feet + origin, np.zeros((len(feet), 2)))
    goal = Chase(None, intent, rays).goal(excerpt.whole(intent.lens), beside)
    dolly = Dolly(goal.stretch.lens, origin, np.array([1.0, 0, 0]), 0, 12)
    costs = Costs.of(goal, dolly, FixedFrames(np.full((len(feet), 6), np.nan), FPS), rays, None, 1)
    return Path(costs, costs.frames, feet[:, :1])


@pytest.mark.parametrize(("wall", "room"), [(9, (0, 9)), (3, (3.1, 12))])
def test_a_dolly_keeps_to_the_longer_side_of_a_wall_and_brakes_gently(wall, room):
    path = dolly_through_a_wall(wall)
    stopped = finish(stop_short(Trouble(path, UNSAFE, 0, len(path.frames)), None))
    along = stopped.eyes[:, 0]
    assert (path.rank().collisions, stopped.rank().collisions) == (1, 0)
    assert room[0] <= along.min() < along.max() <= room[1]
    assert np.ptp(along) > 7
    assert abs(np.diff(along[FPS:-FPS], 2)).max() * FPS**2 < 3  # a dead stop from this speed would be over 30
