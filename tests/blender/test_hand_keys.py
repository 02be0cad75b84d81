"""Keys that the user sets on a baked camera stay in the file, whatever replaces the bake."""

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.curves import curves_in, fcurves_of
from scenes import camera as new_camera
from scenes import cuboid, key, keys_of

HEIGHT = 3.25
SHOT = {"target": "Hero", "quality": "draft"}


@pytest.fixture
def camera(scene, hero):
    api.bake(api.Shot(**SHOT, focus=True))
    return scene.camera


def raise_at(camera, frame):
    bpy.context.scene.frame_set(frame)
    camera.location.z = HEIGHT
    camera.keyframe_insert("location", frame=frame)


def kept():
    return [action.name for action in bpy.data.actions if action.use_fake_user]


WORKS = {
    "bake": lambda: bpy.ops.camerai.bake_chase(),
    "re-bake all": lambda: bpy.ops.camerai.rebake_all(),
    "re-bake a range": lambda: api.bake(api.Shot(**SHOT, rebake=(10, 40))),
    "other takes": lambda: api.bake(api.Shot(**SHOT, takes=2, distance=5)),
    "delete": lambda: bpy.ops.camerai.delete_bake(),
}


@pytest.mark.parametrize("work", WORKS)
def test_keys_that_were_replaced_come_back_even_after_saving(scene, camera, save, work):
    raise_at(camera, 24)
    keys = keys_of(camera)
    WORKS[work]()
    assert (24, HEIGHT) not in keys_of(camera).get(("location", 2), ())
    assert kept() == ["Chase Camera Hand Keys"]
    save()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    camera = bpy.context.scene.camerai.camera = bpy.data.objects["Chase Camera"]
    key(camera.camerai, "distance", [4])
    bpy.ops.camerai.restore_keys()
    assert keys_of(camera) == keys | {("camerai.distance", 0): [(1, 4)]}
    assert not kept() and not bpy.ops.camerai.restore_keys.poll()


def test_the_report_names_the_action_and_no_copy_is_made_of_keys_that_nobody_changed(camera):
    fcurves_of(camera)[0].modifiers.new("NOISE")
    api.bake(api.Shot(**SHOT, takes=2))
    api.bake(api.Shot(**SHOT, camera=camera.name, distance=5))
    assert not kept()
    raise_at(camera, 24)
    notes = api.bake(api.Shot(**SHOT, camera=camera.name)).notes
    assert any("kept in the action Chase Camera Hand Keys" in note and "Restore Keys" in note for note in notes)


def test_a_key_that_a_bake_of_a_part_spared_is_kept_by_the_next_whole_one(camera):
    raise_at(camera, 44)
    for seed in (1, 2):
        api.bake(api.Shot(**SHOT, rebake=(4, 20), seed=seed))
    assert len(kept()) == 1
    keys = keys_of(camera)
    assert any("Restore Keys" in note for note in api.bake(api.Shot(**SHOT)).notes)
    bpy.ops.camerai.restore_keys()
    assert keys_of(camera) == keys and (44, HEIGHT) in keys["location", 2]


def test_restoring_keeps_the_keys_that_it_replaces_where_those_were_changed_too(camera):
    raise_at(camera, 24)
    bpy.ops.camerai.bake_chase()
    raise_at(camera, 30)
    for frame in (24, 30, 24):
        bpy.ops.camerai.restore_keys()
        assert [time for time, height in keys_of(camera)["location", 2] if height == HEIGHT] == [frame]


def test_the_keys_of_a_take_outlast_new_takes(scene, camera):
    api.bake(api.Shot(**SHOT, takes=2))
    (rival,) = [obj for obj in scene.objects if obj.type == "CAMERA" and obj != camera]
    raise_at(rival, 24)
    key(rival.data, "lens", [20, 21])
    notes = api.bake(api.Shot(**SHOT, camera=camera.name, takes=2)).notes
    assert len(kept()) == 2 and all(any(name in note for note in notes) for name in kept())
    scene.camerai.camera = camera
    bpy.ops.camerai.restore_keys()
    assert (24, HEIGHT) in keys_of(camera)["location", 2]


@pytest.mark.parametrize("focus", [False, True])
def test_a_focus_that_was_keyed_by_hand_is_the_users(camera, focus):
    camera.data.dof.focus_distance = 12.5
    camera.data.dof.keyframe_insert("focus_distance", frame=24)
    keys = keys_of(camera.data)
    api.bake(api.Shot(**SHOT, focus=focus, distance=5))
    assert keys_of(camera.data) == keys and camera.data.dof.use_dof


def test_a_zoom_whose_easing_was_changed_is_the_users(scene, hero):
    api.bake(api.Shot(**SHOT, profile="zoom_in"))
    fcurves_of(scene.camera.data).find("lens").keyframe_points[0].interpolation = "BOUNCE"
    api.bake(api.Shot(**SHOT, profile="zoom_in"))
    assert fcurves_of(scene.camera.data).find("lens").keyframe_points[0].interpolation == "BOUNCE"


def test_a_second_repair_keeps_the_lens_keys_that_were_set_on_the_first(scene, hero):
    key(new_camera("Mine", (0, 4, 1), (1.5, 0, 3.14)), "location", [(0, 4 - 0.06 * frame, 1) for frame in range(48)])
    cuboid("Post", (-0.1, 2.4, 0), (0.1, 2.6, 2))
    api.bake(api.Shot(**SHOT, repair="Mine"))
    key(scene.camera.data, "lens", [20, 21])
    notes = api.bake(api.Shot(**SHOT, repair="Mine")).notes
    assert kept() == ["Mine Repaired Lens Keys"] and any(kept()[0] in note for note in notes)


@pytest.mark.parametrize("work", ["bake", "re-bake a range", "delete"])
def test_an_action_with_a_fake_user_is_never_changed(camera, work):
    approved = camera.animation_data.action
    approved.use_fake_user = True
    before = [[point.co[:] for point in curve.keyframe_points] for curve in curves_in(approved)]
    camera.camerai.distance = 5
    WORKS[work]()
    assert [[point.co[:] for point in curve.keyframe_points] for curve in curves_in(approved)] == before
    assert kept() == [approved.name] and camera.animation_data.action != approved


def test_keys_that_were_turned_into_samples_come_back(camera):
    raise_at(camera, 24)
    for curve in fcurves_of(camera):
        curve.convert_to_samples(1, 49)
    bpy.ops.camerai.bake_chase()
    bpy.ops.camerai.restore_keys()
    heights = dict(keys_of(camera)["location", 2])
    assert heights[24] == HEIGHT and list(heights) == list(range(1, 49))


def test_a_take_with_a_constraint_outlasts_new_takes(scene, camera):
    api.bake(api.Shot(**SHOT, takes=2))
    (rival,) = [obj for obj in scene.objects if obj.type == "CAMERA" and obj != camera]
    rival.constraints.new("LIMIT_ROTATION")
    report = api.bake(api.Shot(**SHOT, camera=camera.name, takes=2))
    assert rival.constraints and len(bpy.data.cameras) == 3 and rival.name in report.notes[0]
