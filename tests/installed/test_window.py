"""Clicks through the panel in a real window. Each button is found at its one place, so none may move."""

import shutil
from contextlib import ExitStack

import pytest
import real_window as at
from edits import otio_cuts
from PIL import Image
from real_window import PACKAGE, opened

CLEAN = "Clean: 100.0% fully in view, no collisions"
CUTS = "sorted([marker.frame, marker.camera.name] for marker in scene.timeline_markers if marker.camera)"
EYE = "(space.camera.matrix_world.translation - scene.objects['Walker'].matrix_world.translation).xy.length"
LEFT_BEHIND = "space.use_local_camera or len(bpy.data.objects) != len(scene.objects) or len(bpy.data.cameras) > 1"


@pytest.fixture
def open_window(home, tmp_path):
    """Opens a copy of one of the scenes. Blender must print no error from Python."""
    with ExitStack() as stack:
        windows = []

        def open_window(name):
            path = shutil.copy(home / f"{name}.blend", tmp_path)
            windows.append(stack.enter_context(opened(home, path, tmp_path)))
            return windows[0]

        yield open_window
        assert "Traceback" not in windows[0].printed()


def test_a_first_chase_is_one_click_and_one_undo_step(open_window):
    window = open_window("walk")
    window.press(at.FIRST_BAKE)
    assert window.ask("scene.camera.camerai.verdict, scene.frame_current") == [CLEAN, 1]
    window.press(at.ROWS[0])
    assert window.ask("space.region_3d.view_perspective") == "CAMERA"
    window.key("ctrl+z")
    assert window.ask("len(bpy.data.cameras)") == 0


def test_escape_cancels_a_long_bake(open_window):
    window = open_window("walk")
    window.ask(after="scene.frame_end = 30_000")
    window.click_at(*window.in_sidebar(*at.FIRST_BAKE))
    window.wait_for("window.modal_operators")
    window.xdotool("key Escape")
    window.finish()
    assert window.ask("len(bpy.data.cameras), scene.frame_current") == [0, 1]


def test_a_close_up_is_chosen_by_its_picture(open_window):
    window = open_window("walk")
    window.press(at.FIRST_PICTURE)
    window.click_at(*at.CLOSE_UP)
    window.press(at.FIRST_BAKE)
    assert window.ask("scene.camera.camerai.profile.name, scene.camera.camerai.found_size") == ["Close-Up", "close_up"]
    window.key("ctrl+z")
    assert window.ask("scene.camerai.new_shot.use_profile, len(bpy.data.cameras)") == [True, 0]
    window.key("ctrl+z")
    assert not window.ask("scene.camerai.new_shot.use_profile")


def test_a_scene_is_directed_a_shot_swapped_a_cut_moved_and_directing_again_undone(open_window):
    window = open_window("talk")
    window.press(at.FIRST_DIRECT)
    directed = window.ask(CUTS)
    assert len(directed) > 2

    window.press(at.ROWS[1])
    assert window.ask("[scene.frame_current, space.camera.name]") == directed[1]
    assert window.ask("space.region_3d.view_perspective, space.show_object_viewport_camera") == ["CAMERA", False]
    place = window.ask("space.camera.location[:]")
    window.press(at.SWAP)
    swapped = window.ask(CUTS)
    assert window.ask("space.camera.location[:]") != place  # the new camera may have the name of the old
    assert swapped[:1] + swapped[2:] == directed[:1] + directed[2:]

    rows = (*window.in_sidebar(20, 35), *window.in_sidebar(230, 175))
    listed = window.picture().crop(rows)
    window.move_marker(directed[2][0], 15)
    assert window.picture().crop(rows).tobytes() != listed.tobytes()
    moved = window.ask(CUTS)
    assert moved[2][0] == directed[2][0] + 15
    window.press(at.DIRECT)
    assert "by hand" in window.ask("scene.camerai.film.remarks[0].name")
    assert moved[2][0] in [frame for frame, _ in window.ask(CUTS)]
    assert swapped[1] in window.ask(CUTS)

    undone = []
    while not undone or undone[-1]:
        window.key("ctrl+z")
        undone.append(window.ask(CUTS))
        assert len(undone) < 9
    assert undone[0] == moved
    assert undone[-3:] == [swapped, directed, []]  # selecting the marker took steps of Blender's own


def test_a_viewport_stays_in_the_camera_when_the_scene_is_directed_again(open_window):
    window = open_window("talk")
    window.press(at.FIRST_DIRECT)
    window.press(at.ROWS[1])
    for button in (at.DIRECT, at.SWAP):
        window.press(button)
        assert window.ask("space.region_3d.view_perspective, space.camera == scene.camera") == ["CAMERA", True]


