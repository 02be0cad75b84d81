import json

import numpy as np
import pytest
from camerai.camerai_addon.audit.advice import travel_advice
from camerai.camerai_addon.audit.report import percent
from sets import FPS, box, excerpt_of, judged, standing, stroll


def from_the_west(frames):
    return np.tile([-6.0, 0, 0.9], (frames, 1)), np.zeros((frames, 2))


def test_a_passing_van_is_named_for_the_frames_that_it_hides():
    in_the_way = np.outer(np.isin(np.arange(20), range(5, 10)), [0, -10, 0])
    excerpt = excerpt_of(*standing(20), box("Van", (-3, 8, 0), (-2, 12, 3), in_the_way))
    report = judged(excerpt, *from_the_west(20))
    assert [str(problem) for problem in report.problems] == ["frames 6–10: hidden by Van"]
    assert (report.fully_in_view, report.partly_in_view, report.not_in_view, report.body_hidden) == (75, 0, 25, 25)


def test_a_pillar_can_hide_the_body_while_every_corner_shows():
    report = judged(excerpt_of(*standing(2), box("Pillar", (-0.8, -0.2, 0), (-0.6, 0.2, 3))), *from_the_west(2))
    assert (report.fully_in_view, report.mostly_hidden, report.problems[0].obstacle) == (100, 100, "Pillar")


def test_a_low_wall_hides_only_part():
    report = judged(excerpt_of(*standing(1), box("Wall", (-0.8, -2, 0), (-0.6, 2, 0.7))), *from_the_west(1))
    assert report.partly_in_view == 100
    shadow = 0.9 - 0.2 * 5.7 / 5.2  # how high the line from the eye over the wall's edge meets the body
    assert report.body_hidden == pytest.approx(100 * shadow / 1.8, abs=2)
    assert str(report.problems[0]) == "frame 1: partly hidden by Wall"


@pytest.mark.parametrize(("yaw", "kind"), [(37, "cropped"), (90, "out_of_frame")])
def test_panning_off_the_target_is_a_fault_of_framing(yaw, kind):
    eyes, _ = from_the_west(1)
    (problem,) = judged(excerpt_of(*standing(1)), eyes, np.radians([[yaw, 0]])).problems
    assert (problem.kind, problem.obstacle) == (kind, None)


def test_passing_through_a_wall_between_two_frames_is_a_collision():
    eyes, aims = from_the_west(4)
    eyes[:, 1] = [-3, -1, 1, 3]
    report = judged(excerpt_of(*standing(4), box("Fin", (-7, -0.01, 0), (-5.5, 0.01, 3))), eyes, aims)
    assert (report.collisions, [str(problem) for problem in report.problems]) == (1, ["frame 3: collides with Fin"])


def test_a_near_plane_in_a_wall_is_found_though_the_camera_is_clear():
    excerpt = excerpt_of(*standing(1), box("Wall", (-7, 0.5, 0), (-4, 1, 3)))
    assert judged(excerpt, *from_the_west(1), near=0.5).problems == ()
    assert [problem.kind for problem in judged(excerpt, *from_the_west(1), near=1).problems] == ["clipping"]


def test_smoothness_is_measured_in_seconds():
    eyes, aims = from_the_west(24)
    times = np.arange(24) / FPS
    eyes[:, 1] = 3 * times**2 / 2
    aims[:, 0] = np.radians(10) * times**2 / 2
    report = judged(excerpt_of(*standing(24)), eyes, aims)
    assert (report.acceleration, report.jerk, report.turn_acceleration) == pytest.approx((3, 0, 10), abs=1e-3)


def test_the_json_report_has_a_version_and_stable_keys():
    stored = json.loads(
        judged(excerpt_of(*standing(2), box("Wall", (-3, -5, 0), (-2, 5, 5))), *from_the_west(2)).to_json()
    )
    assert (stored["version"], stored["frames"], stored["not_in_view"]) == (1, [1, 2], 100)
    assert stored["problems"] == [{"first": 1, "last": 2, "kind": "hidden", "obstacle": "Wall", "subject": None}]


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [percent(share) for share in (0, 0.01, 99.99, 100)] == ["0.0%", "0.1%", "99.9%", "100.0%"]


def test_a_target_that_stands_or_stops_early_is_pointed_out():
    feet, heading = stroll([(0, 0), (5.6, 0)])
    waiting = np.pad(feet, [(0, 154), (0, 0)], "edge")
    assert list(travel_advice(excerpt_of(feet, heading))) == []
    assert list(travel_advice(excerpt_of(*standing(24)))) == ["Hero does not travel in this range."]
    assert list(travel_advice(excerpt_of(*standing(9)))) == []  # too brief to tell from a walk
    assert list(travel_advice(excerpt_of(waiting, np.zeros(250)))) == [
        "Hero stops at frame 96, long before the range ends at 250."
    ]
