"""What Blender's own exporters need to carry a baked camera. Each file is exported, and imported again."""

import subprocess
import sys
from dataclasses import dataclass

import bpy
import numpy as np
import pytest
from camerai import api
from scenes import camera, cuboid, key

FRAMES = range(1, 49)
ZOOM = np.linspace(24, 35, len(FRAMES))  # millimetres
SPARE = 8

# The settings that docs/exports.md asks for.
ADVISED = {
    "fbx": {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0},
    "glb": {
        "export_cameras": True,
        "export_animation_mode": "SCENE",
        "export_anim_scene_split_object": False,
        "export_pointer_animation": True,
    },
    "usda": {"export_animation": True},
}


@dataclass(frozen=True)
class Motion:
    """Frame by frame: the camera's matrices (n, 4, 4), its lens in millimetres (n,), and the hero's places (n, 3)."""

    poses: np.ndarray
    lenses: np.ndarray
    places: np.ndarray


def cameras():
    return [obj for obj in bpy.context.scene.objects if obj.type == "CAMERA"]


def play(frames=FRAMES):
    scene = bpy.context.scene
    (only_camera,) = cameras()
    poses = []
    lenses = []
    places = []
    for frame in frames:
        scene.frame_set(frame)
        poses.append(np.array(only_camera.matrix_world))
        # An importer may choose another sensor, so the lens is read from the field of view, for one of 36 mm.
        corner = only_camera.data.view_frame(scene=scene)[0]
        lenses.append(18 * -corner.z / corner.x)
        places.append(np.array(scene.objects["Hero"].matrix_world.translation))
    return Motion(np.array(poses), np.array(lenses), np.array(places))


def is_still(values):
    return np.ptp(values, axis=0).max() < 1e-5


def same(values):
    return pytest.approx(values, abs=2e-4)


def bake_a_zoom():
    key(camera("Zoom", (0, 0, 0)).data, "lens", ZOOM)
    api.bake(api.Shot(target="Hero", camera="Zoom"))


def export_gltf(settings, folder):
    if bpy.app.version >= (4, 5):
        bpy.ops.export_scene.gltf(**settings)
        return
    # Blender 4.2 as a module crashes at exit once it has exported glTF, so another process does that.
    saved = str(folder / "scene.blend")
    bpy.ops.wm.save_as_mainfile(filepath=saved)
    script = [
        "import os, bpy",
        f"bpy.ops.wm.open_mainfile(filepath={saved!r})",
        f"bpy.ops.export_scene.gltf(**{settings!r})",
        "os._exit(0)",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(script)], stdin=subprocess.DEVNULL, check=True, timeout=120)


@pytest.fixture(autouse=True)
def pillar(hero):
    """A pillar that stands where the camera would, so that the track bends."""
    cuboid("Pillar", (-1, 0.8, 0), (1, 1.5, 5))


@pytest.fixture
def export_and_import(tmp_path):
    """Replaces the scene with what comes back from a file. The settings are the advised ones, but for `changes`."""

    def export_and_import(kind, **changes):
        path = str(tmp_path / f"scene.{kind}")
        settings = ADVISED[kind] | changes | {"filepath": path}
        if kind == "fbx":
            bpy.ops.export_scene.fbx(**settings)
        elif kind == "glb":
            export_gltf(settings, tmp_path)
        else:
            bpy.ops.wm.usd_export(**settings)
        bpy.ops.wm.read_homefile(use_empty=True)
        if kind == "fbx":
            bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
        elif kind == "glb":
            bpy.ops.import_scene.gltf(filepath=path)
        else:
            bpy.ops.wm.usd_import(filepath=path)

    return export_and_import


@pytest.mark.parametrize("settings", [{}, {"editable": True}, {"bind": True}], ids=["plain", "editable", "bound"])
@pytest.mark.parametrize("kind", ADVISED)
def test_the_camera_survives_blenders_exporters(export_and_import, kind, settings):
    api.bake(api.Shot(target="Hero", lens=35, **settings))
    before = play()
    export_and_import(kind)
    after = play()
    assert after.poses == same(before.poses)
    assert after.places == same(before.places)
    assert after.lenses == pytest.approx(35, rel=1e-3)


@pytest.mark.parametrize("kind", ADVISED)
def test_a_keyed_lens_survives_them(export_and_import, kind):
    if kind == "usda" and bpy.app.version < (4, 5):
        pytest.skip("Blender 4.2 writes a keyed lens to USD, but does not read it")
    bake_a_zoom()
    export_and_import(kind)
    assert play().lenses == pytest.approx(ZOOM, rel=1e-3)


def test_fbx_with_all_actions_parts_the_camera_from_its_subject(export_and_import):
    api.bake(api.Shot(target="Hero"))
    before = play()
    export_and_import("fbx", bake_anim_use_all_actions=True)
    after = play()
    distances_before = np.linalg.norm(before.poses[:, :3, 3] - before.places, axis=1)
    distances_after = np.linalg.norm(after.poses[:, :3, 3] - after.places, axis=1)
    assert abs(distances_after - distances_before).max() > 1


def test_fbx_with_nla_strips_has_no_animation(export_and_import):
    api.bake(api.Shot(target="Hero"))
    export_and_import("fbx", bake_anim_use_nla_strips=True)
    after = play()
    assert is_still(after.poses)
    assert is_still(after.places)


def test_fbx_with_simplify_strays_from_the_keys(export_and_import):
    api.bake(api.Shot(target="Hero", profile="orbit"))
    before = play()
    export_and_import("fbx", bake_anim_simplify_factor=1)
    assert play().poses != same(before.poses)


def test_gltf_without_cameras_has_no_camera(export_and_import):
    api.bake(api.Shot(target="Hero"))
    export_and_import("glb", export_cameras=False)
    assert "Hero" in bpy.context.scene.objects
    assert cameras() == []


@pytest.mark.parametrize(
    "change", [{"export_anim_scene_split_object": True}, {"export_animation_mode": "ACTIONS"}], ids=["split", "actions"]
)
def test_gltf_with_an_animation_for_each_object_plays_either_the_camera_or_its_subject(export_and_import, change):
    api.bake(api.Shot(target="Hero"))
    export_and_import("glb", **change)
    after = play()
    assert is_still(after.poses) != is_still(after.places)


def test_gltf_without_animation_pointer_holds_a_keyed_lens_still(export_and_import):
    bake_a_zoom()
    export_and_import("glb", export_pointer_animation=False)
    assert is_still(play().lenses)


def test_gltf_of_active_actions_is_late_by_the_spare_frames_below_zero(export_and_import):
    api.bake(api.Shot(target="Hero", bind=True, spare=SPARE))
    before = play()
    export_and_import("glb", export_animation_mode="ACTIVE_ACTIONS")
    delay = SPARE - FRAMES[0]
    after = play([frame + delay for frame in FRAMES])
    assert after.poses == same(before.poses)
    assert after.places == same(before.places)


def test_gltf_of_active_actions_is_on_time_when_limited_to_the_playback_range(export_and_import):
    api.bake(api.Shot(target="Hero", bind=True, spare=SPARE))
    before = play()
    export_and_import("glb", export_animation_mode="ACTIVE_ACTIONS", export_frame_range=True)
    after = play()
    assert after.poses == same(before.poses)
    assert after.places == same(before.places)


def test_usd_without_animation_holds_the_camera_still(export_and_import):
    api.bake(api.Shot(target="Hero"))
    export_and_import("usda", export_animation=False)
    assert is_still(play().poses)
