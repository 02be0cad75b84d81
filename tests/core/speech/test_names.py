import pytest
from camerai.camerai_addon.speech.markers import speech_from_markers
from camerai.camerai_addon.speech.names import CastNames

NAMES = CastNames(["RIG-Ana.001", "BenRig", "Old Guard", "Young_Guard", "Zoë"], {"Narrator": "ben"})


@pytest.mark.parametrize(
    ("name", "actors"),
    [("ANA", [0]), ("ben", [1]), ("young guard", [3]), ("ZOE\u0308", [4]), ("NARRATOR", [1]), ("Ana and Old", [0, 2])],
)
def test_a_name_matches_in_any_spelling_or_as_a_word_of_one_actors(name, actors):
    assert NAMES.called(name) == actors


@pytest.mark.parametrize("name", ["Guard", "An", "Anabel", "001", "rig", ""])
def test_a_shared_word_or_a_piece_of_one_matches_nobody(name):
    assert NAMES.called(name) == []


@pytest.mark.parametrize(
    ("title", "actor"),
    [("sc04_ana02.wav", 0), ("narrator take 2", 1), ("old_guard.001", 2), ("banana.001", None), ("ana_ben", None)],
)
def test_a_title_belongs_to_the_one_actor_that_it_names(title, actor):
    assert NAMES.mentioned_in(title) == actor


def test_a_marker_lasts_until_the_next_about_speech():
    titles = {0: "Ana", 20: "F_20", 25: "TODO: Ben's hand", 30: "ben: hi", 40: "Silence", 50: "Ana", 60: "Cy: Hm"}
    markers = [*titles.items(), (55, "SFX: door"), (70, "Ana"), (70, "Ben"), (200, "Ben")]
    speech = speech_from_markers(markers, CastNames(["Ana", "Ben"], {}), range(10, 100))
    assert speech.lines == ((0, 0, 20), (1, 20, 30), (0, 40, 50), (0, 60, 90), (1, 60, 90))
    assert "'Cy'" in speech.notes[0]


def test_a_marker_may_have_a_full_name_and_one_that_may_be_a_remark_gets_a_note():
    speech = speech_from_markers(
        [(0, "Ben Smith: yeah"), (5, "Fix Ana: hand")], CastNames(["Ana", "Ben"], {}), range(9)
    )
    assert speech.lines == ((1, 0, 9),)
    assert "'Fix Ana'" in speech.notes[0]


def test_a_full_name_alone_is_a_marker_and_a_remark_about_an_actor_is_none():
    speech = speech_from_markers(
        [(0, "Ana"), (2, "Ben enters"), (5, "Ben Smith")], CastNames(["Ana", "Ben"], {}), range(9)
    )
    assert speech == (((0, 0, 5), (1, 5, 9)), "markers", ())
