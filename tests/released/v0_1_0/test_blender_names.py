"""The operators and properties that 0.1.0 offered to scripts."""

import bpy
import pytest
from camerai import api
from released.comparing import differences, read_rows


@pytest.fixture
def camera(scene):
    """The camera of a short saved chase, as the one that the operators work on."""
    scene.camerai.camera = scene.objects["Wide"]
    return scene.camerai.camera


def place_at(camera, frame):
    bpy.context.scene.frame_set(frame)
    return camera.location.copy()


def test_bake_chase_makes_a_camera_from_the_scenes_settings_for_a_new_one(scene):
    scene.camerai.camera = None
    scene.camerai.new_shot.refine = False
    bpy.ops.camerai.bake_chase()
    wanted = {"data": {"lens": 40.0}, "camerai": {"target": "Anna", "distance": 5.5, "use_profile": False}}
    assert differences(wanted, scene.camerai.camera) == []
    assert scene.camerai.camera.camerai.version > 0


def test_a_profile_may_be_chosen_or_loaded_for_a_zone_and_not_the_shot(project, scene):
    composed = scene.objects["Composed"]
    scene.camerai.camera = composed
    composed.camerai.zone = 0
    bpy.ops.camerai.choose_profile(profile="J2", for_zone=True)
    composed.camerai.zone = 1
    bpy.ops.camerai.load_profile(filepath=str(project / "style/fight_1.toml"), for_zone=True)
    assert composed.camerai.profile.name == "Duel à deux"
    assert [zone.title for zone in composed.camerai.zones] == [api.Profile.load("J2").name, "fight 1"]


def test_bake_profile_takes_the_camera_where_the_profile_asks(scene, camera):
    bpy.ops.camerai.choose_profile(profile="leading")
    bpy.ops.camerai.bake_profile()
    assert place_at(camera, 12).y < scene.objects["Hero"].location.y  # he walks along -Y


def test_frame_shot_poses_the_camera_where_the_profile_asks(scene, camera):
    bpy.ops.camerai.delete_bake()
    bpy.ops.camerai.choose_profile(profile="leading")
    scene.frame_set(12)
    bpy.ops.camerai.frame_shot()
    assert camera.location.y < scene.objects["Hero"].location.y


def test_profile_from_camera_saves_a_preset_with_the_cameras_lens(camera, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))
    camera.data.lens = 20
    bpy.ops.camerai.profile_from_camera()
    (preset,) = tmp_path.glob("presets/camerai/*.toml")
    assert api.Profile.load(preset).lens == 20


@pytest.mark.parametrize("relative", [False, True])
def test_pin_holds_the_camera_at_this_frame(scene, camera, relative):
    scene.camerai.pin_relative = relative
    scene.frame_set(12)
    bpy.ops.camerai.pin(source="CAMERA")
    assert differences([{"frame": 12, "relative": relative}], camera.camerai.pins) == []


def test_pin_holds_the_view(scene, camera):
    scene.camerai.pin_relative = False
    screen = bpy.data.screens["Layout"]
    (area,) = [area for area in screen.areas if area.type == "VIEW_3D"]
    view = area.spaces.active.region_3d
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=area):
        bpy.ops.camerai.pin(source="VIEW")
    (pin,) = camera.camerai.pins
    assert pin.location[:] == pytest.approx(view.view_matrix.inverted().translation[:], abs=1e-4)


def test_rebake_range_changes_only_the_frames_that_the_scene_names(scene, camera):
    outside = place_at(camera, 2)
    pinned = place_at(camera, 14)
    pinned.z += 0.1
    pin = camera.camerai.pins.add()
    pin.frame = 14
    pin.location = pinned
    pin.rotation = camera.rotation_euler
    scene.camerai.rebake_start = 4
    scene.camerai.rebake_end = 23
    bpy.ops.camerai.rebake_range()
    assert place_at(camera, 2) == outside
    assert place_at(camera, 14)[:] == pytest.approx(pinned[:], abs=0.01)


def test_fix_span_mends_a_row_that_audit_lists(scene, camera):
    shot = api.Shot(target="Hero", camera=camera.name, frames=(1, 24))
    scene.objects["Pillar"].location.xy = place_at(camera, 12).xy
    bpy.ops.camerai.audit()
    collisions = api.audit(shot).collisions
    bpy.ops.camerai.fix_span(row=0)
    assert api.audit(shot).collisions < collisions


def test_repair_camera_makes_a_copy_that_stays_out_of_the_set(scene):
    bpy.data.objects.remove(scene.objects["Repaired"])
    scene.camerai.camera = scene.objects["By Hand"]
    scene.camerai.camera.camerai.quality = "draft"
    bpy.ops.camerai.repair_camera()
    copy = scene.camerai.camera
    assert copy.camerai.repair == scene.objects["By Hand"]
    assert api.audit(api.Shot(target="Hero", camera=copy.name)).collisions == 0


def test_bake_takes_makes_as_many_as_the_scene_asks_for(scene, camera):
    scene.camerai.takes = 3
    bpy.ops.camerai.bake_takes()
    assert len([obj for obj in scene.objects if obj.name.startswith("Wide")]) == 3


def test_add_shot_cuts_to_a_new_camera_and_rebake_all_bakes_it(scene, camera):
    for other in [obj for obj in scene.objects if obj.type == "CAMERA" and obj != camera]:
        bpy.data.objects.remove(other)
    scene.frame_set(60)
    bpy.ops.camerai.add_shot()
    added = scene.camerai.camera
    assert [marker.frame for marker in scene.timeline_markers if marker.camera == added] == [60]
    bpy.ops.camerai.rebake_all()
    assert place_at(added, 60) != place_at(added, 72)


def test_record_take_writes_the_scenes_table_with_its_cut_and_gaze(project, scene):
    samples = [f"{sample / 60},0.5,0.5" for sample in range(180)]
    (project / "gaze.csv").write_text("\n".join(["time,x,y", *samples]), encoding="utf-8")
    scene.camerai.camera = scene.objects["By Hand"]
    bpy.ops.camerai.record_take()
    rows = read_rows(project / "tables/more.csv")
    assert differences([{"zone": "fight", "attention": "gaze"}] * 4, rows) == []
