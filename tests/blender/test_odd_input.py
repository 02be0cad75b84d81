"""Input that is broken or only looks right works, or gets one line and changes nothing."""

import math
import threading
from pathlib import Path

import bpy
import camerai
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.geometry.rays import embree
from scenes import camera, collection_of, cuboid, key, keys_of, poses_of

HUGE = "9" * 400


def spoil(holder, name, frame):
    """Keys a property, with NaN from the frame on."""
    for keyed in (1, frame - 1, frame):
        holder.keyframe_insert(name, frame=keyed)
    curve = next(one for one in fcurves_of(holder.id_data) if one.data_path == holder.path_from_id(name))
    for point in curve.keyframe_points:
        point.interpolation = "CONSTANT"
        if point.co.x >= frame:
            point.co.y = math.nan


@pytest.fixture
def cast(hero):
    cuboid("partner", (1, 0, 0), (1.5, 0.5, 1.8))
    cuboid("Pond", (-9, 5, 0), (-8, 6, 3))
    camera("Camera", (0, 6, 1), (1.57, 0, 3.14))


@pytest.mark.parametrize(
    ("name", "path", "work", "settings"),
    [
        ("Hero", "location", api.bake, {}),
        ("Hero", "scale", api.bake, {}),
        ("partner", "rotation_euler", api.bake, {"profile": "two_shot"}),
        ("Pond", "location", api.bake, {"keep_out": ["Pond"]}),
        ("Camera", "location", api.audit, {"camera": "Camera"}),
        ("Camera", "scale", api.bake, {"repair": "Camera"}),
        ("Camera", "data.lens", api.bake, {"camera": "Camera"}),
        ("Camera", "data.shift_x", api.audit, {"camera": "Camera"}),
        ("Camera", "camerai.distance", api.bake, {"camera": "Camera"}),
    ],
)
def test_nan_is_named_with_its_object_and_frame(scene, cast, name, path, work, settings):
    holder, _, attribute = path.rpartition(".")
    obj = scene.objects[name]
    spoil(getattr(obj, holder) if holder else obj, attribute, frame=9)
    with pytest.raises(api.CameraiError, match=rf"of '{name}' is not a number \(NaN\) at frame 9"):
        work(api.Shot(target="Hero", **settings))
    assert (len(bpy.data.cameras), scene.camera, scene.frame_current) == (1, None, 1)


def test_nan_in_a_bone_is_named_too(hero):
    walk(rig := build_figure("Walker"), np.array([(-5, 0, 0), (-5, -3, 0)]), 24)
    spoil(rig.pose.bones[2], "scale", frame=9)
    with pytest.raises(api.CameraiError, match=r"pose or shape of 'Walker' is not a number \(NaN\) at frame 9"):
        api.bake(api.Shot(target="Walker"))


@pytest.mark.parametrize("path", ["location", "scale"])
def test_an_obstacle_counts_until_its_transform_is_nan(cast, path):
    spoil(cuboid("Wall", (-9, 3, 0), (9, 4, 9)), path, frame=9)
    walk(extra := build_figure("Extra"), np.array([(-2, 0, 0), (-2, -3, 0)]), 24)
    spoil(extra.pose.bones[2], "scale", frame=9)
    (problem,) = api.audit(api.Shot(target="Hero", camera="Camera", frames=(1, 12))).problems
    assert str(problem) == "frames 1–8: hidden by Wall"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"frame scene.blend --target Hero --profile wide --output out.blend --frame {HUGE}", "beyond Blender's"),
        (f"style record scene.blend --target Hero --output t.csv --screen {HUGE}x9", "not a width and height"),
        ("style record scene.blend --target Hero --camera Camera --output t.csv --take caf\udce9", "not UTF-8"),
        ("bake scene.blend --output out.blend --target caf\udce9", "not UTF-8"),
        ("bake scene.blend --output out.blend --target Hero --camera caf\udce9", "not UTF-8"),
        ("bake scene.blend --output out.blend --target Hero --ignore caf\udce9", "not UTF-8"),
    ],
    ids=["frame", "screen", "take", "target", "camera", "ignore"],
)
def test_a_huge_number_or_stray_bytes_in_a_flag_get_one_line(cast, save, refused, line, cause):
    save()
    assert cause in refused(line)


def link_action_of(holder, path):
    """Replaces the holder's action by the same one from a library."""
    action = holder.animation_data.action
    name = action.name
    bpy.data.libraries.write(str(path), {action}, fake_user=True)
    bpy.data.actions.remove(action)
    with bpy.data.libraries.load(str(path), link=True) as (_, linked):
        linked.actions = [name]
    holder.animation_data.action = linked.actions[0]
    if bpy.app.version >= (4, 4):
        holder.animation_data.action_slot = linked.actions[0].slots[0]


