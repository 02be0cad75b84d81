import numpy as np
import pytest
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.pose import axes_of, in_camera
from sets import box, excerpt_of, filmed, planned, standing, stroll

ZIGZAG = [(0, 0), (5, 0), (5, 5), (10, 5), (10, 0), (15, 0)]


def offsets(excerpt, track):
    return track.eyes - excerpt.target.centres


def assert_clean(report):
    assert (report.fully_in_view, report.collisions, report.problems) == (100, 0, ())


def passage(width, height, start=0, end=12):
    sides = [box("Wall", (start, y, 0), (end, y + 0.1, height)) for y in (width / 2, -width / 2 - 0.1)]
    return [*sides, box("Roof", (start, -width / 2, height), (end, width / 2, height + 0.1))]


@pytest.mark.parametrize(("side", "bearing"), [("behind", 180), ("left", 90), ("right", -90), ("front", 0)])
def test_on_open_ground_the_camera_glides_on_the_chosen_side(side, bearing):
    excerpt = excerpt_of(*stroll([(0, 0), (14, 0)]))
    track, report = filmed(excerpt, side=side)
    wanted = [3.5 * np.cos(np.radians(bearing)), 3.5 * np.sin(np.radians(bearing)), 1.5]
    assert np.linalg.norm(offsets(excerpt, track) - wanted, axis=1).max() < 0.6
    assert report.acceleration < 0.15
    assert_clean(report)


@pytest.mark.parametrize(("distance", "height", "lens", "growth"), [(6, 0.2, 24, 1), (3, 4, 24, 1), (3.5, 1.5, 72, 3)])
def test_distance_height_and_lens_set_the_ring(distance, height, lens, growth):
    excerpt = excerpt_of(*stroll([(0, 0), (10, 0)]))
    x, y, z = np.median(offsets(excerpt, planned(excerpt, lens=lens, distance=distance, height=height)), axis=0)
    assert (np.hypot(x, y), z) == pytest.approx((growth * distance, growth * height), abs=0.15 * growth)


def test_more_smoothing_is_calmer():
    excerpt = excerpt_of(*stroll(ZIGZAG, speed=3))
    tight, usual, loose = (filmed(excerpt, smoothing=smoothing)[1].acceleration for smoothing in (0, 1, 4))
    assert tight > 1.2 * usual > 1.44 * loose


@pytest.mark.parametrize("speed", [1.4, 2.5])
def test_the_camera_stands_still_while_the_target_does(speed):
    feet, heading = stroll([(0, 0), (9 * speed, 0)], speed)
    feet = np.insert(feet, 100, np.tile(feet[100], (120, 1)), axis=0)
    track = planned(excerpt_of(feet, np.resize(heading, len(feet))))
    assert np.ptp(track.eyes[130:190], axis=0).max() < 1e-3
    assert np.degrees(np.ptp(track.aims[130:190], axis=0).max()) < 0.1


def test_footsteps_do_not_reach_the_camera():
    feet, heading = stroll([(0, 0), (14, 0)])
    feet[:, 2] += 0.04 * (1 + np.sin(np.arange(len(feet)) * 2 * np.pi / 12))
    track = planned(excerpt_of(feet, heading))
    assert np.ptp(track.eyes[36:-36, 2]) < 0.01
    assert np.degrees(np.ptp(track.aims[36:-36, 1])) < 0.2  # following the bob would be 1.2°


def test_a_pillar_between_the_corners_is_avoided():
    _, report = filmed(excerpt_of(*standing(24), box("Pillar", (-0.7, -0.2, 0), (-0.5, 0.2, 5))))
    assert_clean(report)
    assert report.body_hidden < 25


def test_the_camera_ducks_into_a_low_passage_without_a_jolt():
    _, report = filmed(excerpt_of(*stroll([(-7, 0), (11, 0)]), *passage(1.3, 2.1)))
    assert_clean(report)
    assert report.acceleration < 1


def test_posts_beside_the_way_do_not_make_the_camera_pump():
    posts = [box("Post", (x, y, 0), (x + 0.1, y + 0.1, 4)) for x in range(-5, 20) for y in (-1, 0.9)]
    excerpt = excerpt_of(*stroll([(0, 0), (16, 0)]), *posts)
    track, report = filmed(excerpt)
    assert np.ptp(np.linalg.norm(offsets(excerpt, track), axis=1)) < 0.2
    assert_clean(report)


@pytest.mark.parametrize("seed", range(3))
def test_the_camera_does_not_pass_between_bars_that_it_could_see_through(seed):
    bars = [box("Bar", (5, y, 0), (5.02, y + 0.02, 3)) for y in np.arange(0.6, 8, 0.17)]
    feet, heading = stroll([(0, 0), (7, 0), (7, -6)], speed=2.5)
    _, report = filmed(excerpt_of(feet, heading, *bars), side="left", seed=seed)
    assert report.collisions == 0


