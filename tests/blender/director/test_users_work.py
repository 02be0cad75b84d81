"""Directing again never costs the user a camera, a marker or a reference to either."""

import json
from pathlib import Path

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.data.strips import strips_in
from camerai.camerai_addon.demo.shapes import link
from films import aimed, cut_by_hand, marked, place_at, talk
from layouts import listed
from scenes import collection_of, keys_of

ANOTHER_EDIT = {"style": "hand_held", "seed": 1}  # which has other lenses, and so no setup of the first


@pytest.fixture
def cameras(scene):
    talk(seconds=10)
    return [scene.objects[name] for name in dict.fromkeys(shot.camera for shot in api.direct().edit)]


def drive(holder, path, block, source):
    target = holder.driver_add(path).driver.variables.new().targets[0]
    target.id_type = block.id_type
    target.id = block
    target.data_path = source


def strip_of(holder, shown, camera):
    strips_in(holder.sequence_editor_create()).new_scene("Mine", shown, 1, 1).scene_camera = camera


def follow(camera):
    link("Eye Light", bpy.data.lights.new("Eye Light", "POINT")).constraints.new("COPY_LOCATION").target = camera


def switch_off_under_a_marker(scene, camera):
    camera.hide_render = True
    scene.timeline_markers.new("Other take", frame=7).camera = camera


WORK = {
    "constraint": lambda scene, camera: follow(camera),
    "driver on its lens": lambda scene, camera: drive(link("Dial", None), "empty_display_size", camera.data, "lens"),
    "scene's driver": lambda scene, camera: drive(scene, "audio_volume", camera, "location.x"),
    "scene's property": lambda scene, camera: scene.__setitem__("poster", camera),
    "another scene's strip": lambda scene, camera: strip_of(bpy.data.scenes.new("Reel"), scene, camera),
    "own scene's strip": lambda scene, camera: strip_of(scene, bpy.data.scenes.new("Backdrop"), camera),
    "marker": switch_off_under_a_marker,
    "guides": lambda scene, camera: setattr(camera.data, "show_composition_thirds", True),
    "aperture": lambda scene, camera: setattr(camera.data.dof, "aperture_fstop", 8),
    "custom property": lambda scene, camera: camera.data.__setitem__("filter", "ND4"),
    "collection": lambda scene, camera: collection_of("Cameras", camera),
    "driver's path": lambda scene, camera: drive(
        link("Dial", None), "pass_index", scene, f'objects["{camera.name}"].color[0]'
    ),
    "fake user": lambda scene, camera: setattr(camera, "use_fake_user", True),
    "passepartout": lambda scene, camera: setattr(camera.data, "passepartout_alpha", 1),
    "muted curve": lambda scene, camera: setattr(fcurves_of(camera)[0], "mute", True),
}


@pytest.mark.parametrize("first", range(0, len(WORK), 3))
def test_a_camera_that_is_referred_to_or_worked_on_outlasts_another_edit(scene, cameras, first):
    worked_on = dict(zip(list(WORK)[first : first + 3], cameras[:3], strict=True))
    for kind, camera in worked_on.items():
        WORK[kind](scene, camera)
    before = {kind: (camera.name, camera.session_uid, keys_of(camera)) for kind, camera in worked_on.items()}
    report = api.direct(**ANOTHER_EDIT)
    for kind, (name, uid, keys) in before.items():
        assert (scene.objects[name].session_uid, keys_of(scene.objects[name])) == (uid, keys), kind
        assert (name in {shot.camera for shot in marked()}) == (kind == "muted curve"), kind
        assert kind == "marker" or any(note.startswith(name) for note in report.notes), kind
    if "marker" in worked_on:
        assert scene.timeline_markers["Other take"].camera == worked_on["marker"]


def test_the_same_edit_is_on_the_same_objects_and_a_camera_goes_once_nothing_refers_to_it(scene, cameras):
    follow(cameras[1])
    collection_of("Cameras", cameras[2])
    bpy.ops.camerai.to_sequencer()
    uids = [camera.session_uid for camera in cameras]
    strips = strips_in(bpy.data.scenes["Scene Edit"].sequence_editor)
    shots = marked()

    report = api.direct()
    assert [scene.objects[name].session_uid for name in dict.fromkeys(shot.camera for shot in marked())] == uids
    assert (marked(), report.notes, len(bpy.data.cameras)) == (shots, (), len(cameras))
    assert scene.objects["Eye Light"].constraints[0].target == cameras[1]

    api.direct(**ANOTHER_EDIT)
    assert [strip.scene_camera.name for strip in strips] == [shot.camera for shot in shots]

    bpy.ops.camerai.to_sequencer()
    api.direct()
    shown = {shot.camera for shot in marked()}
    unused = [obj for obj in scene.objects if obj.type == "CAMERA" and obj.name not in shown]
    assert set(unused) == set(cameras[1:3])
    assert len(bpy.data.cameras) == len(shown) + 2


