import numpy as np
import pytest
from camerai.camerai_addon.goals.chase.look_ahead import (
    ACTIONS,
    BEARINGS,
    FIRST,
    INPUTS,
    RISES,
    WINDOWS,
    Motion,
    act,
    fan_distances,
    forecast_of,
    observe,
)
from camerai.camerai_addon.goals.chase.policy import LOOK_AHEAD_MODEL, PAPER_MODEL, Policy
from camerai.camerai_addon.goals.chase.ring import ring_of
from sets import box, caster, excerpt_of, intent_for, judged, plan_of, planned, standing, stroll

from models import model_file

ROUND_A_BLOCK = [(0, 0), (10, 0), (10, 9), (0, 9), (0, 18), (9, 18)]
BLOCKS = [box("House", (-6, 1, 0), (9, 8, 6)), box("Barn", (1, 10, 0), (16, 17, 6))]


def forecast_for(excerpt):
    intent = intent_for(excerpt)
    stretch = excerpt.whole(intent.lens)
    return forecast_of(caster(excerpt), stretch, ring_of(stretch, intent))


def camera_at(eye, velocity=(0, 0, 0)):
    return Motion(np.array([FIRST]), np.array([eye], float), np.array([velocity], float), np.zeros((1, 3)))


def flown(excerpt, **settings):
    """The network's flight with Lerp and Slerp and no search, and the report on it."""
    track = planned(excerpt, Policy(LOOK_AHEAD_MODEL), refine=False, **settings)
    return track, judged(excerpt, track.eyes, track.aims, **settings)


def test_the_forecast_knows_which_side_a_wall_will_hide_before_the_target_gets_there():
    excerpt = excerpt_of(*stroll([(0, 0), (20, 0)], speed=3), box("Wall", (6, 1, 0), (30, 1.2, 9)))
    views = forecast_for(excerpt).views[FIRST].reshape(BEARINGS, len(WINDOWS), len(RISES))
    left, right = views[[BEARINGS // 4, -BEARINGS // 4]]
    assert (right == 1).all()
    assert (left[0] == 1).all()
    assert (left[-1] < 0.25).all()


def test_beyond_the_shot_the_target_goes_on_but_not_through_a_wall():
    feet, heading = stroll([(0, 0), (6, 0)], speed=2)
    centres = forecast_for(excerpt_of(feet, heading, box("Wall", (9, -9, 0), (9.2, 9, 9)))).centres
    assert centres[0, 0] == pytest.approx(-2 * FIRST * 0.3, abs=0.05)
    assert 8 < centres[-1, 0] < 8.7


def test_the_inputs_are_the_same_whichever_way_the_set_is_turned():
    east = excerpt_of(*stroll([(0, 0), (9, 0)]), box("Wall", (-9, 2, 0), (3, 3, 9)))
    north = excerpt_of(*stroll([(0, 0), (0, 9)]), box("Wall", (-3, -9, 0), (-2, 3, 9)))
    first = observe(caster(east), forecast_for(east), camera_at((-4, 0, 2), (1, 0.5, 0)))
    second = observe(caster(north), forecast_for(north), camera_at((0, -4, 2), (-0.5, 1, 0)))
    assert first.shape == (1, INPUTS)
    assert first == pytest.approx(second, abs=0.01)
    assert np.sort(fan_distances(first)[0])[:2] == pytest.approx([2, 2], abs=1e-3)  # the floor, and the wall


def test_an_action_accelerates_the_camera_in_axes_that_face_the_target():
    excerpt = excerpt_of(*standing(48))
    moved = act(caster(excerpt), forecast_for(excerpt), camera_at((0, -9, 3), (0, 0, 1)), np.array([[0.5, 0.25, 0]]))
    assert moved.accelerations[0] == pytest.approx([-3, 6, 0])
    assert moved.eyes[0] == pytest.approx([-3 * 0.3**2, -9 + 6 * 0.3**2, 3.3])


def test_the_camera_sets_out_for_a_turn_before_the_target_takes_it():
    left, right = (flown(excerpt_of(*stroll([(0, 0), (12, 0), (12, y)], speed=3)))[0].eyes for y in (12, -12))
    turn = 96
    assert left[:1] == pytest.approx(right[:1], abs=0.5)
    assert abs(left[turn - 12, 1] - right[turn - 12, 1]) > 0.5


@pytest.mark.parametrize("lens", [24, 50, 85])
def test_alone_it_keeps_its_subject_round_corners_and_is_calm(lens):
    _, report = flown(excerpt_of(*stroll(ROUND_A_BLOCK, speed=2), *BLOCKS), lens=lens)
    assert (report.collisions, report.not_in_view) == (0, 0)
    assert report.fully_in_view > 90
    assert report.acceleration < 4


@pytest.mark.parametrize(
    ("side", "way"), [("left", (0, 1)), ("right", (0, -1)), ("front", (1, 0)), ("behind", (-1, 0))]
)
def test_alone_it_keeps_to_the_side_that_was_asked_for(side, way):
    excerpt = excerpt_of(*stroll([(0, 0), (20, 0)], speed=2))
    offsets = (flown(excerpt, side=side)[0].eyes - excerpt.target.centres)[:, :2]
    assert (offsets @ way / np.linalg.norm(offsets, axis=1)).min() > np.cos(np.radians(45))


def test_a_network_that_stands_still_leaves_the_search_to_route_most_of_the_shot(tmp_path):
    excerpt = excerpt_of(*stroll(ROUND_A_BLOCK, speed=2.5), *BLOCKS)
    still = Policy(model_file(tmp_path / "still.onnx"))
    coasting = Policy(model_file(tmp_path / "coasting.onnx", INPUTS, ACTIONS, camerai_format="2"))
    assert plan_of(excerpt).rerouted < 10
    for policy in (still, coasting):
        plan = plan_of(excerpt, policy)
        assert plan.rerouted > 50
        assert judged(excerpt, plan.track.eyes, plan.track.aims).collisions == 0


def test_only_a_free_chase_says_how_much_was_rerouted():
    excerpt = excerpt_of(*stroll([(0, 0), (4, 0)]))
    assert plan_of(excerpt, refine=False).rerouted == 0
    assert plan_of(excerpt, mount="tripod").rerouted is None
    assert plan_of(excerpt, profile="default").rerouted is None


def test_a_side_that_the_papers_network_cannot_know_is_found_by_a_route():
    excerpt = excerpt_of(*stroll([(0, 0), (8, 0)]))
    plan = plan_of(excerpt, Policy(PAPER_MODEL), side="left")
    assert plan.rerouted == 100
    assert (plan.track.eyes - excerpt.target.centres)[:, 1].min() > 3
