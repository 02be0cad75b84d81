import bpy
import pytest
from camerai import api
from camerai.camerai_addon.audit.report import PROBLEM_WORDS
from camerai.camerai_addon.blender.ui.selection import shown_shot
from camerai.operators.remedy import panel_remedy
from films import aimed, crossings, cut_by_hand, marked, talk
from layouts import drawn, listed
from scenes import camera, cuboid, key, keys_of, poses_of, walk_south


def offered(*kinds):
    """The first button for one of some kinds of problem."""
    buttons = [item for item in drawn("problems") if item.name == "camerai.remedy"]
    return next((item for item in buttons if item.settings.kind in kinds), None)


def press(label, *kinds):
    button = offered(*kinds)
    assert button.text == label
    assert bpy.ops.camerai.remedy(**vars(button.settings)) == {"FINISHED"}


def show_row(row):
    bpy.context.window_manager.camerai.row = row


def test_every_kind_of_problem_has_a_remedy_whose_label_fits_its_button(hero):
    bpy.ops.camerai.bake_chase()
    assert all(0 < len(panel_remedy(bpy.context, kind).label) <= 20 for kind in PROBLEM_WORDS)


def test_a_new_pillar_in_the_cameras_way_is_steered_round(scene, hero):
    bpy.ops.camerai.bake_chase()
    x, y, _ = poses_of(scene.camera, [24])[0, :3, 3]
    cuboid("Pillar", (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, 4))
    bpy.ops.camerai.audit()
    press("Find a Better Way", "collision")
    assert api.audit(shown_shot(bpy.context)).collisions == 0


def test_a_tripod_that_loses_its_subject_round_a_corner_is_let_move(scene):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    hero = cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8))
    turns = [(0, -0.1 * step, 0) for step in range(80)] + [(0.1 * step, -8, 0) for step in range(80)]
    key(hero, "location", turns + [(8, -8 + 0.1 * step, 0) for step in range(80)])
    scene.frame_end = 240
    cuboid("Block", (1.5, -6.5, 0), (6.5, 30, 30))
    cuboid("Yard", (-2, -10, 0), (10, 30, 30))
    before = api.bake(api.Shot(target="Hero", mount="tripod", quality="draft"))
    press("Let the Camera Move", "hidden")
    assert scene.camera.camerai.mount == "free"
    assert api.audit(shown_shot(bpy.context)).not_in_view < before.not_in_view / 2


def test_a_lens_that_is_too_long_for_the_room_is_shortened(scene, hero):
    cuboid("Room", (-2.5, -5, 0), (2.5, 2, 3))
    before = api.bake(api.Shot(target="Hero", lens=60, quality="draft"))
    press("Try a Shorter Lens", "cropped")
    assert scene.camera.data.lens == 42
    assert api.audit(shown_shot(bpy.context)).fully_in_view > before.fully_in_view


def test_a_remedy_that_does_no_better_changes_nothing(scene, hero):
    cuboid("Room", (-0.7, -4, 0), (0.7, 1, 2))
    api.bake(api.Shot(target="Hero", lens=1, quality="draft"))
    before = keys_of(scene.camera)
    with pytest.raises(RuntimeError, match="a lens of 1 mm did no better"):
        bpy.ops.camerai.remedy(kind="cropped", first=1, last=9)
    assert keys_of(scene.camera) == before


def test_a_pin_that_cannot_be_met_is_removed(scene, hero):
    api.bake(api.Shot(target="Hero", pins=[{"frame": 20, "location": (0, 3, 0.01), "rotation": (1.5, 0, 3)}]))
    press("Remove the Pin", "missed_pin")
    assert (len(scene.camera.camerai.pins), listed()[0][1]) == (0, "Clean")


def test_a_camera_of_the_users_own_is_repaired_on_a_copy(scene, hero):
    own = scene.camera = camera("Mine", (0, 5, 1), (1.55, 0, 3.1416))
    walk_south(own)
    key(own, "location", [(0, 8 - 0.06 * frame, 1) for frame in range(48)])
    cuboid("Post", (-0.1, 6.4, 0), (0.1, 6.6, 3))
    before = keys_of(own)
    bpy.ops.camerai.audit()
    press("Repair Camera", "collision")
    assert (scene.camera.name, keys_of(own)) == ("Mine Repaired", before)


def test_a_subject_that_does_not_render_is_selected(scene, hero):
    key(hero, "hide_render", [False] * 30 + [True])
    scene.frame_set(1)
    bpy.ops.camerai.bake_chase()
    hero.select_set(False)
    press("Select the Subject", "not_rendered")
    assert (hero.select_get(), scene.frame_current) == (True, 31)


@pytest.fixture
def north(scene):
    talk(seconds=8)
    return aimed("North", (0, 4, 1.6), (0, 0, 1.2), 30)


def test_a_shot_that_crosses_the_line_is_swapped(north):
    cut_by_hand((1, north), (97, aimed("South", (0, -4, 1.6), (0, 0, 1.2), 30)))
    bpy.ops.camerai.audit_cut()
    show_row(1)
    press("Swap This Shot", "crossing")
    assert (len(marked()), crossings(marked())) == (2, [])


def test_flash_frames_lose_their_cut(north):
    cut_by_hand((1, north), (190, aimed("Near", (1, 2, 1.6), (-0.6, 0, 1.6))))
    bpy.ops.camerai.audit_cut()
    show_row(1)
    press("Remove This Cut", "flash_frames")
    assert marked() == [(1, 192, "North")]


def test_a_speaker_who_is_not_seen_is_asked_for(scene, north):
    api.direct(["Ana", "Ben"], notes=[api.Note(frames=(97, 192), actor="Ana", size="close_up")])
    show_row(len(listed()) - 1)
    press("Show the Speaker", "speaker_unseen")
    assert "speaker_unseen" not in [row.kind for row in scene.camerai.film.problems]


def test_a_note_that_is_not_met_is_dropped(scene, north):
    notes = [api.Note(frames=(20, 90), actor="Ana"), api.Note(frames=(1, 96), camera="North")]
    api.direct(["Ana", "Ben"], notes=[api.Note(frames=(20, 90), size="close_up"), notes[1]])
    show_row(0)
    press("Drop the Note", "unmet_note")
    assert ([row.kind for row in scene.camerai.film.notes], offered("unmet_note")) == (["shot"], None)
