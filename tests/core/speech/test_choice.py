import pytest
from camerai.camerai_addon.speech.choice import better_of
from camerai.camerai_addon.speech.speech import Line, Speech

TALK = [(0, 0, 4), (1, 4, 8), (0, 8, 12), (1, 12, 16)]  # an actor, and seconds
MONOLOGUE = [(0, 0, 16)]


def speech(source, lines):
    return Speech(tuple(Line(actor, int(10 * start), int(10 * stop)) for actor, start, stop in lines), source)


@pytest.mark.parametrize(
    ("sounds", "markers", "source"),
    [
        ([(0, 1, 1.5)], TALK, "markers"),
        ([(0, 1, 1.5)], MONOLOGUE, "markers"),
        ([(0, 1, 1.5), (1, 3, 3.5)], TALK, "markers"),
        ([(0, 1, 3.5), (1, 5, 7.5)], TALK, "markers"),
        (MONOLOGUE, TALK, "markers"),
        (TALK, TALK, "sounds"),
        (TALK, MONOLOGUE, "sounds"),
        (MONOLOGUE, MONOLOGUE, "sounds"),
    ],
)
def test_the_source_that_holds_the_dialogue_wins_and_the_other_is_named(sounds, markers, source):
    chosen = better_of(speech("sounds", sounds), speech("markers", markers), 10)
    assert chosen.source == source
    assert chosen.lines == speech(source, sounds if source == "sounds" else markers).lines
    (note,) = chosen.notes
    assert all(words in note for words in ("sounds", "markers", "passed over"))
