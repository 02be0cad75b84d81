from dataclasses import replace

import numpy as np
import pytest
from camerai.camerai_addon.geometry.arrays import ease, length
from camerai.camerai_addon.geometry.pose import aim_along
from sets import FPS, box, composed, excerpt_of, joined_by, judged, profile_of, standing, stroll

SHOWN = {"kind": "visibility"}
THIRD = {"kind": "size", "size": 0.33}


def vantage(horizontal, vertical=10, **more):
    return {"kind": "vantage", "horizontal": horizontal, "vertical": vertical, **more}


def bearings(excerpt, track):
    """Degrees round the target from its front."""
    x, y, _ = (track.eyes - excerpt.target.centres).T
    return np.degrees(np.unwrap(np.arctan2(y, x) - excerpt.target.heading))


def test_of_two_that_conflict_the_lighter_gives_way_and_the_report_says_so():
    excerpt = excerpt_of(*standing(24))
    track, report = composed(excerpt, profile_of(SHOWN, THIRD, vantage(-60, weight=0.2), vantage(60)))
    assert bearings(excerpt, track) == pytest.approx(60, abs=3)
    lighter, heavier = report.constraints[2:]
    assert (lighter.error, lighter.unit) == (pytest.approx(117, abs=4), "degrees")
    assert lighter.satisfaction < 0.3 < 0.99 < heavier.satisfaction
    assert report.notes == ()


def test_a_heavy_constraint_that_cannot_be_met_gets_a_note():
    walls = [box("Wall", (-30, y, 0), (30, y + 1, 30)) for y in (0.8, -1.8)]
    _, report = composed(excerpt_of(*standing(24), *walls), profile_of(SHOWN, THIRD, vantage(90)))
    assert "misses its angle of target" in report.notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_leading_camera_brakes_with_a_runner(seed):
    feet, heading = standing(5 * FPS)
    feet[:, 0] = 15 * ease(np.linspace(0, 1, 5 * FPS))
    excerpt = excerpt_of(feet, heading)
    track, _ = composed(excerpt, profile_of(SHOWN, {"kind": "size", "size": 0.7}, vantage(25)), lens=14, seed=seed)
    distances = length(track.eyes - excerpt.target.centres)
    assert distances == pytest.approx(np.median(distances), rel=0.2)


def test_an_orbit_goes_once_round_at_an_even_pace():
    excerpt = excerpt_of(*standing(10 * FPS))
    track, _ = composed(excerpt, "orbit")
    assert bearings(excerpt, track) == pytest.approx(np.linspace(0, 360, 10 * FPS), abs=5)


def test_a_push_in_never_backs_off():
    excerpt = excerpt_of(*standing(6 * FPS))
    track, _ = composed(excerpt, profile_of(SHOWN, {"kind": "size", "size": [0.2, 0.6]}, vantage(0, 0)))
    distances = length(track.eyes - excerpt.target.centres)
    # At 24 mm on a 16:9 frame, the picture is 0.844 of the distance tall. The box's near face is 0.3 from its middle.
    assert distances[[0, -1]] == pytest.approx(1.8 / 0.844 / np.array([0.2, 0.6]) + 0.3, rel=0.05)
    assert np.diff(distances).max() < 1e-3


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
def test_the_camera_keeps_to_its_side_of_the_line(side, sign):
    excerpt = joined_by(excerpt_of(*standing(24)), "partner", (3, 0))
    line = {"kind": "line", "other": "partner", "side": side}
    track, _ = composed(excerpt, profile_of(SHOWN, THIRD, line, vantage(-60 * sign, weight=0.2)))
    assert (sign * track.eyes[:, 1] > 0).all()


@pytest.mark.parametrize("refine", [True, False])
def test_a_turn_about_keeps_to_the_profiles_speed(refine):
    excerpt = excerpt_of(*stroll([(0, 0), (8, 0), (8, 1), (-20, 1)]))  # half a circle of 6.8 m takes 11 s at 2 m/s
    profile = profile_of(SHOWN, THIRD, vantage(180))
    assert composed(excerpt, profile, refine=refine)[1].top_speed > 3
    track, report = composed(excerpt, replace(profile, speed=2), refine=refine)
    assert report.top_speed <= 2 * 1.02
    assert report.fully_in_view > 95
    assert bearings(excerpt, track)[-1] % 360 == pytest.approx(180, abs=5)


def test_a_camera_over_the_profiles_speed_gets_a_note():
    excerpt = excerpt_of(*standing(24))
    eyes = np.array([-5, 0, 2]) + np.outer(np.arange(24) >= 10, [0, 3 / FPS, 0])
    report = judged(excerpt, eyes, aim_along(excerpt.target.centres - eyes), profile=profile_of(SHOWN, speed=2))
    assert report.notes == ("The camera is 50% over the preset's speed at frame 11.",)


def test_a_wall_where_the_camera_wants_to_be_costs_the_vantage_and_not_the_view():
    excerpt = excerpt_of(*stroll([(0, 0), (12, 0)]), box("Wall", (-30, 1, 0), (30, 2, 30)))
    _, report = composed(excerpt, profile_of(SHOWN, THIRD, vantage(90)))
    assert (report.fully_in_view, report.collisions) == (100, 0)


def test_what_is_to_be_kept_out_is_kept_out():
    excerpt = joined_by(excerpt_of(*standing(24)), "crew", (-4, 0))
    unseen = {"kind": "visibility", "subject": "crew", "visible": False}
    _, report = composed(excerpt, profile_of(SHOWN, unseen, THIRD, vantage(0, weight=0.3)))
    assert [outcome.error for outcome in report.constraints[:2]] == [0, 0]


def test_a_teleport_is_a_cut_with_the_same_framing_on_both_sides():
    feet, heading = standing(48)
    feet[24:, 1] = 50
    track, _ = composed(excerpt_of(feet, heading), "wide")
    assert track.cuts == (24,)
    assert track.eyes[24] - track.eyes[23] == pytest.approx([0, 50, 0], abs=0.2)
