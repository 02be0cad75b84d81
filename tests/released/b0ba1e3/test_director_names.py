"""What the director's keywords, flags and operators did in b0ba1e3."""

import shlex
from pathlib import Path

import bpy
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import attribute_differences, differences, read_json

NAMES = read_json(Path(__file__).parent / "names.json")

# What the keywords below ask for, and so do the flags. All of it differs from what the scene has saved.
ASKED = {
    "actors": [{"object": "Ben"}, {"object": "Ana"}],
    "voices": [{"name": "Mother", "object": "Ben"}, {"name": "Léo", "object": "Ana"}],
    "pace": 3.0,
    "style": "hand_held",
    "seed": 2,
    "use_range": True,
    "frame_start": 31,
    "frame_end": 120,
    "offers": [{"object": "Doorway"}],
    "collections": [{"collection": "Glass", "rule": "ignore"}, {"collection": "Plants", "rule": "see_through"}],
}


def notes_of(film):
    return {(note.kind, note.first, note.last, note.actor and note.actor.name, note.size) for note in film.notes}


def test_the_keywords_of_direct_become_the_scenes_settings(project, talk):
    speech = (project / "talk.vtt").rename(project / "other.vtt")
    notes = [
        api.Note(frames=(66, 90), actor="Ben", size="close_up"),
        api.Note(frames=(31, 61), camera="Ana Medium Close-Up"),
        api.Note(frames=(98, 98), cut=True),
    ]
    report = api.direct(
        cast=["Ben", "Ana"],
        speech=speech,
        voices={"Mother": "Ben", "Léo": "Ana"},
        pace=3,
        style="hand_held",
        seed=2,
        frames=(31, 120),
        notes=notes,
        offered=["Doorway"],
        ignore=["Glass"],
        see_through=["Plants"],
    )
    film = talk.camerai.film
    assert isinstance(report, api.Report)
    assert differences(ASKED, film) == []
    assert speech.samefile(bpy.path.abspath(film.speech))
    assert notes_of(film) == {
        ("ask", 66, 90, "Ben", "close_up"),
        ("shot", 31, 61, None, "any"),
        ("cut", 98, 98, None, "any"),
    }


def test_the_flags_of_direct_become_the_same_settings(project):
    flags = """
        --cast Ben --cast Ana --voice Mother=Ben --voice Léo=Ana --pace 3 --style hand_held --seed 2 --frames=31:120
        --clear-notes --show 66:90=Ben --size 100:120=wide --lock-shot 40 --lock-cut 98 --offer Doorway
        --ignore Glass --see-through Plants
    """
    assert main(shlex.split(f"direct talk.blend {flags} --output out.blend")) == 0
    bpy.ops.wm.open_mainfile(filepath=str(project / "out.blend"))
    film = bpy.context.scene.camerai.film
    assert differences(ASKED, film) == []
    assert notes_of(film) == {
        ("ask", 66, 90, "Ben", "any"),
        ("ask", 100, 120, None, "wide"),
        ("shot", 31, 61, None, "any"),
        ("cut", 98, 98, None, "any"),
    }


def test_add_note_adds_each_kind_for_the_shot_at_the_current_frame(talk):
    film = talk.camerai.film
    film.notes.clear()
    talk.frame_set(70)
    for kind in ("ask", "shot", "cut"):
        bpy.ops.camerai.add_note(kind=kind)
    wanted = [
        {"kind": "ask", "first": 62, "last": 97},
        {"kind": "shot", "first": 62, "last": 97, "camera": "Ben Close-Up"},
        {"kind": "cut", "first": 62},
    ]
    assert differences(wanted, film.notes) == []


def test_swap_shot_locks_another_camera_in_place_of_the_one_at_the_current_frame(talk):
    talk.camerai.film.frame_end = 133
    talk.frame_set(70)
    before = talk.camera.matrix_world.copy()
    bpy.ops.camerai.swap_shot(step="NEXT")
    talk.frame_set(70)
    assert talk.camera.matrix_world != before
    assert ("shot", 62, 97, None, "any") in notes_of(talk.camerai.film)


def test_cast_selected_makes_the_selected_characters_the_cast(talk):
    talk.objects["Ben"].select_set(True)
    bpy.ops.camerai.cast_selected()
    assert differences([{"object": "Ben"}], talk.camerai.film.actors) == []


def test_cut_to_shot_cuts_to_the_panels_camera_at_the_current_frame(talk):
    talk.camerai.camera = talk.objects["Ben Medium"]
    talk.frame_set(80)
    bpy.ops.camerai.cut_to_shot()
    frames = [marker.frame for marker in talk.timeline_markers if marker.camera == talk.objects["Ben Medium"]]
    assert sorted(frames) == [80, 134]


def test_each_attribute_of_a_report_and_of_its_rows_is_as_in_its_json(talk):
    talk.timeline_markers.new("Flash", frame=60).camera = talk.objects["Doorway"]
    cut = api.audit_cut(["Ana", "Ben"], speech="talk.vtt", voices={"Mother": "Ana", "Léo": "Ben"}, frames=(31, 97))
    takes = api.bake(api.Shot(target="Ana", camera="New", frames=(1, 6), quality="draft", takes=2))
    assert "flash_frames" in [problem.kind for problem in cut.problems]
    assert attribute_differences(NAMES, [cut, takes]) == []
