import numpy as np
import pytest
from camerai.camerai_addon.audit.report import OFF_BRIEF
from camerai.camerai_addon.geometry.arrays import length
from camerai.camerai_addon.geometry.bounds import Bounds
from camerai.camerai_addon.geometry.pose import aim_along, angles_of, banked_axes
from hypothesis import given
from hypothesis import strategies as st
from sets import FPS, box, excerpt_of, filmed, planned, standing, stroll

WALK = [(0, 0), (21, 0)]  # 360 frames
CORNER = [(0, 0), (8, 0), (8, 12)]


def pin_at(excerpt, frame, offset, turn=(0, 0, 0)):
    """A pose that looks at the target from an offset."""
    return np.array(
        [*excerpt.target.centres[frame] + offset, *np.append(aim_along(-np.array(offset, float)), 0) + turn]
    )


def surges(track):
    return length(np.diff(track.eyes, 2, axis=0)) * FPS**2


def faults_of(report):
    """The problems, but for those of a profile that gives way to the bounds."""
    return tuple(problem for problem in report.problems if problem.kind not in OFF_BRIEF)


def assert_met(track, pins):
    for frame, pose in pins.items():
        assert track.eyes[frame] == pytest.approx(pose[:3], abs=1e-6)
        assert banked_axes(track.poses[[frame], 3:]) == pytest.approx(banked_axes(pose[None, 3:]), abs=1e-6)


@given(st.tuples(st.floats(-7, 7), st.floats(-3, 3), st.sampled_from([0, 0.3, -1.2, np.pi / 2, -np.pi / 2])))
def test_any_rotation_survives_as_angles(angles):
    axes = banked_axes(np.array([angles]))
    assert banked_axes(angles_of(axes)) == pytest.approx(axes, abs=1e-6)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("profile", [None, "default", "orbit"])
@pytest.mark.parametrize("offset", [(-3, 1, 1), (0, 3, 0), (4, 0, 0.5), (-2, -3, 7), (-12, 0, 3)])
def test_the_camera_glides_through_a_pin(profile, offset, seed):
    excerpt = excerpt_of(*stroll(WALK))
    pins = {181: pin_at(excerpt, 181, offset, (0.1, 0, 0.2))}
    track, report = filmed(excerpt, pins=pins, profile=profile, seed=seed)
    assert_met(track, pins)
    assert (report.not_in_view, report.collisions) == (0, 0)
    assert track.poses[[0, -1], 5] == pytest.approx(0, abs=1e-3)
    assert surges(track).max() < 4
    assert np.degrees(abs(np.diff(track.poses[:, 3:], 2, axis=0)).max()) * FPS**2 < 90


def test_pins_at_both_ends_and_close_together_are_all_met():
    excerpt = excerpt_of(*stroll(CORNER), box("House", (-5, 1, 0), (7, 9, 4)))
    offsets = {0: (3, -2, 0), 100: (0, -3, 1), 124: (1, -3, 1), 250: (3, -1, 3), len(excerpt.times) - 1: (0, 3, 0)}
    pins = {frame: pin_at(excerpt, frame, offset) for frame, offset in offsets.items()}
    track, report = filmed(excerpt, pins=pins)
    assert_met(track, pins)
    assert (report.problems, surges(track).max() < 4) == ((), True)


def test_a_pin_holds_for_as_long_as_its_subject_rests():
    excerpt = excerpt_of(*standing(240))
    pins = {100: pin_at(excerpt, 100, (2, 3, 0), (0.1, 0, 0))}
    assert abs(filmed(excerpt, pins=pins)[0].poses - pins[100]).max() < 1e-3


def test_a_pin_beyond_a_long_wall_is_reached_round_its_end():
    excerpt = excerpt_of(*stroll(WALK), box("Hedge", (7, 1.5, 0), (14, 1.7, 6)))
    pins = {180: pin_at(excerpt, 180, (0, 3, 0.5))}
    track, report = filmed(excerpt, pins=pins)
    assert_met(track, pins)
    assert report.collisions == 0


