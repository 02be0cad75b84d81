import bpy
import pytest
from camerai import api
from camerai.camerai_addon.blender.ui import following
from films import marked, talk
from layouts import listed
from scenes import camera


@pytest.fixture
def cut(scene, hero):
    """Three shots, of which the first and the last are on one camera."""
    for name, frames in (("A", (1, 16)), ("B", (17, 32)), ("A", (33, 48))):
        api.bake(api.Shot(target="Hero", camera=name, frames=frames, bind=True, quality="draft"))
    scene.frame_set(1)
    following.tick()


@pytest.fixture
def session():
    return bpy.context.window_manager.camerai


def marked_row():
    listed()
    return bpy.context.window_manager.camerai.row


def go(scene, frame):
    scene.frame_set(frame)
    following.tick()


def test_a_directed_scene_has_a_row_for_each_shot_that_blender_plays(scene):
    talk(seconds=12)
    report = api.direct(["Ana", "Ben"])
    rows = listed()
    assert [row[0].split()[0] for row in rows] == [f"{shot.first}–{shot.last}" for shot in marked()]
    assert [row[0].split()[1] for row in rows] == [shot.subject for shot in report.edit]
    assert [row[1].lower() for row in rows] == [shot.verdict for shot in report.edit]
    assert rows[0][2] == "Full Shot, Tripod"


def test_the_list_and_the_panels_camera_follow_the_playhead(scene, cut):
    for frame, row, name in ((20, 1, "B"), (40, 2, "A"), (3, 0, "A"), (17, 1, "B")):
        go(scene, frame)
        assert (marked_row(), scene.camerai.camera.name) == (row, name)


def test_a_scripts_change_of_frame_leaves_it_the_camera_that_it_chose(scene, cut):
    scene.frame_set(20)
    assert scene.camerai.camera.name == "A"


def test_a_click_on_a_row_goes_to_that_shot(scene, cut, session):
    session.row = 2
    assert (scene.frame_current, scene.camera.name, marked_row()) == (33, "A", 2)
    session.row = 1
    assert (scene.frame_current, scene.camera.name, scene.camerai.camera.name) == (17, "B", "B")


def test_a_camera_that_is_not_cut_to_comes_last_and_stays_until_a_cut_is_crossed(scene, cut):
    api.bake(api.Shot(target="Hero", camera="Spare", quality="draft"))
    assert listed()[-1][-1].startswith("Unused")
    go(scene, 5)
    assert marked_row() == 3
    go(scene, 20)
    assert marked_row() == 1


def test_a_marker_that_is_dragged_past_the_playhead_takes_the_panel_with_it(scene, cut):
    go(scene, 12)
    scene.timeline_markers["B"].frame = 10
    following.tick()
    assert (marked_row(), scene.camerai.camera.name) == (1, "B")


def test_a_camera_of_the_users_own_in_the_cut_is_listed(scene, cut):
    scene.timeline_markers.new("Mine", frame=40).camera = camera("Mine", (0, -9, 1))
    assert listed()[-1] == ["40–48  Mine", "Not audited", "Own camera"]


def test_cameras_are_hidden_only_while_a_viewport_looks_through_a_shot_and_never_in_a_saved_file(scene, cut, save):
    (area,) = [area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D"]
    space = area.spaces.active
    space.camera = scene.camera
    shown = []
    for view in ("CAMERA", "PERSP", "CAMERA"):
        space.region_3d.view_perspective = view
        following.hide_cameras_in_shots(bpy.context)
        shown.append(space.show_object_viewport_camera)
    save()
    assert [*shown, space.show_object_viewport_camera] == [False, True, False, True]
