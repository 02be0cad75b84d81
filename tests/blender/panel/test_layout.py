import bpy
import pytest
from camerai import api
from camerai.camerai_addon.shot.presets import FILM, GAME
from camerai.panels import thumbnails
from films import talk
from layouts import all_panels, drawn, listed, words
from scenes import cuboid


def controls(panel="camera"):
    return [item.text or item.name for item in drawn(panel) if item.kind != "label"]


def test_a_new_file_shows_the_subject_the_kind_of_shot_and_two_buttons(hero):
    assert controls() == ["target", "kind_0", "Bake Chase Camera", "Direct Scene"]
    assert "Follows Hero" in words("camera")


def test_there_are_five_sub_panels_and_all_start_closed():
    _, *others = [getattr(bpy.types, f"CAMERAI_PT_{name}") for name in all_panels()]
    assert [(one.bl_parent_id, one.bl_options) for one in others] == [("CAMERAI_PT_camera", {"DEFAULT_CLOSED"})] * 5


def test_once_there_is_a_shot_its_row_comes_first(hero):
    bpy.ops.camerai.bake_chase()
    assert drawn("camera")[0].kind == "list"
    assert listed() == [["1–48  Hero", "Clean", "Full Shot, Free"]]


def test_no_verdict_or_note_changes_the_rows_of_the_panel(scene, hero):
    bpy.ops.camerai.bake_chase()
    clean = [item.kind for item in drawn("camera")]
    hero.location.x = 1
    hero.scale.z = 2
    bpy.context.view_layer.update()
    assert "Out of date" in words("camera")
    assert [item.kind for item in drawn("camera")] == clean
    api.bake(
        api.Shot(
            target="Hero", mount="locked", lens=300, pins=[{"frame": 999, "location": (0, 0, 9), "rotation": (0, 0, 0)}]
        )
    )
    assert scene.camera.camerai.notes
    assert [item.kind for item in drawn("camera")][: len(clean)] == clean  # a remedy's two buttons share the last row


def test_every_panel_draws_for_every_preset_in_an_animators_words(scene, hero):
    bpy.ops.camerai.bake_chase()
    for preset in ("", *FILM, *GAME):
        bpy.ops.camerai.choose_profile(profile=preset)
        items = [item for panel in all_panels() for item in drawn(panel)]
        rows = [text for item in items if item.kind == "list" for row in item.settings for text in row]
        said = " ".join([*rows, *(item.text for item in items)]).lower()
        assert [word for word in ("profile", "vantage", "constraint") if word in said] == []


def test_every_panel_draws_with_a_row_in_each_of_its_lists(scene):
    talk(seconds=8)
    bpy.ops.camerai.direct()
    for row in ("zone", "collection", "volume"):
        bpy.ops.camerai.edit_list(row=row, change="ADD")
    for row in ("voice", "offer", "collection"):
        bpy.ops.camerai.edit_list(row=row, change="ADD", of_film=True)
    for kind in ("shot", "cut", "ask"):
        bpy.ops.camerai.add_note(kind=kind)
    bpy.ops.camerai.pin(source="CAMERA")
    lists = [item for panel in all_panels() for item in drawn(panel) if item.kind == "list"]
    assert len(lists) == 11
    assert all(item.settings for item in lists)
    assert "Nothing asked yet" in listed("CAMERAI_UL_notes", "director")[-1][0]


def test_the_pictures_have_the_chase_and_the_film_set_first(scene):
    labels = [label for _, label, *_ in thumbnails.items()]
    assert labels[:6] == ["Chase", "Wide", "Full Shot", "Medium", "Medium Close-Up", "Close-Up"]
    assert labels.index("Third Person") == 1 + len(FILM)
    assert len(labels) == 1 + len(FILM) + len(GAME)


@pytest.mark.parametrize("number", [5, 0])
def test_a_click_on_a_picture_chooses_that_kind_of_shot(scene, hero, number):
    bpy.ops.camerai.choose_profile(profile="wide")
    session = bpy.context.window_manager.camerai
    session.preset = f"kind_{number}"
    settings = scene.camerai.new_shot
    assert (settings.use_profile, settings.profile.name) == ((True, "Close-Up") if number else (False, "Wide"))
    assert session.preset == f"kind_{number}"


def test_a_preset_of_the_users_own_is_among_the_pictures(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))
    (tmp_path / "presets/camerai").mkdir(parents=True)
    text = api.Profile.load("wide").to_toml().replace('"Wide"', '"My Wide"')
    (tmp_path / "presets/camerai/My_Wide.toml").write_text(text, encoding="utf-8")
    last = thumbnails.items()[-1]
    session = bpy.context.window_manager.camerai
    session.preset = last[0]
    assert (last[1], scene.camerai.new_shot.profile.name, session.preset) == ("My Wide", "My Wide", last[0])


def test_takes_show_how_they_differ_and_how_each_did(scene, hero):
    cuboid("Wall", (2, -9, 0), (3, 9, 3))
    scene.camerai.takes = 3
    bpy.ops.camerai.bake_takes()
    rows = listed("CAMERAI_UL_takes", "adjust")
    assert len({look[3:] for look, _ in rows}) == 3
    assert all("% in view" in figures and "m/s²" in figures for _, figures in rows)