def test_a_camera_in_a_strip_of_the_users_is_not_used_again_for_fewer_frames(scene, cameras):
    strip_of(bpy.data.scenes.new("Reel"), scene, cameras[0])
    keys = keys_of(cameras[0])
    first = marked()[0]
    api.direct(notes=[api.Note(frames=(first.last - 40, first.last), actor="Ana", size="close_up")])
    assert keys_of(cameras[0]) == keys and marked()[0].camera == f"{first.camera} 2"


def test_a_marker_of_a_camera_that_is_switched_off_stays_bound_to_it(scene):
    talk(seconds=4)
    mine = aimed("Mine", (0, -4, 1.5), (0, 0, 1.2))
    mine.hide_render = True
    cut_by_hand((1, mine))
    report = api.direct()
    assert marked() == [(shot.first, shot.last, shot.camera) for shot in report.edit]
    api.bake(api.Shot(target="Ana", camera="Baked", frames=(1, 24), bind=True))
    assert scene.timeline_markers["Mine"].camera == mine and marked()[0].camera == "Baked"


def test_a_marker_of_the_users_holds_on_the_frame_of_a_cut_and_of_a_lock(scene, cameras):
    _, second, third, *_ = marked()
    mine = aimed("Mine", (0, -4, 1.5), (0, 0, 1.2))
    scene.timeline_markers.new("Mine", frame=second.first).camera = mine
    scene.frame_set(third.first)
    bpy.ops.camerai.add_note(kind="shot")
    rebound = next(marker for marker in scene.timeline_markers if marker.camera and marker.frame == third.first)
    rebound.camera = aimed("Mine Too", (2, -3, 1.5), (0, 0, 1.2))
    api.direct()
    assert {(second.first, "Mine"), (third.first, "Mine Too")} <= {(shot.first, shot.camera) for shot in marked()}


def test_a_full_copy_keeps_its_verdicts_and_is_directed_apart_from_the_first_scene(scene, cameras):
    before = [
        (marker.frame, marker.camera, marker.camera and keys_of(marker.camera)) for marker in scene.timeline_markers
    ]
    rows = listed()
    bpy.ops.scene.new(type="FULL_COPY")
    assert [row[1] for row in listed()] == [row[1] for row in rows]
    report = api.direct(pace=1.2)
    assert len(report.edit) > len(rows) and not report.notes
    assert {obj.name for obj in bpy.context.scene.objects if obj.type == "CAMERA"} == {one.camera for one in marked()}
    assert before == [(one.frame, one.camera, one.camera and keys_of(one.camera)) for one in scene.timeline_markers]


def test_a_linked_scene_is_refused_with_its_markers_in_place(scene, cameras, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {scene})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (there, wanted):
        wanted.scenes = there.scenes
    linked = bpy.context.window.scene = wanted.scenes[0]
    before = [(marker.frame, marker.camera) for marker in linked.timeline_markers]
    linked.frame_set(10)
    works = [
        lambda: api.direct(**ANOTHER_EDIT),
        lambda: api.bake(api.Shot(target="Ana", camera="New")),
        bpy.ops.camerai.swap_shot,
        bpy.ops.camerai.add_shot,
        bpy.ops.camerai.frame_shot,
    ]
    for work in works:
        with pytest.raises((api.CameraiError, RuntimeError), match="is linked from library"):
            work()
    assert [(marker.frame, marker.camera) for marker in linked.timeline_markers] == before
    assert api.audit_cut().verdict == "clean"


@pytest.mark.parametrize("deleted", ["Ana", "Ben"])
def test_a_locked_shot_outlasts_the_deletion_of_its_partner_or_its_subject(scene, cameras, run, deleted):
    locked = next(shot for shot in marked() if shot.camera.startswith("Ben"))
    scene.frame_set(locked.first)
    bpy.ops.camerai.add_note(kind="shot")
    place = tuple(place_at(locked.first))
    bpy.data.batch_remove([scene.objects[deleted], *scene.objects[deleted].children_recursive])
    assert len(api.audit_cut().edit) == len(marked())
    assert run("direct", "--output scene.blend --report cut.json") == 0
    assert locked in marked() and tuple(place_at(locked.first)) == place
    assert deleted not in {shot["subject"] for shot in json.loads(Path("cut.json").read_text())["edit"]}


def test_a_profile_that_an_audit_is_given_still_needs_its_roles(cameras, save, refused):
    save()
    Path("duel.toml").write_text('version = 2\n[[constraint]]\nkind = "visibility"\nsubject = "villain"\n')
    assert "nothing plays the role villain" in refused("audit scene.blend --profile duel.toml")