@pytest.mark.parametrize(("speed", "ajar", "shut"), [(1.4, 0.8, 1.6), (2.1, 1.8, 2.5), (3, 1, 2)])
def test_a_door_that_closes_behind_the_target_is_passed_in_time(speed, ajar, shut):
    feet, heading = stroll([(-6, 0), (11, 0)], speed)
    closing = np.outer(np.interp(feet[:, 0], [ajar, shut], [2, 0]), [0, 1, 0])
    wall = [box("Wall", (0, y, 0), (0.2, y + 30, 20)) for y in (1, -31)]
    door = box("Door", (0.05, -1, 0), (0.15, 1, 3), closing)
    lintel = box("Lintel", (0, -1, 3), (0.2, 1, 20))
    track, report = filmed(excerpt_of(feet, heading, *wall, door, lintel))
    assert track.eyes[-1, 0] > 0.2
    assert report.collisions == report.not_in_view == 0


def test_a_teleport_is_a_cut_with_a_calm_shot_on_each_side():
    feet, heading = stroll([(0, 0), (8, 0)])
    feet[60:, 1] += 40
    track, report = filmed(excerpt_of(feet, heading))
    assert (track.cuts, report.cuts) == ((60,), (61,))
    assert report.acceleration < 0.3
    assert_clean(report)


def test_where_there_is_no_view_the_camera_stays_outside_and_the_audit_says_why():
    track, report = filmed(excerpt_of(*stroll([(-7, 0), (7, 0)], speed=2), box("Rock", (-2, -2, -0.5), (2, 2, 3))))
    assert not ((abs(track.eyes[:, :2]) < 2.1).all(axis=1) & (track.eyes[:, 2] < 3.1)).any()
    assert [(problem.kind, problem.obstacle) for problem in report.problems] == [("hidden", "Rock")]


def test_a_long_lens_in_a_small_room_keeps_the_head_and_suggests_a_wider_one():
    excerpt = excerpt_of(*stroll([(-1, 0), (1, 0)], speed=0.5), box("Room", (-2.5, -2.5, -0.1), (2.5, 2.5, 2.6)))
    track, report = filmed(excerpt, lens=70)
    head = in_camera(axes_of(track.aims), excerpt.target.body[:, :1] - track.eyes[:, None])
    assert Lens.widescreen(70).frames(head).all()
    assert report.fully_in_view == 0
    assert max(filmed(excerpt, lens=70, seed=seed)[1].acceleration for seed in range(5)) < 1
    (note,) = report.notes
    suggested = float(note.split(": ")[1].split()[0])
    assert filmed(excerpt, lens=suggested)[1].fully_in_view > 95


def test_the_same_seed_gives_the_same_track_and_another_seed_another():
    excerpt = excerpt_of(*stroll(ZIGZAG, speed=3))
    first, again, other = (planned(excerpt, seed=seed).eyes for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_number_of_threads_does_not_change_the_track(monkeypatch):
    excerpt = excerpt_of(*stroll(ZIGZAG, speed=3), box("Pillar", (2, 1, 0), (4, 3, 5)))
    tracks = []
    for threads in (1, 5):
        monkeypatch.setattr("camerai.camerai_addon.geometry.rays.embree._THREADS", threads)
        tracks.append(planned(excerpt).eyes)
    assert np.array_equal(*tracks)


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 5, 13])
@pytest.mark.parametrize("fps", [1, 24, 120])
@pytest.mark.parametrize("refine", [True, False])
def test_the_shortest_shots_work(frames, fps, refine):
    feet = np.outer(np.arange(frames) / fps, [1.0, 0, 0])
    assert_clean(filmed(excerpt_of(feet, np.zeros(frames), fps=fps), refine=refine)[1])


def test_a_fast_vehicle_is_kept_up_with():
    angles = np.linspace(0, np.pi, 100)
    excerpt = excerpt_of(*stroll(60 * np.column_stack([np.sin(angles), 1 - np.cos(angles)]), speed=25))
    track, report = filmed(excerpt)
    assert np.linalg.norm(offsets(excerpt, track), axis=1).max() < 7
    assert_clean(report)


@pytest.mark.parametrize("metres", [40, 240, 900])
def test_a_subject_that_races_off_and_brakes_is_never_overtaken(metres):
    shares = np.linspace(0, 1, 120)
    excerpt = excerpt_of(np.outer(shares**2 * (3 - 2 * shares), [metres, 0, 0]), np.zeros(120))
    track, report = filmed(excerpt)
    assert offsets(excerpt, track)[:, 0].max() < -1.5
    assert np.degrees(abs(np.diff(track.aims, axis=0)).max()) < 3
    assert_clean(report)


def test_a_sharp_turn_behind_a_narrow_door_never_loses_the_subject():
    walls = [((0, 0.42, 0), (0.25, 15, 2.5)), ((0, -15, 0), (0.25, -0.42, 2.5)), ((0, -1, 2), (0.25, 1, 2.5))]
    walls += [((1.5, -15, 0), (2, 15, 2.5)), ((-15, -15, 2.5), (2, 15, 3))]
    excerpt = excerpt_of(*stroll([(-5, 0), (0.9, 0), (0.9, -8)]), *(box("Wall", *wall) for wall in walls))
    reports = [filmed(excerpt, seed=seed)[1] for seed in range(8)]
    assert {(report.not_in_view, report.collisions) for report in reports} == {(0, 0)}
    assert max(report.acceleration for report in reports) < 4
