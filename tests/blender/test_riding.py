"""A camera that rides along in a train or a lift, or is attached to a car."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.demo.shapes import link
from scenes import camera, cuboid, key, poses_of

FRAMES = range(1, 145)
SECONDS = np.arange(len(FRAMES)) / 24


def bake(**settings):
    return api.bake(api.Shot(**{"target": "Hero"} | settings))


def person():
    return cuboid("Hero", (-0.2, -0.12, 0), (0.2, 0.12, 1.8))


def on_a_bend(obj):
    """At 30 m/s, and leaning into it."""
    turns = SECONDS / 4
    key(obj, "location", np.column_stack([120 - 120 * np.cos(turns), -120 * np.sin(turns), np.ones(len(turns))]))
    key(obj, "rotation_euler", np.column_stack([0 * turns, 0.05 * np.sin(SECONDS), turns]))
    bpy.context.scene.frame_end = len(FRAMES)
    cuboid("Ground", (-500, -500, -1), (500, 500, 0))
    return obj


def seen_from(carrier, frames=FRAMES):
    """The camera's places (n, 3) in a carrier's own space."""
    return (np.linalg.inv(poses_of(carrier, frames)) @ poses_of(bpy.context.scene.camera, frames))[:, :3, 3]


@pytest.fixture
def carriage():
    """The hero is not parented to it, and only keyed to walk down it."""
    carriage = on_a_bend(cuboid("Carriage", (-1.4, -9, 0), (1.4, 9, 2.4)))
    matrices = poses_of(carriage, FRAMES)
    hero = person()
    key(hero, "location", [(one @ (0, 2 - at, 0.02, 1))[:3] for one, at in zip(matrices, SECONDS, strict=True)])
    key(hero, "rotation_euler", np.outer(SECONDS / 4, [0, 0, 1]))
    return carriage


@pytest.mark.parametrize(
    "settings", [{}, {"refine": False}, {"profile": "medium", "forward": "-y"}, {"editable": True}]
)
def test_a_camera_rides_in_the_carriage_that_encloses_its_subject(carriage, settings):
    report = bake(**settings)
    places = seen_from(carriage)
    assert (abs(places - (0, 0, 1.2)) < (1.3, 8.9, 1.1)).all()
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() * 24 < (2.5 if settings.get("refine", True) else 8)
    assert (report.carrier, report.collisions, report.not_in_view) == ("Carriage", 0, 0)


@pytest.mark.parametrize("mount", ["attached", "tripod"])
def test_a_camera_that_stands_in_a_carriage_does_not_move_in_it(carriage, mount):
    report = bake(mount=mount)
    assert np.ptp(seen_from(carriage), axis=0).max() < 0.001
    assert (report.mount, report.collisions, report.not_in_view) == (mount, 0, 0)


def test_a_pin_and_a_partial_bake_hold_aboard(scene, carriage):
    place = (poses_of(carriage, [70])[0] @ (0.9, 2.5, 1.5, 1))[:3]
    pins = [{"frame": 70, "location": tuple(place), "rotation": (1.4, 0, 3.7)}]
    assert not [one for one in bake(pins=pins).problems if one.kind in ("missed_pin", "collision")]
    before = seen_from(carriage)
    assert before[69] == pytest.approx((0.9, 2.5, 1.5), abs=0.002)
    bake(rebake=(40, 110))
    after = seen_from(carriage)
    assert after[:40] == pytest.approx(before[:40], abs=1e-4)
    assert np.linalg.norm(np.diff(after, axis=0), axis=1).max() * 24 < 2.5


def test_an_open_parent_carries_a_chase_but_not_a_tripod_unless_it_is_named():
    deck = on_a_bend(cuboid("Deck", (-3, -6, -0.2), (3, 6, 0)))
    person().parent = deck
    assert bake().carrier == "Deck"
    assert bake(ride=False).carrier is None
    assert bake(mount="tripod").carrier is None
    assert bake(mount="tripod", carrier="Deck").carrier == "Deck"
    assert np.ptp(seen_from(deck), axis=0).max() < 0.001


def test_a_parent_that_only_moves_the_subject_is_no_carrier():
    person().parent = on_a_bend(link("Root", None))
    assert bake().carrier is None


def test_a_camera_is_attached_to_a_car_that_has_no_other_carrier_and_clears_the_posts():
    car = on_a_bend(cuboid("Car", (-0.9, -2, 0), (0.9, 2, 1.4)))
    for turn in np.linspace(0.1, 1.4, 12):
        for radius in np.arange(122, 130, 0.25):
            x, y = 120 - radius * np.cos(turn), -radius * np.sin(turn)
            cuboid("Post", (x - 0.05, y - 0.05, 0), (x + 0.05, y + 0.05, 20))
    report = bake(target="Car", mount="attached", side="right")
    assert np.ptp(seen_from(car), axis=0).max() < 0.001
    assert (report.mount, report.carrier, report.collisions) == ("attached", "Car", 0)


def test_a_speed_limit_that_the_carrier_breaks_is_named(carriage):
    assert any("attached to it cannot keep to them" in note for note in bake(mount="attached", speed_limit=5).notes)


def test_a_seated_figure_is_told_from_its_car_once_that_is_named_as_the_carrier():
    car = on_a_bend(cuboid("Car", (-0.9, -2, 0), (0.9, 2, 0.5)))
    cuboid("Hero", (-0.25, -0.3, 0.5), (0.25, 0.3, 1.2)).parent = car
    report = bake(carrier="Car")
    assert (report.target, report.carrier) == ("Hero", "Car")


def test_a_carrier_that_is_unknown_or_a_camera_is_refused_and_a_still_one_is_noted(carriage):
    assert "The carrier Ground does not move while the subject is aboard." in bake(carrier="Ground", refine=False).notes
    with pytest.raises(api.CameraiError, match="'Chase Camera' is a camera"):
        bake(carrier="Chase Camera")
    with pytest.raises(api.CameraiError, match=r"unknown carrier 'Cariage'.*Carriage"):
        bake(carrier="Cariage")


def test_the_audit_sees_no_collision_with_the_wall_behind_a_camera_that_rides(carriage):
    camera("Own", (0, 8.6, 1.5), (np.pi / 2, 0, np.pi)).parent = carriage
    assert api.audit(api.Shot(target="Hero", camera="Own")).collisions == 0


def test_a_racing_subject_on_a_straight_is_followed_without_a_weave(scene):
    cuboid("Corridor", (-1.4, -400, -0.1), (1.4, 400, 2.3))
    key(person(), "location", np.outer(SECONDS, [0, -30, 0]))
    scene.frame_end = len(FRAMES)
    assert bake().acceleration < 0.1


@pytest.mark.parametrize("seed", range(2))
def test_the_camera_gets_into_a_lift_and_out_again(scene, seed):
    seconds = np.arange(300) / 24
    scene.frame_end = len(seconds)
    rise = 3 - 3 * np.cos(np.pi * np.clip((seconds - 4.5) / 3.5, 0, 1))
    key(cab := link("Cab", None), "location", np.outer(rise, [0, 0, 1]))
    door = cuboid("Door", (-0.55, 1.01, 0), (0.55, 1.05, 2.3))
    key(door, "location", np.outer(np.clip(abs(seconds - 6.25) - 1.75, 0, 1.1), [1, 0, 0]))
    door.parent = cab
    walls = [(-1.05, -1, -1, 1), (1, -1, 1.05, 1), (-1, -1.05, 1, -1), (-1, 0.95, -0.55, 1), (0.55, 0.95, 1, 1)]
    for west, south, east, north in walls:
        cuboid("Wall", (west, south, 0), (east, north, 2.3)).parent = cab
    cuboid("Cab Floor", (-1, -1, -0.05), (1, 1, 0)).parent = cab
    cuboid("Cab Roof", (-1, -1, 2.3), (1, 1, 2.35)).parent = cab
    cuboid("Lobby", (-20, 1.1, -1), (20, 20, 0))
    cuboid("Landing", (-20, 1.1, 2.5), (20, 20, 6))
    key(person(), "location", np.column_stack([0 * rise, 1.2 * np.maximum(abs(seconds - 6.25) - 3.5, 0), rise]))
    report = bake(seed=seed)
    inside, outside = seen_from(cab, [150, 300])
    assert (abs(inside - (0, 0, 1.15)) < (1, 1, 1.15)).all()
    assert outside[1] > 1.1 and outside[2] > 0
    assert (report.carrier, report.collisions, report.not_in_view) == ("Cab", 0, 0)


@pytest.mark.parametrize(("seed", "profile"), [(0, None), (1, None), (0, "full")])
def test_the_camera_goes_through_a_revolving_door_with_its_subject(scene, seed, profile):
    seconds = np.arange(288) / 24
    scene.frame_end = len(seconds)
    turns = 0.6 * (seconds - 3.5)
    key(hub := link("Hub", None), "rotation_euler", np.outer(turns + np.pi / 4, [0, 0, 1]))
    cuboid("Wing", (-1.47, -0.02, 0), (1.47, 0.02, 2.4)).parent = hub
    cuboid("Wing", (-0.02, -1.47, 0), (0.02, 1.47, 2.4)).parent = hub
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    cuboid("Lid", (-1.5, -1.5, 2.45), (1.5, 1.5, 9))
    for side in (-1, 1):
        cuboid("Front", (min(1.5 * side, 40 * side), -1.1, 0), (max(1.5 * side, 40 * side), 1.1, 9))
    within = turns.clip(0, np.pi)
    beyond = 1.1 * (turns - within) / 0.6
    key(person(), "location", np.column_stack([-0.93 * np.sin(within), 0.93 * np.cos(within) - beyond, 0 * turns]))
    report = bake(seed=seed, profile=profile)
    first, last = poses_of(scene.camera, [1, 288])[:, 1, 3]
    assert first > 0 > last
    assert report.collisions == 0
    assert report.not_in_view <= (10 if profile else 0)  # a film preset lets a wing pass