def test_a_camera_with_a_linked_action_is_left_alone(scene, cast, tmp_path):
    own = scene.objects["Camera"]
    key(own, "pass_index", [0, 1])
    link_action_of(own, tmp_path / "library.blend")
    before = keys_of(own)
    report = api.bake(api.Shot(target="Hero", camera="Camera"))
    assert (report.camera, keys_of(own)) == ("Chase Camera", before)
    assert "Camera has an action that is linked" in report.notes[0]


def test_a_linked_action_on_the_lens_gets_no_focus_keys(scene, cast, tmp_path):
    data = scene.objects["Camera"].data
    key(data, "lens", [24, 25])
    link_action_of(data, tmp_path / "library.blend")
    report = api.bake(api.Shot(target="Hero", camera="Camera", focus=True))
    assert list(keys_of(data)) == [("lens", 0)]
    assert any("its focus has no keys" in note for note in report.notes)


@pytest.mark.parametrize("scale", [(1, 1, -1), (-1, 1, -1), (0, 0, 0), (math.nan, 1, 1)])
def test_a_bake_looks_at_the_target_whatever_the_chosen_cameras_delta_scale(scene, hero, cast, scale):
    scene.objects["Camera"].delta_scale = scale
    api.bake(api.Shot(target="Hero", camera="Camera"))
    (pose,) = poses_of(scene.camera, [24])
    to_hero = np.array(hero.matrix_world.translation) + np.array([0, 0, 0.9]) - pose[:3, 3]
    assert -pose[:3, 2] @ to_hero / np.linalg.norm(to_hero) > 0.9


def test_a_mirrored_camera_is_not_audited_as_a_plain_one(scene, cast):
    scene.objects["Camera"].delta_scale.z = -1
    with pytest.raises(api.CameraiError, match="'Camera' has a negative or zero scale"):
        api.audit(api.Shot(target="Hero", camera="Camera"))


def test_a_profile_is_saved_only_if_it_can_be_read_again(scene, hero, tmp_path):
    bpy.ops.camerai.choose_profile(profile="wide")
    scene.camerai.new_shot.profile.name = "Wide\x7f"
    bpy.ops.camerai.save_profile(filepath=str(tmp_path / "mine.toml"))
    scene.camerai.new_shot.profile.name = "Two\nlines"
    with pytest.raises(RuntimeError, match="name must be one line"):
        bpy.ops.camerai.save_profile(filepath=str(tmp_path / "mine.toml"))
    assert api.Profile.load(tmp_path / "mine.toml").name == "Wide\x7f"


PLAIN = "Zo\u00e9 A"
PASTED = "Zoe\u0301\u00a0A"


@pytest.mark.parametrize(("own", "typed"), [(PLAIN, PASTED), (PASTED, PLAIN)])
def test_a_name_matches_with_any_kind_of_space_or_accent(scene, hero, cast, own, typed):
    for name in ("Hero", "partner", "Pond", "Camera"):
        scene.objects[name].name = f"{own} {name}"
    collection_of(own, cuboid("Grass", (5, 5, 0), (6, 6, 1)))
    scene.timeline_markers.new(own, frame=1)
    shot = api.Shot(
        target=f"{typed} Hero",
        camera=f"{typed} Camera",
        keep_out=[f"{typed} Pond"],
        ignore=[typed],
        profile="two_shot",
        roles={"partner": f"{typed} partner"},
        zones=[{"marker": typed, "profile": "two_shot"}],
        quality="draft",
    )
    report = api.bake(shot)
    assert (report.target, report.camera, len(bpy.data.cameras)) == (f"{own} Hero", f"{own} Camera", 1)
    assert scene.camera.camerai.roles["partner"].object.name == f"{own} partner"


def test_so_does_a_flag_and_the_camera_keeps_its_saved_shot(scene, hero, save):
    api.bake(api.Shot(target="Hero", camera=PLAIN, distance=6, quality="draft"))
    save()
    assert camerai.camerai_addon.cli.main(["bake", "scene.blend", "--camera", PASTED, "--output", "out.blend"]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(Path("out.blend").absolute()))
    assert (bpy.context.scene.camera.name, bpy.context.scene.camera.camerai.distance) == (PLAIN, 6)


def test_an_exact_name_wins_over_one_that_looks_like_it(hero):
    hero.name = PASTED
    cuboid(PLAIN, (3, 0, 0), (4, 1, 2))
    assert api.bake(api.Shot(target=PASTED, quality="draft")).target == PASTED


def test_no_thread_outlives_the_add_on(hero, monkeypatch):
    def own_threads():
        return [thread for thread in threading.enumerate() if thread.name.startswith("camerai")]

    monkeypatch.setattr(embree, "_THREADS", 2)
    for _ in range(2):  # once it is enabled again, it has threads again
        api.bake(api.Shot(target="Hero"))
        assert own_threads()
        camerai.unregister()
        left = own_threads()
        camerai.register()
        assert not left
