import numpy as np
import onnx
import pytest
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.pose import aim_along
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase import paper as inputs
from camerai.camerai_addon.goals.chase.agent import Agents, PolicyScale, Target
from camerai.camerai_addon.goals.chase.lerp import lerp_on_time, slerp_on_time, trail
from camerai.camerai_addon.goals.chase.paper import act
from camerai.camerai_addon.goals.chase.policy import PAPER_MODEL, Policy
from camerai.camerai_addon.support.errors import CameraiError
from sets import box, caster, excerpt_of, filmed, planned, standing, stroll

from models import model_file

WIDE = PolicyScale.of(Lens.widescreen(10.125))


def observed(excerpt, eye, aim, scaling=WIDE, ceiling=np.inf):
    target = Target(excerpt.target.centres, excerpt.target.heading, excerpt.target.corners)
    agents = Agents(np.array([eye], float), np.array([aim], float))
    return inputs.observe(caster(excerpt), agents, target, scaling, ceiling=ceiling)[0]


def test_the_fan_feels_a_roof_over_a_room_that_has_none():
    up, down, *fans = observed(excerpt_of(*standing(1)), (-4, 0, 2), (0, 0), ceiling=2.75)[inputs.FAN]
    assert (up, down, *fans[:3]) == pytest.approx((1, 2, 4, 10, 2))


def test_a_camera_behind_the_target_observes_what_geometry_says():
    seen = observed(excerpt_of(*standing(1), box("Wall", (-9, 2, 0), (9, 3, 9))), (-4, 0, 2), (0, 0))
    assert seen.shape == (48,)
    assert seen[inputs.POSITION] == pytest.approx([0, -1.1, 4])
    up, down, *fans = seen[inputs.FAN]
    assert (up, down) == pytest.approx((10, 2))
    assert fans[:3] == pytest.approx([4, 10, 10])  # ahead: 30° down meets the floor
    assert fans[7] == pytest.approx(2)  # level, to the left
    assert seen[inputs.UNBLOCKED].all()
    assert seen[inputs.FRAMED].all()


def test_looking_away_empties_the_frustum_inputs_and_not_the_occlusion_ones():
    seen = observed(excerpt_of(*standing(1)), (-4, 0, 2), (np.pi, 0))
    assert (seen[inputs.FRAMED].sum(), seen[inputs.UNBLOCKED].sum()) == (0, 8)


@pytest.mark.parametrize("quarter_turns", range(4))
def test_corners_are_ordered_as_the_camera_sees_them_however_the_target_faces(quarter_turns):
    screen_on_the_left = box("Screen", (-1.1, 0.05, 0), (-1, 2, 3))
    excerpt = excerpt_of(np.zeros((1, 3)), np.array([quarter_turns * np.pi / 2]), screen_on_the_left)
    assert observed(excerpt, (-4, 0, 2), (0, 0))[inputs.UNBLOCKED].tolist() == [1, 1, 0, 0, 1, 1, 0, 0]


def test_a_longer_lens_shrinks_the_world_that_the_network_sees():
    seen = observed(excerpt_of(*standing(1)), (-8, 0, 0.9), (0, 0), PolicyScale.of(Lens.widescreen(48.0)))
    assert seen[inputs.POSITION] == pytest.approx([0, 0, 4])


def test_actions_are_in_the_cameras_own_space_and_pitch_is_limited():
    facing_north = Agents(np.array([[0.0, 0, 5]]), np.array([[np.pi / 2, 0]]))
    rays = caster(excerpt_of(*standing(1)))
    moved = act(rays, facing_north, np.array([[1.0, 0, 0.5, 0, 0]]), WIDE)
    assert moved.eyes[0] == pytest.approx([0.8, 0.4, 5])
    for _ in range(20):
        moved = act(rays, moved, np.array([[0.0, 0, 0, 0, 1]]), WIDE)
    assert np.degrees(moved.aims[0, 1]) == pytest.approx(85)


@pytest.mark.parametrize("fps", [24, 60])
def test_the_lerp_camera_closes_its_gap_at_the_same_rate_at_any_frame_rate(fps):
    times = np.arange(2 * fps + 1) / fps
    leader = Track(np.outer(times > 0, [1.0, 0, 0]) + np.array([0, 0, 5]), np.outer(times > 0, [1.0, 0]))
    track = trail(caster(excerpt_of(*standing(1))), leader, times, lag=0.5)
    assert track.eyes[:, 0] == pytest.approx(1 - np.exp(-times / 0.5))
    assert track.aims[:, 0] == pytest.approx(1 - np.exp(-times / 0.5))


