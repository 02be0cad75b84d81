"""A bake is safe to press on a file that holds a month's work."""

import json
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender import bake as baking
from camerai.camerai_addon.blender.ui.time_slicing import in_slices
from camerai.camerai_addon.goals.chase.policy import PAPER_MODEL
from camerai.camerai_addon.support.progress import finish
from scenes import camera, collection_of, cuboid, instance_of, key, keys_of


def state():
    scene = bpy.context.scene
    data = bpy.data
    names = [sorted(blocks.keys()) for blocks in (data.objects, data.cameras, data.actions, data.scenes)]
    objects = [(obj.hide_viewport, [one.show_viewport for one in obj.modifiers], keys_of(obj)) for obj in data.objects]
    cameras = [
        (obj.data.lens, obj.camerai.verdict, obj.camerai.distance) for obj in data.objects if obj.type == "CAMERA"
    ]
    return names, objects, cameras, scene.frame_current, scene.camera and scene.camera.name


@pytest.fixture
def proxy(hero):
    """An obstacle that a capture has to switch on."""
    wall = cuboid("Wall", (5, 0, 0), (6, 1, 1))
    wall.hide_viewport = True
    wall.modifiers.new("Array", "ARRAY").show_viewport = False
    return wall


@pytest.mark.parametrize("baked", [False, True])
@pytest.mark.parametrize(
    "stage",
    [
        "blender.rehearsal.judge",
        "plan.stretches.refine",
        "blender.capture.scenery.gather",
        "blender.capture.cameras.picture_of",
    ],
)
def test_an_error_midway_leaves_the_file_as_it_was(proxy, monkeypatch, stage, baked):
    if baked:
        api.bake(api.Shot(target="Hero"))
    monkeypatch.setattr(f"camerai.camerai_addon.{stage}", lambda *_: 1 / 0)
    before = state()
    with pytest.raises(ZeroDivisionError):
        api.bake(api.Shot(target="Hero", lens=50, distance=6))
    assert state() == before


def test_undo_and_redo_step_between_the_file_before_and_after(proxy):
    states = []
    for distance in (None, 3, 6):
        if distance:
            api.bake(api.Shot(target="Hero", distance=distance))
        bpy.ops.ed.undo_push(message="Bake")
        states.append(state())
    for step, expected in [(bpy.ops.ed.undo, 1), (bpy.ops.ed.undo, 0), (bpy.ops.ed.redo, 1), (bpy.ops.ed.redo, 2)]:
        step()
        assert state() == states[expected]


def begun(share):
    work = in_slices(baking.bake(api.Shot(target="Hero")))
    next(done for done in work if done > share)
    return work


@pytest.mark.parametrize("share", [0.1, 0.6])
@pytest.mark.parametrize("name", ["Hero", "Wall"])
@pytest.mark.usefixtures("short_slices")
def test_deleting_an_object_during_a_bake_stops_it(proxy, share, name):
    work = begun(share)
    bpy.data.objects.remove(bpy.data.objects[name])
    with pytest.raises(api.CameraiError, match="added or deleted"):
        finish(work)
    assert not bpy.data.cameras
    assert name == "Wall" or (proxy.hide_viewport, proxy.modifiers[0].show_viewport) == (True, False)


@pytest.mark.parametrize("share", [0.1, 0.6])
@pytest.mark.usefixtures("short_slices")
def test_opening_another_file_during_a_bake_stops_it(proxy, share):
    handlers = len(bpy.app.handlers.load_pre)
    work = begun(share)
    bpy.ops.wm.read_homefile(use_empty=True)
    with pytest.raises(api.CameraiError, match="another file was opened"):
        finish(work)
    assert (len(bpy.data.objects), len(bpy.app.handlers.load_pre)) == (0, handlers)


