import pytest
from camerai.camerai_addon.speech.speech import Speech, SpokenLine, better_of, is_thin

TALK = [(0, 0, 4), (1, 4, 8), (0, 8, 12), (1, 12, 16)]  # an actor, and seconds
MONOLOGUE = [(0, 0, 16)]


def speech(source, lines):
    return Speech(tuple(SpokenLine(actor, int(10 * start), int(10 * stop)) for actor, start, stop in lines), source)


@pytest.mark.parametrize(
    ("sounds", "markers", "source"),
    [
        ([(0, 1, 1.5)], TALK, "markers"),
        ([(0, 1, 1.5)], MONOLOGUE, "markers"),
        ([(0, 1, 1.5), (1, 3, 3.5)], TALK, "markers"),
        ([(0, 1, 3.5), (1, 5, 7.5)], TALK, "markers"),
        (MONOLOGUE, TALK, "markers"),
        (TALK, [(1, 0, 4), (0, 4, 8)], "sounds"),
        (TALK, MONOLOGUE, "sounds"),
    ],
)
def test_the_source_that_holds_the_dialogue_wins_and_the_other_is_named(sounds, markers, source):
    chosen = better_of(speech("sounds", sounds), speech("markers", markers), 10)
    assert chosen.source == source
    assert chosen.lines == speech(source, sounds if source == "sounds" else markers).lines
    (note,) = chosen.notes
    assert all(words in note for words in ("sounds", "markers", "passed over"))


def test_a_source_that_only_agrees_gets_no_note():
    assert better_of(speech("sounds", TALK), speech("mouths", TALK), 10) == speech("sounds", TALK)


@pytest.mark.parametrize("seconds", [1, 3])
def test_a_short_sound_of_each_actor_gives_way_to_their_lip_sync(seconds):
    sounds = speech("sounds", [(0, 1, 1 + seconds), (1, 6, 6 + seconds)])
    assert is_thin(sounds, 2, range(160), 10)
    assert better_of(sounds, speech("mouths", TALK), 10).source == "mouths"
