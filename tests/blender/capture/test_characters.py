"""Characters just as Blender's importers and Rigify deliver them."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.demo.shapes import link
from scenes import captured, cuboid, key, walk_south, walker, world_heading


def by_way_of(export, import_, path, **options):
    walker()
    export(filepath=str(path), **options)
    bpy.ops.wm.read_homefile(use_empty=True)
    import_(filepath=str(path))
    bpy.context.scene.frame_end = 48


def gltf(folder):
    by_way_of(bpy.ops.export_scene.gltf, bpy.ops.import_scene.gltf, folder / "walker.glb")


def fbx(folder):
    by_way_of(bpy.ops.export_scene.fbx, bpy.ops.import_scene.fbx, folder / "walker.fbx")


# In a process of its own, because Blender as a module hangs at exit once Rigify has run in it.
GENERATE_RIGIFY = """
import os, bpy, addon_utils
bpy.ops.wm.read_homefile(use_empty=True)
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_basic_human_metarig_add()
bpy.ops.pose.rigify_generate()
bpy.ops.object.mode_set(mode="OBJECT")
bpy.data.objects.remove(bpy.data.objects["metarig"])
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("rig.blend"))
os._exit(0)
"""


def rigify(folder):
    """The root stays put, and faces -Y. The torso control turns east and travels."""
    subprocess.run([sys.executable, "-c", GENERATE_RIGIFY], cwd=folder, check=True, timeout=120)
    bpy.ops.wm.open_mainfile(filepath=str(folder / "rig.blend"))
    rig = bpy.data.objects["rig"]
    for name, bone, bottom, top in [
        ("Walker Coat", "DEF-spine.002", 0, 1.5),
        ("Walker Head", "DEF-spine.006", 1.5, 1.8),
    ]:
        skin = cuboid(name, (-0.25, -0.15, bottom), (0.25, 0.15, top))
        skin.vertex_groups.new(name=bone).add(range(8), 1, "REPLACE")
        skin.modifiers.new("Armature", "ARMATURE").object = rig
    torso = rig.pose.bones["torso"]
    torso.rotation_mode = "XYZ"
    torso.rotation_euler.z = np.pi / 2
    key(torso, "location", [(0.06 * frame, 0, 0) for frame in range(48)])
    bpy.context.scene.frame_end = 48


@pytest.mark.parametrize("arrive", [gltf, fbx, rigify])
def test_any_part_picks_the_whole_character_and_its_front(arrive, tmp_path):
    arrive(tmp_path)
    scene = bpy.context.scene
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    (rig,) = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    skins = [obj for obj in scene.objects if obj.name.startswith("Walker ")]
    for part in (rig, *skins):
        assert Ties(scene).character(part).describe() == f"{rig.name} (rig, {len(skins)} meshes)"

    excerpt = captured(skins[0])
    assert [obstacle.name for obstacle in excerpt.obstacles] == ["Floor"]
    assert excerpt.unit == pytest.approx(1, abs=0.06)
    assert np.cos(np.radians(world_heading(excerpt))) > 0.98

    bpy.context.view_layer.objects.active = skins[0]
    assert bpy.ops.camerai.bake_chase() == {"FINISHED"}
    assert scene.camera.camerai.verdict == "Clean: 100.0% fully in view, no collisions"
    scene.frame_set(1)
    assert scene.camera.location.x < -2.5


def test_props_belong_to_whoever_holds_them(scene):
    rig = walker()
    sword = cuboid("Sword", (0, 0, 0), (0.1, 0.1, 1))
    hat = cuboid("Hat", (0, 0, 1.8), (0.2, 0.2, 2))
    sword.parent = rig
    sword.parent_type = "BONE"
    sword.parent_bone = "forearm.R"
    hat.constraints.new("CHILD_OF").target = rig
    assert {Ties(scene).character(prop).root for prop in (sword, hat)} == {rig}
    assert captured(rig).obstacles == []


def test_a_wheel_picks_its_car_and_not_the_world_that_holds_both(scene):
    world = link("World", None)
    car = walk_south(cuboid("Car", (-1, -2, 0.3), (1, 2, 1.5)))
    wheel = cuboid("Wheel", (1, 0, 0), (1.2, 0.6, 0.6))
    road = cuboid("Road", (-9, -9, -1), (9, 9, 0))
    car.parent = world
    road.parent = world
    wheel.parent = car
    assert Ties(scene).character(wheel).parts == {car, wheel}


@pytest.mark.parametrize(
    ("x_turn", "forward", "heading"), [(0, "auto", 270), (90, "auto", 270), (0, "+x", 0), (0, "+y", 90)]
)
def test_a_plain_objects_front(hero, x_turn, forward, heading):
    hero.rotation_euler.x = np.radians(x_turn)
    assert world_heading(captured(hero, forward=forward)) == pytest.approx(heading, abs=1e-3)


def test_a_bare_empty_is_as_tall_as_its_size_setting():
    excerpt = captured(walk_south(link("Empty", None)), size=0.9)
    assert excerpt.unit == pytest.approx(0.5)
    assert excerpt.to_world[:3, 3] == pytest.approx([0, 0, 0.45])


def test_another_character_is_an_obstacle_where_it_walks(scene):
    walker().name = "Extra"
    target = cuboid("Statue", (2, 1, 1.1), (2.1, 1.1, 1.3))
    scene.camera = link("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location = (2.05, -3, 1.2)
    scene.camera.rotation_euler = (np.pi / 2, 0, 0)
    (problem,) = api.audit(api.Shot(target=target.name)).problems
    assert (problem.kind, problem.obstacle) == ("hidden", "Walker Coat")
    assert problem.first < 1 + 24 * 2.05 / 1.7 < problem.last < problem.first + 8  # the walker passes at 1.7 m/s