@pytest.mark.usefixtures("short_slices")
def test_a_save_during_a_capture_holds_none_of_its_changes(proxy, tmp_path):
    before = state()
    work = begun(0.1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    work.close()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert state() == before


def test_a_camera_that_shares_its_data_does_not_change_the_others_lens(scene, hero):
    api.bake(api.Shot(target="Hero"))
    scene.collection.objects.link(twin := scene.camera.copy())
    api.bake(api.Shot(target="Hero", lens=35))
    assert (twin.data.lens, scene.camera.data.lens) == (24, 35)


def test_relative_paths_resolve_from_the_outputs_folder(scene, hero, tmp_path):
    (folder := tmp_path / "shots").mkdir()
    (folder / "policy.onnx").write_bytes(PAPER_MODEL.read_bytes())
    image = bpy.data.images.new("Bricks", 4, 4)
    image.filepath_raw = str(folder / "bricks.png")
    image.use_fake_user = True
    image.save()
    bpy.data.libraries.write(str(folder / "props.blend"), {collection_of("Prop", cuboid("Box", (5, 5, 0), (6, 6, 1)))})
    with bpy.data.libraries.load(str(folder / "props.blend"), link=True) as (_, wanted):
        wanted.collections = ["Prop"]
    instance_of(wanted.collections[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "in.blend"))
    bpy.ops.file.make_paths_relative()
    api.bake(api.Shot(target="Hero"))
    scene.camera.camerai.model = "//policy.onnx"
    bpy.ops.wm.save_mainfile()

    output = tmp_path / "renders/week 1/out.blend"
    assert cli.main(["bake", str(folder / "in.blend"), "--output", str(output)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(output))
    for path in (
        bpy.data.images["Bricks"].filepath,
        bpy.data.libraries[0].filepath,
        bpy.context.scene.camera.camerai.model,
    ):
        assert path.startswith("//") and Path(bpy.path.abspath(path)).is_file()


@pytest.mark.parametrize("allowed", [False, True])
def test_scripts_run_only_on_request_and_a_skipped_driver_gets_a_warning(scene, hero, tmp_path, allowed):
    script = bpy.data.texts.new("rig_functions.py")
    script.from_string("import bpy\nbpy.app.driver_namespace['drift'] = lambda frame: frame / 10\nopen('ran', 'w')")
    script.use_module = True
    hero.driver_add("delta_location", 0).driver.expression = "drift(frame)"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    command = ["bake", "rig.blend", "--target", "Hero", "--output", "out.blend", "--report", "out.json"]
    program = [sys.executable, "-c", "from camerai.camerai_addon.cli import run; run()"]
    subprocess.run([*program, *command, *["--enable-autoexec"] * allowed], cwd=tmp_path, check=True)
    notes = json.loads((tmp_path / "out.json").read_text())["notes"]
    assert (tmp_path / "ran").exists() == allowed
    assert ["drivers of Hero were skipped" in note for note in notes] == ([] if allowed else [True])


def test_settings_from_a_newer_format_are_refused_and_kept(scene, hero):
    api.bake(api.Shot(target="Hero"))
    scene.camera.camerai.version = 5
    with pytest.raises(RuntimeError, match="newer CamerAI"):
        bpy.ops.camerai.bake_chase()
    assert scene.camera.camerai.version == 5


@pytest.mark.parametrize("is_cancelled", [False, True])
@pytest.mark.usefixtures("short_slices")
def test_a_pose_that_has_no_key_yet_comes_back(hero, is_cancelled):
    bpy.context.view_layer.update()
    hero.location.x = 0.5
    work = begun(0.1)
    work.close() if is_cancelled else finish(work)
    bpy.context.view_layer.update()
    assert hero.matrix_world.translation.x == 0.5


@pytest.mark.parametrize("is_keyed_first", [False, True])
def test_a_zoom_keeps_its_keys_through_bakes_and_their_deletion(scene, hero, is_keyed_first):
    scene.camerai.camera = made = camera("Zoom", (0, 5, 1))
    if not is_keyed_first:
        bpy.ops.camerai.bake_chase()
    key(made.data, "lens", [20, 21])
    for press in (bpy.ops.camerai.bake_chase, bpy.ops.camerai.bake_chase, bpy.ops.camerai.delete_bake):
        press()
        assert keys_of(made.data) == {("lens", 0): [(1, 20), (2, 21)]}
    assert len(bpy.data.actions) == 2
