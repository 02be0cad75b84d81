"""Any target, at any scale and in any format."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.arrays import length, transform
from mathutils import Vector
from scenes import (
    camera,
    captured,
    collection_of,
    cuboid,
    instance_of,
    key,
    keys_of,
    poses_of,
    walk_south,
    walker,
    world_heading,
)

FRAMES = range(1, 49)


def centres_of(excerpt):
    return transform(excerpt.to_world, excerpt.target.centres)


def assert_blender_frames(obj, frames=FRAMES):
    scene = bpy.context.scene
    for frame in frames[:: len(frames) // 4]:
        scene.frame_set(frame)
        for corner in obj.bound_box:
            x, y, depth = world_to_camera_view(scene, scene.camera, obj.matrix_world @ Vector(corner))
            assert 0 < x < 1 and 0 < y < 1 and scene.camera.data.clip_start < depth < scene.camera.data.clip_end


def test_a_character_under_nested_and_rotated_parents():
    rig = walker()
    inner = link("Inner", None)
    outer = link("Outer", None)
    rig.parent = inner
    inner.parent = outer
    inner.rotation_euler = (np.pi / 2, 0, 0)
    outer.rotation_euler = (-np.pi / 2, 0, np.pi / 2)
    outer.scale = (2, 2, 2)
    excerpt = captured(rig.children[0])
    assert (excerpt.unit, world_heading(excerpt)) == (pytest.approx(2, abs=0.1), pytest.approx(90, abs=5))
    assert centres_of(excerpt)[-1] == pytest.approx([0, 2 * 1.7 * 47 / 24, 1.8], abs=0.3)


def bvh(path):
    bpy.ops.export_anim.bvh(filepath=path + ".bvh")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_anim.bvh(filepath=path + ".bvh", axis_forward="Y", axis_up="Z")


def fbx(path):
    bpy.ops.export_scene.fbx(filepath=path + ".fbx", add_leaf_bones=False)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path + ".fbx")


@pytest.mark.parametrize("by_way_of", [bvh, fbx])
def test_a_bare_skeleton_whose_object_never_moves(scene, by_way_of, tmp_path):
    rig = build_figure("Walker")
    scene.frame_end = 48
    bpy.data.batch_remove(rig.children)
    key(rig.pose.bones["hips"], "location", [(0, 0, 0.06 * frame) for frame in range(48)])  # that bone's Z is ahead
    by_way_of(str(tmp_path / "walk"))
    (rig,) = bpy.context.scene.objects
    excerpt = captured(rig, frames=(1, 48))
    assert np.ptp(centres_of(excerpt), axis=0) == pytest.approx([0, 0.06 * 47, 0], abs=0.01)
    assert (excerpt.unit, world_heading(excerpt)) == pytest.approx(((1.63 - 0.05) / 1.8, 270), abs=0.02)


def test_controls_and_a_root_that_stays_behind_are_no_part_of_a_skeleton(scene):
    rig = build_figure("Walker")
    scene.frame_end = 48
    bpy.data.batch_remove(rig.children)
    bpy.ops.object.mode_set(mode="EDIT")
    for name, head in (("Root", (0, 0, 0)), ("pole", (0, -9, 0))):
        bone = rig.data.edit_bones.new(name)
        bone.head = head
        bone.tail = (0, 1, 0)
        bone.use_deform = name == "Root"
    bpy.ops.object.mode_set(mode="OBJECT")
    key(rig.pose.bones["hips"], "location", [(0, 0, 0.2 * frame) for frame in range(48)])
    assert captured(rig).unit == pytest.approx((1.63 - 0.05) / 1.8, abs=0.01)


def test_a_widget_is_no_part_of_the_body():
    rig = walker()
    widget = cuboid("WGT-root", (-3, -3, 0), (3, 3, 0.1))
    widget.parent = rig
    rig.pose.bones["hips"].custom_shape = widget
    assert captured(rig).unit == pytest.approx(1, abs=0.05)


def test_a_single_bone_is_followed_and_the_rest_of_its_body_is_in_the_way(scene):
    rig = walker()
    excerpt = captured(rig, bone="head")
    scene.frame_set(48)
    assert centres_of(excerpt)[-1] == pytest.approx(rig.matrix_world @ rig.pose.bones["head"].head, abs=0.05)
    height = np.ptp(excerpt.target.box[0, :, 2]) * excerpt.unit
    assert height == pytest.approx(1.813 - (1.48 - 0.048), abs=0.02)  # from the neck to the top of the hair
    assert {one.name for one in excerpt.obstacles} == {"Walker Coat", "Walker Trousers", "Walker Skin"}
    report = api.bake(api.Shot(target="Walker", bone="head"))
    assert (report.target, report.collisions, scene.camera.camerai.bone) == ("Walker (head)", 0, "head")
    assert report.fully_in_view == 100
    with pytest.raises(api.CameraiError, match=r"unknown bone 'Hed'.*'head'"):
        captured(rig, bone="Hed")


def test_a_bone_with_no_skin_is_a_cube_of_its_own_length():
    rig = walker()
    bpy.data.batch_remove(rig.children)
    excerpt = captured(rig, bone="shin.L")
    edges = excerpt.target.box[0, [1, 2, 4]] - excerpt.target.box[0, 0]
    assert np.linalg.norm(edges, axis=1) * excerpt.unit == pytest.approx([0.41] * 3, abs=1e-3)


def test_the_camera_does_not_dart_about_with_a_swinging_limb():
    walker()
    report = api.bake(api.Shot(target="Walker", bone="forearm.L"))
    assert (report.not_in_view, report.turn_acceleration < 60) == (0, True)


@pytest.mark.parametrize("overridden", [False, True])
def test_a_linked_character_as_an_instance_or_an_override(overridden, tmp_path):
    rig = walker()
    asset = collection_of("Asset", rig, *rig.children)
    bpy.data.libraries.write(str(tmp_path / "asset.blend"), {asset})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "asset.blend"), link=True) as (_, wanted):
        wanted.collections = ["Asset"]
    scene = bpy.context.scene
    (asset,) = wanted.collections
    if overridden:
        scene.collection.children.link(asset)
        override = asset.override_hierarchy_create(scene, bpy.context.view_layer)
        if asset in scene.collection.children[:]:
            scene.collection.children.unlink(asset)
        target = override.objects["Walker"]
        heading = 0
        end = (3.3, 0)
    else:
        target = instance_of(asset)
        heading = 90
        end = (10, 3.3)
        target.location.x = 10
        target.rotation_euler.z = np.pi / 2
    scene.frame_end = 48
    excerpt = captured(target)
    assert np.cos(np.radians(world_heading(excerpt) - heading)) > 0.99
    assert centres_of(excerpt)[-1] == pytest.approx([*end, 0.9], abs=0.15)
    assert api.bake(api.Shot(target=target.name, profile="medium")).fully_in_view == 100


def road():
    data = bpy.data.curves.new("Road", "CURVE")
    data.dimensions = "3D"
    data.use_path = True
    data.path_duration = 48
    spline = data.splines.new("POLY")
    spline.points.add(1)
    spline.points.foreach_set("co", [0, 0, 0, 1, 0, -20, 0, 1])
    key(data, "eval_time", range(48))
    return link("Road", data)


def by_constraint(car):
    car.constraints.new("COPY_LOCATION").target = walk_south(link("Guide", None))


def by_follow_path(car):
    car.constraints.new("FOLLOW_PATH").target = road()


def by_parent_path(car):
    car.parent = road()


def by_driver(car):
    car.driver_add("location", 1).driver.expression = "-frame / 3"


def by_nla(car):
    animation = walk_south(car).animation_data
    animation.nla_tracks.new().strips.new("Drive", 1, animation.action)
    animation.action = None
    key(car, "pass_index", [0])


def by_physics(car):
    bpy.context.view_layer.objects.active = car
    bpy.ops.rigidbody.object_add()
    bpy.context.scene.gravity = (0, -5, 0)
    with bpy.context.temp_override(point_cache=bpy.context.scene.rigidbody_world.point_cache):
        bpy.ops.ptcache.bake(bake=True)


@pytest.mark.parametrize("drive", [by_constraint, by_follow_path, by_parent_path, by_driver, by_nla, by_physics])
def test_a_vehicle_is_picked_by_its_wheel_and_followed_however_it_is_driven(scene, drive):
    car = cuboid("Car", (-1, -2.25, 0.3), (1, 2.25, 1.5))
    wheel = cuboid("Wheel", (0.8, 1, 0), (1, 1.6, 0.6))
    wheel.parent = car
    scene.frame_end = 48
    drive(car)
    assert {car, wheel} <= Ties(scene).character(wheel).parts
    places = poses_of(car, FRAMES)[:, :3, 3]
    excerpt = captured(wheel)
    assert np.ptp(places[:, 1]) > 2
    assert (centres_of(excerpt), excerpt.unit) == (
        pytest.approx(places + np.array([0, 0, 0.75]), abs=1e-3),
        pytest.approx(2.5),
    )
    api.bake(api.Shot(target="Wheel"))
    assert_blender_frames(car)


@pytest.mark.parametrize(("scale", "offset"), [(0.003, 0), (40, 0), (1, 5000), (40, 90_000)])
def test_an_insect_or_an_aircraft_far_from_the_origin_gets_a_persons_shot_in_proportion(scene, hero, scale, offset):
    def shot_in_own_space():
        report = api.bake(api.Shot(target="Hero", camera=f"Camera {len(bpy.data.cameras)}"))
        assert (report.fully_in_view, report.notes) == (100, ())
        return poses_of(scene.camera, FRAMES)[:, :3, 3]

    person = shot_in_own_space()
    world = link("World", None)
    hero.parent = bpy.data.objects["Floor"].parent = world
    world.scale = (scale,) * 3
    world.location = (offset, -offset, 0)
    assert (shot_in_own_space() - world.location) / scale == pytest.approx(person, abs=0.3)
    assert scene.camera.data.clip_start == pytest.approx(0.1 * scale, rel=0.01)
    assert_blender_frames(hero)


def test_an_insects_camera_still_sees_the_far_wall_of_the_room(scene):
    walk_south(cuboid("Ant", (0, 0, 0), (0.002, 0.005, 0.002))).parent = world = link("World", None)
    world.scale.y = 0.5
    cuboid("Wall", (-9, -30, 0), (9, -29, 3))
    api.bake(api.Shot(target="Ant"))
    assert scene.camera.data.clip_end > 30


def test_keys_that_blender_cannot_store_finely_enough_are_pointed_out(hero):
    hero.parent = world = link("World", None)
    world.scale = (0.01,) * 3
    world.location.x = 5000
    assert "keys will jitter" in api.bake(api.Shot(target="Hero")).notes[0]


def test_an_emptys_size_is_in_metres_whatever_the_unit_scale(scene):
    scene.unit_settings.scale_length = 0.01
    assert captured(walk_south(link("Empty", None))).unit == pytest.approx(100)


@pytest.mark.parametrize(("fps", "base", "first"), [(24, 1.001, 1), (120, 1, 1), (30, 1, -200)])
def test_any_frame_rate_and_first_frame_give_the_same_shot_in_seconds(scene, fps, base, first):
    scene.render.fps = fps
    scene.render.fps_base = base
    hero = cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8))
    frames = range(first, first + 4 * fps)
    hero.driver_add("location", 1).driver.expression = f"-1.4 * (frame - {first}) * {base / fps}"
    report = api.bake(api.Shot(target="Hero", frames=(frames[0], frames[-1])))
    assert [frame for frame, _ in keys_of(scene.camera)["location", 0]] == list(frames)
    offsets = (poses_of(scene.camera, frames) - poses_of(hero, frames))[:, :3, 3]
    assert abs(offsets - (0, 3.5, 2.4)).max() < 0.5 and report.acceleration < 0.3


def test_time_stretching_keeps_the_camera_with_its_subject(scene, hero):
    scene.render.frame_map_new = 200
    scene.frame_end = 94
    assert api.bake(api.Shot(target="Hero")).fully_in_view == 100
    assert np.ptp(poses_of(scene.camera, range(60, 95))[:, 1, 3]) == pytest.approx(34 * 0.03, rel=0.3)


@pytest.mark.parametrize(("width", "height", "aspect"), [(1080, 1920, 1), (720, 576, 2), (2048, 400, 1)])
def test_any_picture_format_holds_the_subject(scene, hero, width, height, aspect):
    scene.render.resolution_x = width
    scene.render.resolution_y = height
    scene.render.pixel_aspect_x = aspect
    api.bake(api.Shot(target="Hero"))
    assert_blender_frames(hero)


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize(("speed", "tilt"), [(5, 0), (-5, 0), (5, -np.pi / 2), (-20, np.pi / 2)])
def test_a_target_that_goes_straight_up_or_down_does_not_spin_the_camera(scene, refine, speed, tilt):
    rocket = cuboid("Rocket", (-0.3, -0.9, -0.3), (0.3, 0.9, 0.3))
    scene.frame_end = 120
    key(rocket, "location", [(0, 0, speed * frame**2 / 24 / 240) for frame in range(120)])
    key(rocket, "rotation_euler", [(tilt, 0, 0)])
    report = api.bake(api.Shot(target="Rocket", forward="-y", refine=refine))
    yaws = [point.co[1] for point in fcurves_of(scene.camera).find("rotation_euler", index=2).keyframe_points]
    assert np.degrees(np.ptp(yaws)) < 10
    assert report.fully_in_view == 100
    assert length(poses_of(scene.camera, [120])[0, :3, 3] - rocket.location) < 7


@pytest.mark.parametrize("kind", ["ORTHO", "PANO"])
def test_a_camera_that_is_not_perspective_is_refused(hero, kind):
    camera("Mine", (0, 5, 1)).data.type = kind
    for run in (api.bake, api.audit):
        with pytest.raises(api.CameraiError, match="'Mine' is not a perspective camera"):
            run(api.Shot(target="Hero", camera="Mine"))


def box_of(hero, **settings):
    return np.ptp((excerpt := captured(hero, **settings)).target.box[-1], axis=0) * excerpt.unit


@pytest.mark.parametrize("frame", [1, 40])
@pytest.mark.parametrize("effect", ["dust", "sky", "thrown", "ignored"])
def test_what_only_goes_along_with_a_body_is_no_part_of_it(scene, hero, effect, frame):
    thing = cuboid("Thing", *([(0, 0, 1), (0.1, 0.1, 1.1)] if effect == "dust" else [(-20,) * 3, (20,) * 3]))
    if effect == "dust":
        thing.modifiers.new("Dust", "PARTICLE_SYSTEM")
        particles = thing.particle_systems[0].settings
        particles.frame_start = -20
        particles.render_type = "OBJECT"
        particles.instance_object = cuboid("Grain", (0, 0, -9), (1, 1, -8))
    if effect in ("dust", "ignored"):
        thing.parent = hero
    else:
        (tie := thing.constraints.new("CHILD_OF" if effect == "thrown" else "COPY_LOCATION")).target = hero
        key(tie, "influence", [1, 1, 0] if effect == "thrown" else [])
    scene.frame_set(frame)
    effects = collection_of("Effects", thing)
    ignore = [effects.name] if effect == "ignored" else []
    assert box_of(hero, ignore=ignore) == pytest.approx([0.6, 0.6, 1.8], abs=1e-4)


def test_an_outsize_part_is_pointed_out(hero):
    cuboid("Rain", (-10, -10, 9), (10, 10, 10)).parent = hero
    assert "Rain makes Hero far larger" in api.bake(api.Shot(target="Hero")).notes[0]
