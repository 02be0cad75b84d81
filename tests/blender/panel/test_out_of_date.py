from contextlib import suppress

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera import basis
from camerai.camerai_addon.blender.data import cache
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.data.digests import Digests
from camerai.camerai_addon.blender.ui import following
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.shot.constraints import Constraint
from films import aimed, cut_by_hand, talk
from layouts import drawn, listed, words
from scenes import camera, collection_of, cuboid, key, walker


def moved(obj):
    obj.location.x += 1


def rekeyed(obj):
    fcurves_of(obj)[0].keyframe_points[0].co.y += 1
    obj.update_tag()


def reshaped(obj):
    obj.data.vertices[0].co.z += 1
    obj.data.update()


def thing(name):
    return bpy.data.objects[name]


def shot():
    return bpy.context.scene.camera.camerai


CHANGES = {
    "the subject's keys": (lambda: rekeyed(thing("Hero")), "the subject or its animation"),
    "another subject": (lambda: setattr(shot(), "target", thing("Door")), "the subject"),
    "the subject's mesh": (lambda: reshaped(thing("Hero")), "the set or an actor"),
    "a wall's place": (lambda: moved(thing("Wall")), "the set"),
    "a wall's mesh": (lambda: reshaped(thing("Wall")), "the set"),
    "a wall's parent": (lambda: moved(thing("Root")), "the set"),
    "a new modifier": (lambda: thing("Floor").modifiers.new("Array", "ARRAY"), "the set"),
    "a modifier's setting": (lambda: setattr(thing("Wall").modifiers[0], "count", 3), "the set"),
    "a door's keys": (lambda: rekeyed(thing("Door")), "the set"),
    "a new wall": (lambda: cuboid("New", (3, 0, 0), (4, 1, 1)), "the set"),
    "a deleted wall": (lambda: bpy.data.objects.remove(thing("Wall")), "the set"),
    "a wall that no longer renders": (lambda: setattr(thing("Door"), "hide_render", True), "the set"),
    "a keep-out volume's place": (lambda: moved(thing("Volume")), "the shot's settings"),
    "distance": (lambda: setattr(shot(), "distance", 5), "the shot's settings"),
    "mount": (lambda: setattr(shot(), "mount", "dolly"), "the shot's settings"),
    "preset": (lambda: bpy.ops.camerai.choose_profile(profile="wide"), "the shot's settings"),
    "a pin": (lambda: bpy.ops.camerai.pin(source="CAMERA"), "the shot's settings"),
    "lens": (lambda: setattr(bpy.context.scene.camera.data, "lens", 50), "the lens"),
    "the camera's keys": (lambda: rekeyed(bpy.context.scene.camera), "the camera has been"),
    "a delta transform": (lambda: setattr(shot().id_data, "delta_location", (0, 0, 3)), "the camera has been"),
    "aspect": (lambda: setattr(bpy.context.scene.render, "resolution_x", 1080), "the picture's shape"),
    "a longer scene": (lambda: setattr(bpy.context.scene, "frame_end", 99), "the shot now has other frames"),
}
HARMLESS = {
    "the frame": lambda: bpy.context.scene.frame_set(30),
    "the selection": lambda: thing("Wall").select_set(True),
    "names": lambda: [setattr(obj, "name", f"{obj.name} 2") for obj in (thing("Hero"), thing("Wall"), shot().id_data)],
    "a lamp": lambda: link("Lamp", bpy.data.lights.new("Lamp", "SUN")),
    "a loose Empty": lambda: link("Note", None),
    "another camera": lambda: camera("Other", (0, 0, 0)),
    "an ignored tuft": lambda: moved(thing("Tuft")),
    "a folded modifier": lambda: setattr(thing("Wall").modifiers[0], "show_expanded", False),
    "the size of the render": lambda: setattr(bpy.context.scene.render, "resolution_percentage", 50),
}


@pytest.fixture
def baked(scene, hero):
    wall = cuboid("Wall", (9, 0, 0), (10, 1, 1))
    wall.parent = link("Root", None)
    wall.modifiers.new("Array", "ARRAY")
    key(cuboid("Door", (-9, 0, 0), (-8, 1, 1)), "location", [(0, 0, 0), (0, 1, 0)])
    link("Volume", None).location.x = 20
    collection_of("Grass", cuboid("Tuft", (5, 5, 0), (6, 6, 1)))
    stray = {"frame": 999, "location": (0, 0, 9), "rotation": (0, 0, 0)}
    api.bake(api.Shot(target="Hero", keep_out=["Volume"], ignore=["Grass"], pins=[stray], quality="draft"))
    assert listed()[0][1] == "Clean"
    assert "Pins outside the range" in words("problems")