@pytest.mark.parametrize("trouble", ["inside", "against", "too soon"])
def test_a_pin_that_cannot_be_met_is_left_out_and_the_others_are_not(trouble):
    excerpt = excerpt_of(*stroll(WALK), box("Shed", (8, 2, 0), (13, 6, 4)))
    good = {60: pin_at(excerpt, 60, (0, -3, 1))}
    frame, offset = {"inside": (180, (0, 4, 1)), "against": (180, (0, 1.95, 1)), "too soon": (62, (0, 9, 1))}[trouble]
    track, report = filmed(excerpt, pins=good | {frame: pin_at(excerpt, frame, offset)})
    assert_met(track, good)
    assert [(problem.first, problem.kind) for problem in report.problems] == [(frame + 1, "missed_pin")]


SHED = box("Shed", (-2, 2, 0), (6, 6, 4))
SHED_OF_PANELS = [
    box("Roof", (-2, 2, 3.9), (6, 6, 4)),
    *(box("Wall", (-2, y, 0), (6, y + 0.1, 4)) for y in (2, 5.9)),
    *(box("Wall", (x, 2, 0), (x + 0.1, 6, 4)) for x in (-2, 5.9)),
]


@pytest.mark.parametrize("shed", [[SHED], SHED_OF_PANELS], ids=["solid", "panels"])
@pytest.mark.parametrize("mount", ["free", "auto", "dolly", "crane"])
@pytest.mark.parametrize("profile", [None, "medium"])
def test_a_short_shot_is_not_spent_shut_in_with_its_pin(shed, mount, profile):
    excerpt = excerpt_of(*stroll([(0, 0), (4, 0)]), *shed)
    track, report = filmed(excerpt, pins={30: pin_at(excerpt, 30, (0, 4, 1))}, mount=mount, profile=profile)
    assert track.poses == pytest.approx(planned(excerpt, mount=mount, profile=profile).poses)
    assert (report.not_in_view, report.collisions) == (0, 0)
    assert [problem.first for problem in report.problems if problem.kind == "missed_pin"] == [31]


@pytest.mark.parametrize("mount", ["tripod", "locked", "attached"])
def test_a_pin_that_gives_a_mount_its_place_is_met_though_it_is_walled_in(mount):
    excerpt = excerpt_of(*standing(48), *SHED_OF_PANELS)
    pins = {30: pin_at(excerpt, 30, (0, 4, 1))}
    assert_met(planned(excerpt, pins=pins, mount=mount), pins)


def test_a_pin_behind_a_screen_is_met_though_it_never_sees_the_subject():
    excerpt = excerpt_of(*standing(48), box("Screen", (-9, 2, 0), (9, 2.1, 6)))
    pins = {30: pin_at(excerpt, 30, (0, 4, 1))}
    assert_met(planned(excerpt, pins=pins), pins)


def test_a_pin_in_the_closed_room_that_the_subject_is_in_is_met():
    excerpt = excerpt_of(*stroll([(0, 3), (4, 3)]), *SHED_OF_PANELS)
    pins = {30: pin_at(excerpt, 30, (0, 2, 1))}
    assert_met(planned(excerpt, pins=pins), pins)


def test_keyframed_settings_move_the_ring():
    excerpt = excerpt_of(*stroll([(0, 0), (35, 0)]))
    later = np.arange(len(excerpt.times)) >= 300
    keyed = {
        "distance": np.where(later, 3.0, 8),
        "height": np.where(later, 0.5, 3),
        "side": np.where(later, "front", "behind"),
    }
    track, report = filmed(excerpt, keyed=keyed)
    offsets = track.eyes - excerpt.target.centres
    assert offsets[[100, 500]] == pytest.approx(np.array([(-8, 0, 3), (3, 0, 0.5)]), abs=0.7)
    assert (report.problems, surges(track).max() < 4) == ((), True)


@pytest.mark.parametrize("profile", [None, "default"])
@pytest.mark.parametrize("moving", [False, True])
def test_no_frame_enters_a_keep_out_volume_though_the_subject_does(profile, moving):
    feet, heading = stroll(WALK)
    shifts = feet if moving else np.zeros((1, 3))
    low, high = np.array([-6, -1.5, -1]), np.array([-1 if moving else 9, 1.5, 9])
    bounds = Bounds(keep_out=[box("Stage", low, high, shifts)])
    track, report = filmed(excerpt_of(feet, heading), bounds=bounds, profile=profile)
    assert not ((low < track.eyes - shifts) & (track.eyes - shifts < high)).all(axis=1).any()
    assert (report.problems, surges(track).max() < 4) == ((), True)