@pytest.mark.parametrize("fps", [24, 60])
def test_lerp_and_slerp_on_time_take_out_jitter_and_leave_a_steady_move_where_it_is(fps):
    times = np.arange(4 * fps + 1) / fps
    jitter = 0.02 * np.sin(8 * np.pi * times)[:, None]
    eyes = np.outer(times, [3.0, 0, 0]) + np.array([0, 0, 5])
    aims = np.outer(times, [0.5, 0]) + np.array([9.0, 0])
    rays = caster(excerpt_of(*standing(1)))
    assert lerp_on_time(rays, eyes + jitter, times, 0.15) == pytest.approx(eyes, abs=0.01)
    assert slerp_on_time(aims + jitter, times, 0.15) == pytest.approx(aims, abs=0.01)


def test_a_lagging_camera_goes_round_a_thin_wall_and_is_not_left_behind_it():
    feet, _ = stroll([(-5, 0.4), (0.4, 0.4), (0.4, -0.4), (-5, -0.4)], speed=4)
    eyes = np.pad(np.add(feet, [0, 0, 2]), [(0, 72), (0, 0)], "edge")
    rays = caster(excerpt_of(*standing(1), box("Wall", (-20, -0.02, 0), (0, 0.02, 9))))
    track = trail(rays, Track(eyes, aim_along(eyes)), np.arange(len(eyes)) / 24, lag=0.6)
    assert not rays.blocked(track.eyes[:-1], track.eyes[1:]).any()
    assert track.eyes[-1] == pytest.approx(eyes[-1], abs=0.05)


def test_the_shipped_network_is_48_by_128_by_128_by_5():
    weights = [tuple(array.dims) for array in onnx.load(PAPER_MODEL).graph.initializer if len(array.dims) == 2]
    assert weights == [(128, 48), (128, 128), (5, 128)]


def test_it_is_the_network_that_moves_the_camera():
    excerpt = excerpt_of(*stroll([(0, 0), (11.2, 0)]))
    decisions = []

    def idle(observations):
        decisions.append(observations)
        return np.zeros((1, 5))

    idle.looks_ahead = False
    track = planned(excerpt, idle, refine=False)
    assert np.ptp(track.eyes, axis=0) == pytest.approx(0)
    assert len(decisions) == 100  # 8 s, at one decision in 4 steps of 0.02 s


def test_the_policy_alone_follows_round_a_corner():
    excerpt = excerpt_of(*stroll([(0, 0), (8, 0), (8, 10)], speed=3), box("House", (-5, 1, 0), (7, 12, 6)))
    _, report = filmed(excerpt, refine=False)
    assert report.fully_in_view > 90
    assert report.collisions == 0


@pytest.mark.parametrize(("distance", "height"), [(3.5, 1.5), (7, 1.5), (5, 4)])
def test_distance_and_height_move_the_policys_ring_and_it_still_looks_at_the_target(distance, height):
    excerpt = excerpt_of(*standing(72))
    track, report = filmed(excerpt, refine=False, distance=distance, height=height)
    x, y, z = track.eyes[-1] - excerpt.target.centres[-1]
    assert (np.hypot(x, y), z) == pytest.approx((distance, height), abs=0.2 * distance)
    assert report.fully_in_view == 100


def test_a_low_height_brings_the_policy_down_as_far_as_it_dares_near_the_floor():
    excerpt = excerpt_of(*stroll([(0, 0), (4, 0)]))
    usual, low = (planned(excerpt, refine=False, height=height).eyes[-1, 2] for height in (1.5, 0))
    assert 0.9 < low < usual - 0.4


def test_the_policy_keeps_its_own_clock():
    slow, fast = (planned(excerpt_of(*stroll([(0, 0), (7, 0)], fps=fps), fps=fps), refine=False) for fps in (25, 100))
    assert slow.eyes == pytest.approx(fast.eyes[::4][: len(slow.eyes)], abs=0.05)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"inputs": 49}, "wrong shape: its input"),
        ({"outputs": 6}, "wrong shape: its output"),
        ({"camerai_format": "2"}, "wrong shape: its input"),
        ({"camerai_format": "3"}, "model format 3"),
        ({"weight": np.nan}, "not numbers"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, fault, cause):
    with pytest.raises(CameraiError, match=cause):
        Policy(model_file(tmp_path / "model.onnx", **fault))(np.ones((1, 48), np.float32))