@pytest.mark.parametrize("change", CHANGES)
def test_a_verdict_is_out_of_date_and_its_notes_go_after_a_change_to(baked, change):
    edit, cause = CHANGES[change]
    edit()
    bpy.context.view_layer.update()
    assert listed()[0][1] == "Out of date"
    assert f"Out of date: {cause}" in words("camera")
    assert "Pins outside" not in words("problems")


@pytest.mark.parametrize("change", HARMLESS)
def test_a_verdict_still_holds_after_a_change_to(baked, change):
    HARMLESS[change]()
    bpy.context.view_layer.update()
    assert listed()[0][1] == "Clean"


def test_an_edit_that_only_a_change_of_frame_takes_in_is_noticed(scene, baked):
    moved(thing("Wall"))
    scene.frame_set(9)
    assert listed()[0][1] == "Out of date"


def test_an_edit_to_what_only_the_viewport_hides_is_noticed(baked):
    thing("Door").hide_viewport = True
    bpy.context.view_layer.update()
    assert listed()[0][1] == "Clean"
    reshaped(thing("Door"))
    bpy.context.view_layer.update()
    assert listed()[0][1] == "Out of date"


def test_a_verdict_holds_again_once_the_edit_is_taken_back_or_audited(baked):
    levels = []
    for x in (1, 0, 2):
        thing("Wall").location.x = x
        bpy.context.view_layer.update()
        levels.append(listed()[0][1])
    bpy.ops.camerai.audit()
    assert [*levels, listed()[0][1]] == ["Out of date", "Clean", "Out of date", "Clean"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_saved_file_knows_whether_its_verdicts_hold(baked, save, is_edited):
    thing("Wall").location.x = is_edited
    save()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert listed()[0][1] == ("Out of date" if is_edited else "Clean")


def test_what_has_keys_does_not_outdate_a_verdict_as_it_plays(scene):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    walker()
    wall = cuboid("Wall", (9, 9, 0), (10, 10, 1))
    key(wall.modifiers.new("Array", "ARRAY"), "count", [1, 2, 3])
    key(wall, "hide_render", [False, True])
    wall.shape_key_add()
    key(wall.shape_key_add(), "value", [0, 1])
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    tree.interface.new_socket("Count", socket_type="NodeSocketInt")
    cuboid("Hedge", (-9, 9, 0), (-8, 10, 1)).modifiers.new("Nodes", "NODES").node_group = tree
    api.bake(api.Shot(target="Walker", quality="draft"))
    key(shot(), "distance", [3, 4, 5])
    key(scene.camera.data, "lens", [24, 25, 26])
    bpy.ops.camerai.bake_chase()
    for frame in (1, 3, 30):
        scene.frame_set(frame)
        cache.forget_all()
        assert listed()[0][1] == "Clean"


def test_a_set_with_every_kind_of_object_modifier_and_constraint_has_a_steady_digest(scene, hero):
    kinds = bpy.ops.object.add.get_rna_type().properties["type"].enum_items.keys()
    for kind in set(kinds) - {"GPENCIL" if bpy.app.version >= (4, 3) else "GREASEPENCIL"}:
        bpy.ops.object.add(type=kind, location=(30, 30, 0))
        key(bpy.context.object, "location", [(30, 30, 0)])
    for kind in bpy.types.Modifier.bl_rna.properties["type"].enum_items.keys():  # noqa: SIM118
        holder = cuboid(kind, (40, 40, 0), (41, 41, 1))
        key(holder, "location", [(0, 0, 0)])
        with suppress(RuntimeError, TypeError):  # it is not for a mesh
            holder.modifiers.new(kind, kind)
    for kind in bpy.types.Constraint.bl_rna.properties["type"].enum_items.keys():  # noqa: SIM118
        holder.constraints.new(kind)
    digests = set()
    for frame in (1, 2):
        scene.frame_set(frame)
        digests.add(Digests().of_set(scene))
    assert len(digests) == 1


def test_a_verdict_with_no_basis_is_not_passed_off_as_current(baked):
    shot().basis = ""
    assert "Out of date: an earlier CamerAI" in words("camera")


@pytest.fixture
def directed(scene):
    talk(seconds=12)
    bpy.ops.camerai.direct()
    assert {row[1] for row in listed()} == {"Clean"}
    assert "The Whole Cut Clean" in words("problems")


def test_a_change_to_one_shot_outdates_that_one_and_the_cut_from_it(scene, directed):
    scene.camerai.camera.camerai.screen_size = 2
    first, second, *others = [row[1] for row in listed()]
    assert (first, second, set(others)) == ("Out of date", "Cut unchecked", {"Clean"})
    assert "The Whole Cut Out of date" in words("problems")


def test_a_shot_that_is_baked_again_is_not_clean_until_its_cuts_are_audited(scene, directed):
    scene.camerai.camera.camerai.screen_size = 0.9
    bpy.ops.camerai.bake_profile()
    assert [row[1] for row in listed()][:2] == ["Cut unchecked"] * 2
    assert drawn("camera")[-1].text == "Audit Cut"
    bpy.ops.camerai.audit_cut()
    assert {row[1] for row in listed()} <= {"Clean", "Flawed"}


def test_a_shot_whose_camera_is_deleted_says_so(scene, directed):
    scene.collection.objects.unlink(scene.camerai.camera)  # as deleting does, while a marker holds on to it
    assert [row[1] for row in listed()][:2] == ["Deleted", "Cut unchecked"]
    assert listed()[0][0].split()[-1] in ("Ana", "Ben")
    assert "its camera is gone" in words("camera")
    assert drawn("camera")[-1].text == "Direct Scene"


def test_the_remedy_under_a_verdict_is_for_the_problem_that_it_names(scene, directed):
    _, second, third, *_ = sorted((one for one in scene.timeline_markers if one.camera), key=lambda one: one.frame)
    third.frame = second.frame + 6
    bpy.ops.camerai.audit_cut()
    bpy.context.window_manager.camerai.row = 1
    kinds = [item.settings.kind for item in drawn("problems") if item.name == "camerai.remedy"]
    assert "speaker_unseen" in kinds
    assert "too short to be read" in words("camera")
    assert drawn("camera")[-1].text == "Remove This Cut"


def test_a_cut_that_is_dragged_beyond_a_bake_outdates_the_shot_that_grows(scene, directed):
    second = sorted((one for one in scene.timeline_markers if one.camera), key=lambda one: one.frame)[1]
    second.frame += 20
    assert [row[1] for row in listed()][:2] == ["Out of date", "Cut unchecked"]
    assert "The Whole Cut Out of date" in words("problems")


def test_a_swap_leaves_no_verdict_out_of_date(scene, directed):
    scene.frame_set(120)
    bpy.ops.camerai.swap_shot()
    assert "Out of date" not in [row[1] for row in listed()]
    assert "Out of date" not in words("problems")


def test_a_crossing_flaws_the_shot_after_it_until_the_shot_before_changes(scene):
    talk(seconds=4)
    north = aimed("North", (0, 4, 1.6), (0, 0, 1.2), 30)
    cut_by_hand((1, north), (49, aimed("South", (0, -4, 1.6), (0, 0, 1.2), 30)))
    bpy.ops.camerai.audit_cut()
    bpy.context.window_manager.camerai.row = 1
    assert [row[1] for row in listed()] == ["Clean", "Flawed"]
    assert [item.settings.kind for item in drawn("problems") if item.name == "camerai.remedy"] == ["crossing"]
    moved(north)
    bpy.context.view_layer.update()
    assert [row[1] for row in listed()] == ["Out of date", "Cut unchecked"]


def test_a_redraw_reads_no_profile_again_until_its_shot_or_the_scene_has_changed(scene, directed, monkeypatch):
    listed()
    read = []
    from_table = Constraint.from_table
    monkeypatch.setattr(Constraint, "from_table", lambda table: read.append(table) or from_table(table))
    for frame in (60, 120):
        scene.frame_set(frame)
        drawn("camera")
    assert not read
    scene.camerai.camera.camerai.profile.constraints[0].weight = 0.25
    assert "Out of date" in [row[1] for row in listed()] and read


def test_in_a_window_a_drag_is_taken_in_once_it_pauses(baked, request):
    basis.wait_for_pauses(True)
    request.addfinalizer(lambda: basis.wait_for_pauses(False))
    levels = [listed()[0][1]]
    for second in range(3):
        moved(thing("Wall"))
        bpy.context.view_layer.update()
        following.catch_up_after_a_pause(second)
        levels.append(listed()[0][1])
    assert following.catch_up_after_a_pause(3)
    assert [*levels, listed()[0][1]] == [*["Clean"] * 4, "Out of date"]