@pytest.mark.parametrize("profile", [None, "default"])
@pytest.mark.parametrize(("lowest", "highest"), [(-np.inf, 1), (5, np.inf), (1.6, 1.6)])
def test_the_camera_keeps_between_its_heights(profile, lowest, highest):
    excerpt = excerpt_of(*stroll(CORNER), box("House", (-5, 1, 0), (7, 9, 4)))
    track, report = filmed(excerpt, bounds=Bounds(lowest=lowest, highest=highest), profile=profile)
    assert lowest <= track.eyes[:, 2].min() and track.eyes[:, 2].max() <= highest
    assert (faults_of(report), surges(track).max() < 4) == ((), True)


@pytest.mark.parametrize("profile", [None, "default"])
@pytest.mark.parametrize("limit", [0.3, 1.2])
def test_the_camera_falls_behind_and_does_not_break_its_speed_limit(profile, limit):
    track, report = filmed(excerpt_of(*stroll(CORNER)), bounds=Bounds(stride=limit / FPS), profile=profile)
    assert length(np.diff(track.eyes, axis=0)).max() * FPS <= limit * 1.0001
    assert (faults_of(report), surges(track).max() < 4) == ((), True)


@pytest.mark.parametrize("profile", [None, "default"])
def test_a_span_that_is_planned_again_joins_the_rest_smoothly(profile):
    excerpt = excerpt_of(*stroll(CORNER), box("House", (-5, 1, 0), (7, 9, 4)))
    before = filmed(excerpt, profile=profile)[0].poses
    free = np.zeros(len(excerpt.times), bool)
    free[100:220] = True
    pins = {160: pin_at(excerpt, 160, (-2, -4, 2))}
    track, report = filmed(excerpt, existing=before, free=free, pins=pins, profile=profile, seed=1)
    assert track.poses[~free] == pytest.approx(before[~free], abs=1e-12)
    assert_met(track, pins)
    assert (report.problems, surges(track).max() < 5) == ((), True)
    assert np.degrees(abs(np.diff(track.poses[:, 3:], 2, axis=0)).max()) * FPS**2 < 120


@pytest.mark.parametrize("side", ["left", "front"])
def test_a_short_span_goes_no_further_to_a_new_side_than_it_can_calmly(side):
    excerpt = excerpt_of(*stroll(WALK))
    free = np.zeros(len(excerpt.times), bool)
    free[100:200] = True
    track = planned(excerpt, existing=planned(excerpt).poses, free=free, side=side)
    assert surges(track).max() < 4


def test_a_preview_goes_round_a_keep_out_volume_without_a_jump():
    bounds = Bounds(keep_out=[box("Stage", (-1, -1, -1), (1, 1, 9))])
    eyes = planned(excerpt_of(*stroll([(0, 0), (6, 0)])), bounds=bounds, is_rough=True).eyes
    assert abs(eyes[:, :2]).max(axis=1).min() > 1
    assert length(np.diff(eyes, axis=0)).max() * FPS < 4


def test_a_preview_keeps_to_the_speed_limit():
    eyes = planned(excerpt_of(*stroll([(0, 0), (6, 0)], speed=2)), bounds=Bounds(stride=1 / FPS), is_rough=True).eyes
    assert length(np.diff(eyes, axis=0)).max() * FPS <= 1


def test_a_pin_that_would_shut_the_camera_out_for_the_whole_shot_is_left_out():
    walls = [((-9, y, 0), (60, y + 0.1, 3)) for y in (-2, 2)] + [((x, -2, 0), (x + 0.1, 2, 3)) for x in (-9, 60)]
    excerpt = excerpt_of(
        *stroll([(0, 0), (35, 0)]), *(box("Hall", *wall) for wall in [*walls, ((-9, -2, 3), (60, 2, 3.1))])
    )
    _, report = filmed(excerpt, pins={10: pin_at(excerpt, 10, (0, 4, 1))})
    assert [problem.kind for problem in report.problems] == ["missed_pin"]


def test_a_camera_that_must_pass_over_its_subject_does_not_snap_round():
    walls = [box("Wall", (-9, y, 0), (40, y + 0.1, 9)) for y in (-0.6, 0.5)]
    excerpt = excerpt_of(*stroll(WALK), *walls)
    track, _ = filmed(excerpt, pins={0: pin_at(excerpt, 0, (-3, 0, 1)), 200: pin_at(excerpt, 200, (3, 0, 1))})
    assert np.degrees(abs(np.diff(track.poses[:, 3])).max()) * FPS < 360
