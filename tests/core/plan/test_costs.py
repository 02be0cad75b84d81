"""Costs name their faults, whatever the size of the number beside them."""

import numpy as np
import pytest
from camerai.camerai_addon.geometry.bounds import Bounds, Fence
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.proposer import chase_goal
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.goals.composition.proposer import Composition
from camerai.camerai_addon.goals.fixed_frames import FixedFrames
from camerai.camerai_addon.goals.goal import Fault
from camerai.camerai_addon.goals.pinned import pinned
from camerai.camerai_addon.plan.costs import Costs
from camerai.camerai_addon.plan.mounts import FreeMount
from sets import FPS, box, casters, excerpt_of, intent_for, profile_of, standing

BEHIND = np.array([-4, 0, 1.5])
FRAME = np.array([5])


def costs_of(*obstacles, **settings):
    excerpt = excerpt_of(*standing(12), *obstacles)
    intent = intent_for(excerpt, **settings)
    rays = casters(excerpt)
    stretch = excerpt.whole(intent.lens)
    proposal = Track(np.tile(BEHIND, (12, 1)), np.zeros((12, 2)))
    if intent.periods:
        goal = Composition(Objective(excerpt, intent, rays.bulk), intent, rays).goal(stretch, proposal)
    else:
        goal = chase_goal(stretch, proposal.eyes, intent)
    free = FixedFrames(np.full((12, 6), np.nan), FPS)
    return Costs.of(goal, FreeMount(goal.stretch.lens), free, rays, Fence(intent.bounds, rays.exact), 1)


def faults_of(costs, move=(0, 0, 0)):
    """The faults of a camera that arrives behind the subject by a move of one frame."""
    return Fault(int(costs.of_moves(BEHIND[None] - move, BEHIND[None], FRAME).faults[0]))


@pytest.mark.parametrize(
    ("obstacle", "move", "faults"),
    [
        (((-9, -9, 0), (-8, 9, 9)), (0, 0, 0), Fault(0)),
        (((-4.2, -9, 0), (-4.13, 9, 9)), (0, 0, 0), Fault.CLIPPING),
        (((-4.2, -9, 0), (-4.05, 9, 9)), (0, 0, 0), Fault.COLLISION | Fault.CLIPPING),
        (((-4.4, -9, 0), (-4.39, 9, 9)), (0.6, 0, 0), Fault.COLLISION),
        (((-2, -9, 0), (-1.9, 9, 9)), (0, 0, 0), Fault.LOST | Fault.HIDDEN | Fault.NOT_WHOLE | Fault.PARTLY_HIDDEN),
        (((-1, -0.05, 0), (-0.9, 0.05, 9)), (0, 0, 0), Fault.HIDDEN | Fault.NOT_WHOLE | Fault.PARTLY_HIDDEN),
        (((-1, -9, 0), (-0.9, 9, 0.5)), (0, 0, 0), Fault.NOT_WHOLE | Fault.PARTLY_HIDDEN),
    ],
)
def test_each_obstacle_gives_its_own_faults(obstacle, move, faults):
    assert faults_of(costs_of(box("Wall", *obstacle)), move) == faults


def test_a_long_lens_does_not_need_the_legs():
    low_wall = box("Wall", (-1, -9, 0), (-0.9, 9, 0.5))
    assert faults_of(costs_of(low_wall, lens=50)) == Fault.PARTLY_HIDDEN


def test_a_broken_speed_is_not_read_as_a_lost_subject():
    assert faults_of(costs_of(bounds=Bounds(stride=0.1)), (0.5, 0, 0)) == Fault.TOO_FAST
    assert faults_of(costs_of(profile=profile_of({"kind": "visibility"}, speed=1)), (0.5, 0, 0)) == Fault.HURRIED


@pytest.mark.parametrize("bounds", [Bounds(highest=1), Bounds(keep_out=[box("Pond", (-5, -1, 0), (-3, 1, 2))])])
def test_a_broken_bound_is_not_read_as_a_collision(bounds):
    assert faults_of(costs_of(bounds=bounds)) == Fault.OUT_OF_BOUNDS


def test_a_pin_changes_nothing_in_the_goal_that_it_wraps():
    costs = costs_of()
    cameras = costs.mount.cameras(BEHIND + np.random.default_rng(0).normal(size=(12, 3)), costs.frames)
    before = costs.goal(cameras, costs.frames).cost
    poses = np.full((12, 6), np.nan)
    poses[6] = [0, 4, 1, -np.pi / 2, 0, 0]
    with_pin = pinned(costs.goal, FixedFrames(poses, FPS), costs.safety.casters.bulk)
    assert (costs.goal(cameras, costs.frames).cost == before).all()
    assert (with_pin(cameras, costs.frames).cost != before).all()


@pytest.mark.parametrize(
    ("lens", "degrees_a_second", "whirls"), [(24, 100, False), (24, 130, True), (85, 30, False), (85, 45, True)]
)
def test_a_chase_pays_for_a_pan_of_over_one_and_a_half_picture_widths_a_second(lens, degrees_a_second, whirls):
    turn = np.radians(degrees_a_second) / FPS
    start = np.array([[-4, 0, 0.9]])
    end = np.array([[-4 * np.cos(turn), 4 * np.sin(turn), 0.9]])
    costs = costs_of(lens=lens)
    extra = costs.of_moves(start, end, FRAME).cost - costs.of_moves(end, end, FRAME).cost
    assert (extra[0] > 10) == whirls