def test_the_panel_follows_playback(open_window):
    window = open_window("talk")
    window.press(at.FIRST_DIRECT)
    _, (cut, camera), *_ = window.ask(CUTS)
    window.ask(after=f"scene.frame_set({cut - 3})")
    window.key("space")
    window.wait_for(f"scene.frame_current > {cut + 2}")
    assert window.ask("window.screen.is_animation_playing, scene.camerai.camera.name") == [True, camera]


def test_a_change_is_previewed_and_baked_and_nothing_is_left_behind(open_window):
    window = open_window("walk")
    window.press(at.FIRST_BAKE)
    window.ask(after=f"from {PACKAGE}.camerai_addon.blender.camera.keys import key_digest; scene.frame_set(60)")
    keys = window.ask("key_digest(scene.camera)")
    window.press(at.LIVE_PREVIEW)
    assert window.ask(EYE) == pytest.approx(3.5, abs=0.7)
    window.type_into(at.DISTANCE, "6")
    window.wait_for("space.camera != scene.camera")
    assert window.ask(EYE) == pytest.approx(6, abs=1)
    assert window.ask("space.region_3d.view_perspective, key_digest(scene.camera)") == ["CAMERA", keys]

    window.type_into(at.DISTANCE, "5")
    for _ in range(2):  # one step for each change, and none of the preview's own
        window.key("ctrl+z")
    assert window.ask(f"scene.camera.camerai.distance, {LEFT_BEHIND}") == [3.5, False]
    window.key("ctrl+shift+z")
    window.wait_for("space.camera != scene.camera")
    assert window.ask("scene.frame_current") == 60
    previewed = window.ask(EYE)

    window.press(at.BAKE)
    assert window.ask(f"space.camera == scene.camera, {LEFT_BEHIND}") == [True, False]
    assert window.ask(EYE) == pytest.approx(previewed, abs=1)
    window.press(at.LIVE_PREVIEW)
    window.key("ctrl+z")  # to a step that was made during a preview
    assert not window.ask(LEFT_BEHIND)


def test_a_preview_outlasts_a_visit_to_another_scene_or_workspace_and_leaves_no_local_camera(open_window):
    window = open_window("walk")
    window.press(at.FIRST_BAKE)
    window.press(at.LIVE_PREVIEW)
    window.type_into(at.DISTANCE, "6")
    window.ask(after="home = scene; layout = window.workspace; viewport = space")
    visits = (
        "window.workspace = bpy.data.workspaces['Sculpting']",
        "bpy.ops.wm.save_mainfile()",
        "window.workspace = layout",
    )
    for visit in visits:
        window.ask(after=visit)
        window.settle()
    assert window.ask("viewport.region_3d.view_perspective") == "CAMERA"
    for visit in ("window.scene = bpy.data.scenes.new('Other')", "window.scene = home"):
        window.ask(after=visit)
        window.settle()
    window.press(at.LIVE_PREVIEW)
    assert window.ask(f"space.camera == scene.camera, {LEFT_BEHIND}") == [True, False]


def test_the_button_under_a_bad_verdict_is_its_remedy(open_window):
    window = open_window("walk")
    window.ask(after="scene.camerai.new_shot.mount = 'tripod'")
    window.press(at.FIRST_BAKE)
    assert window.ask("scene.camera.camerai.verdict").startswith("Bad")
    window.press(at.REMEDY)
    assert window.ask("scene.camera.camerai.verdict") == CLEAN


def test_two_clicks_make_a_movie_of_a_cut_and_change_no_output_setting(open_window, tmp_path):
    window = open_window("talk")
    window.ask(after="scene.frame_start = 70; scene.frame_end = 130; scene.camerai.film.pace = 1.2")
    window.press(at.FIRST_DIRECT)
    settings = "scene.render.engine, scene.render.filepath, scene.render.resolution_x, len(bpy.data.scenes)"
    before = window.ask(settings)
    window.press(at.CUT_MOVIE)
    movie = f"bpy.data.movieclips.load({str(tmp_path / 'talk_cut_preview.mp4')!r})"
    assert window.ask("movie.frame_duration, movie.size[:]", after=f"movie = {movie}") == [61, [634, 356]]
    assert window.ask(settings) == before


def test_the_cut_is_exported_through_the_file_browser_and_laid_out_in_the_sequencer(open_window, tmp_path):
    window = open_window("talk")
    window.press(at.FIRST_DIRECT)
    cuts = [frame for frame, _ in window.ask(CUTS)]
    window.export(button=at.BROWSER_CANCEL)
    assert not (tmp_path / "talk.otio").exists()
    window.export()
    assert otio_cuts(tmp_path / "talk.otio") == [*cuts, 289]
    window.export("board.png")
    assert Image.open(tmp_path / "board.png").width == 1600
    window.press(at.TO_SEQUENCER)
    strips = "bpy.data.scenes['Scene Edit'].sequence_editor.sequences"
    assert window.ask(f"sorted(strip.frame_final_start for strip in {strips})") == cuts
    window.key("ctrl+z")
    assert window.ask("len(bpy.data.scenes)") == 1
