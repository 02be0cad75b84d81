"""What counts as the subject, and as its front, where there is no rig to say."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.arrays import transform
from rigs import car, rigged
from scenes import captured, collection_of, cuboid, key, poses_of, walk_south, world_heading

FRAMES = range(1, 49)


def drive(obj, way):
    bpy.context.scene.frame_end = 48
    key(obj, "location", np.outer(np.arange(48) * 0.3, way) + obj.location)
    return obj


@pytest.mark.parametrize(("way", "heading"), [((0, 1, 0), 90), ((1, 0, 0), 0), ((0, -1, 0), 270)])
@pytest.mark.parametrize("build", [lambda: cuboid("Car", (-1, -2, 0), (1, 2, 1.4)), lambda: rigged(car())])
def test_a_vehicle_faces_the_way_that_it_drives_unless_forward_says_otherwise(build, way, heading):
    vehicle = drive(build(), way)
    assert world_heading(captured(vehicle)) == pytest.approx(heading, abs=1e-3)
    assert world_heading(captured(vehicle, forward="-x")) == pytest.approx(180)


def test_a_car_that_backs_out_and_then_drives_off_keeps_its_front(scene):
    vehicle = cuboid("Car", (-1, -2, 0), (1, 2, 1.4))
    key(vehicle, "location", np.outer([*np.linspace(0, -2, 12), *np.linspace(-2, 25, 60)], [0, 1, 0]))
    scene.frame_end = 72
    excerpt = captured(vehicle)
    assert (world_heading(excerpt), np.ptp(excerpt.target.heading)) == pytest.approx((90, 0), abs=1e-3)


def test_what_rolls_faces_the_way_that_it_goes():
    ball = drive(cuboid("Ball", (-0.5,) * 3, (0.5,) * 3), (1, 0, 0))
    key(ball, "rotation_euler", np.outer(np.arange(48) * 0.6, [0, 1, 0]))
    excerpt = captured(ball)
    assert (np.cos(np.radians(world_heading(excerpt))), np.ptp(excerpt.target.heading)) == pytest.approx(
        (1, 0), abs=1e-3
    )


def jointed():
    root = link("Root", None)
    hips = cuboid("Legs", (-0.2, -0.1, 0), (0.2, 0.1, 0.9))
    torso = cuboid("Torso", (-0.25, -0.15, 0.9), (0.25, 0.15, 1.55))
    head = cuboid("Head", (-0.1, -0.1, 1.57), (0.1, 0.1, 1.8))
    arm = cuboid("Arm", (0.26, -0.05, 0.8), (0.36, 0.05, 1.5))
    hips.parent = torso.parent = root
    head.parent = arm.parent = torso
    key(torso, "location", np.outer(np.sin(np.arange(48)) / 50, [0, 0, 1]))
    return root, [hips, torso, head, arm]


@pytest.mark.parametrize("travels", [True, False])
def test_any_part_of_a_jointed_figure_picks_all_of_it_and_not_the_set(scene, travels):
    root, parts = jointed()
    root.parent = cuboid("Floor", (-20, -20, -1), (20, 20, 0))
    if travels:
        walk_south(root)
    bpy.context.view_layer.update()
    assert {Ties(scene).character(part).root for part in parts} == {root}


def test_a_prop_that_lies_on_its_parent_is_a_subject_by_itself(scene):
    book = cuboid("Book", (0, 0, 0.75), (0.3, 0.2, 0.8))
    book.parent = cuboid("Table", (-0.8, -0.5, 0), (0.8, 0.5, 0.75))
    bpy.context.view_layer.update()
    assert Ties(scene).character(book).parts == {book}


def test_a_passenger_is_filmed_apart_from_the_vehicle_and_faces_their_own_way():
    cart = drive(cuboid("Cart", (-1, -2, 0.3), (1, 2, 0.6)), (0, 1, 0))
    passenger = cuboid("Passenger", (-0.25, -0.15, 0.6), (0.25, 0.15, 2.4))
    passenger.parent = cart
    bpy.context.view_layer.update()
    excerpt = captured(passenger)
    assert (excerpt.target.name, [one.name for one in excerpt.obstacles]) == ("Passenger", ["Cart"])
    assert (excerpt.unit, world_heading(excerpt)) == pytest.approx((1, 270))


def test_one_part_of_a_machine_is_filmed_by_itself_where_that_is_asked(scene):
    vehicle = drive(cuboid("Car", (-0.9, -2, 0.3), (0.9, 2, 1.4)), (0, -1, 0))
    wheel = cuboid("Wheel", (-0.1, -0.3, -0.3), (0.1, 0.3, 0.3))
    wheel.parent = vehicle
    wheel.location = (1, -1.3, 0.3)
    excerpt = captured(wheel, part_only=True)
    assert transform(excerpt.to_world, excerpt.target.centres[0]) == pytest.approx([1, -1.3, 0.3])
    report = api.bake(api.Shot(target="Wheel", part_only=True, profile="side_tracking"))
    assert (report.target, report.not_in_view, scene.camera.camerai.part_only) == ("Wheel", 0, True)
    assert poses_of(scene.camera, FRAMES)[:, 0, 3].min() > 1.1  # on the wheel's own side of the car


def test_a_drawing_has_the_body_of_its_strokes_and_is_not_filmed_edge_on(scene):
    add = bpy.ops.object.gpencil_add if bpy.app.version < (4, 3) else bpy.ops.object.grease_pencil_add
    add(type="MONKEY")
    drawing = drive(bpy.context.object, (1, 0, 0))
    excerpt = captured(drawing)
    assert excerpt.unit * 1.8 == pytest.approx(max(drawing.dimensions), rel=0.02)
    assert world_heading(excerpt) == pytest.approx(270)


@pytest.mark.parametrize("profile", [None, "low_angle", "full"])
@pytest.mark.parametrize("see_through", [[], ["Pool"]])
def test_one_who_wades_is_filmed_from_above_the_surface(scene, hero, profile, see_through):
    collection_of("Pool", cuboid("Water", (-50, -50, 1.1), (50, 50, 1.1)))
    report = api.bake(api.Shot(target="Hero", profile=profile, see_through=see_through))
    assert poses_of(scene.camera, FRAMES)[:, 2, 3].min() > 1.1
    assert (report.not_in_view, report.collisions) == (0, 0)
    if not (profile or see_through):
        assert report.body_hidden == pytest.approx(100 * 1.1 / 1.8, abs=12)
