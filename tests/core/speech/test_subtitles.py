"""At ten frames a second, a line's frames are its times in tenths."""

import subprocess
import sys

import pytest
from camerai.camerai_addon.speech.names import CastNames
from camerai.camerai_addon.speech.subtitles import MOST_BYTES, read_subtitles
from camerai.camerai_addon.support.errors import CameraiError

ANA, BEN, CY = range(3)
FRAMES = range(1, 601)

WEBVTT = """WEBVTT - A kitchen
Kind: captions

STYLE
::cue(v[voice="Ana"]) { color: red }

opening
00:01.000 --> 00:02.000 align:start position:10%
<v.loud ana><i>Tea</i> <00:01.300>&amp; <00:01.600>cake?</v>

NOTE BEN: this was at
00:02.000 --> 00:03.000

00:00:03.000 --> 00:00:04.000
<v Ben>[laughs]

BEN: an identifier
00:04.000 --> 00:05.000

an identifier after an empty cue
00:05.000 --> 00:07.000
<v Ben>...

00:06.000 --> 00:08.000
&gt;&gt; No.

00:09.000 --> 00:11.000
<v Ben>One.</v> <v Ana (O.S.)>Two.</v>
"""

ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.00,0:00:04.00,Default,Ana,0,0,0,,{\\i1}Well,\\Nno.
Comment: 0,0:00:02.00,0:00:03.00,Default,Ana,0,0,0,,Cut this.
Dialogue: 0,0:00:01.00,0:00:02.00,Default,BEN,0,0,0,,Tea?
"""


def subrip(*texts):
    """One cue a second."""
    return "".join(f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{one}\n\n" for at, one in enumerate(texts))


@pytest.fixture
def read(tmp_path):
    def read(text, cast=("Ana", "Ben"), voices=None, frames=FRAMES, first_frame=1):
        path = tmp_path / "talk.txt"
        if text is not None:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_subtitles(path, CastNames(cast, voices or {}), frames, first_frame, 10)

    return read


@pytest.mark.parametrize("saved", [WEBVTT, "\ufeff" + WEBVTT.replace("\n", "\r\n"), WEBVTT.replace("\n", " \n")])
def test_webvtt_gives_its_voices_and_nothing_from_its_other_blocks(read, saved):
    lines = ((ANA, 10, 20), (BEN, 50, 70), (ANA, 60, 80), (BEN, 90, 100), (ANA, 100, 110))
    assert read(saved) == (lines, "talk.txt", ())


def test_ass_gives_the_names_in_its_name_field_in_the_order_of_time(read):
    assert read(ASS).lines == ((BEN, 10, 20), (ANA, 30, 40))


@pytest.mark.parametrize(
    "text",
    [
        "BEN: Hello",
        "ben:hello",
        "BEN (O.S.): Hello",
        "BEN:\nHello",
        "BEN\nHello",
        "<b>Ben (O.S.)</b>\nHello",
        "[Ben] Hello",
        "[Ben, whispering] Hello",
        "{\\an8}<font color='red'><b>Ben:</b></font> Hello",
        ">> BEN: Hello",
        "(sighs) BEN: Hello",
        "[door slams]\nBEN: Hello",
        "BEN: ♪ Happy birthday ♪",
        "- Hello",
        "– Hello",
        ">> Hello",
    ],
)
def test_a_name_or_a_sign_of_change_gives_the_turn_to_the_other_actor(read, text):
    assert read(subrip("ANA: Hi", text)) == (((ANA, 0, 10), (BEN, 10, 20)), "talk.txt", ())


@pytest.mark.parametrize(
    "text",
    ["Listen: no", "LISTEN: NO", "AT 10:30", "I told Ben: No", "Listen, Ben: No", "[Laughs] No", "-5 degrees", "..."],
)
def test_a_cue_with_no_name_is_another_line_of_the_last_speaker(read, text):
    assert read(subrip("ANA: Hi", text)) == (((ANA, 0, 10), (ANA, 10, 20)), "talk.txt", ())


@pytest.mark.parametrize(
    "text", ["[laughs]", "(sighs)", "♪", "♪ On the radio ♪", "- [door\nslams]", "ANA: (sighs).", "[Ben laughs]", ""]
)
def test_a_sound_is_no_speech_and_leaves_the_turn_where_it_was(read, text):
    assert read(subrip("ANA: Hi", text, "Well?")).lines == ((ANA, 0, 10), (ANA, 20, 30))


@pytest.mark.parametrize(
    "text", ["- ANA: Tea now?\n- BEN: Y.", "ANA: Tea now?\nBEN: Y.", "-Tea now?\n-BEN: Y.", "- ANA: Tea now? - Y."]
)
def test_two_speakers_share_a_cue_by_the_length_of_their_words(read, text):
    assert read(subrip("ANA: Hi", text)).lines[1:] == ((ANA, 10, 18), (BEN, 18, 20))


@pytest.mark.parametrize("text", ["Ben!\nCome here", "Ben\nis here", "BEN\nIS HERE", "Ben.\nCome here", "Ben"])
def test_a_name_that_is_spoken_on_a_line_of_its_own_is_no_heading(read, text):
    assert read(subrip("ANA: Hi", text)).lines == ((ANA, 0, 10), (ANA, 10, 20))


def test_two_actors_can_say_one_line_together(read):
    assert read(subrip("ANA & BEN: No!")).lines == ((ANA, 0, 10), (BEN, 0, 10))


def test_a_dash_among_three_actors_is_left_out_with_a_note(read):
    speech = read(subrip("ANA: Hi", "- Hello", "CY: Hm"), cast=("Ana", "Ben", "Cy"))
    assert speech.lines == ((ANA, 0, 10), (CY, 20, 30))
    assert "does not say who speaks 1 of its lines" in speech.notes[0]


def test_a_lone_actor_has_every_line_of_a_file_with_no_names(read):
    assert read(subrip("Hi", "- Hello"), cast=["Ana"]).lines == ((ANA, 0, 10), (ANA, 10, 20))


@pytest.mark.parametrize("form", ["{}: Hello", "[{}] Hello", "<v {}>Hello", "{}\nHello"])
def test_a_stranger_is_reported_with_the_actors_and_can_be_mapped_to_one(read, form):
    text = subrip(form.format("Ana"), form.format("Dr. Lee"), "And more")
    speech = read(text)
    assert speech.lines == ((ANA, 0, 10),)
    (note,) = speech.notes
    assert all(words in note for words in ("'Dr. Lee'", "'Ana', 'Ben'", "under Voices, or with --voice NAME=ACTOR"))
    assert read(text, voices={"DR. LEE": "ben"}) == (((ANA, 0, 10), (BEN, 10, 20), (BEN, 20, 30)), "talk.txt", ())


def test_time_starts_at_the_scenes_first_frame_and_lines_are_clipped_to_the_range(read):
    text = subrip("ANA: a", "BEN: b", "ANA: c", "BEN: d")
    assert read(text, frames=range(115, 128), first_frame=100).lines == ((BEN, 0, 5), (ANA, 5, 13))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (None, {}, "talk.txt: .*(No such file|not found|cannot find)"),  # Each system has its own words.
        (" \n", {}, "empty"),
        ("WEBVTT\n", {}, "no cue with speech"),
        (subrip("[music]"), {}, "no cue with speech"),
        ("ANA: Hello", {}, "no subtitles"),
        (b"\x81\x20\x8d\x20\xff", {}, "not text in UTF-8, UTF-16"),
        pytest.param(b"x" * (MOST_BYTES + 1), {}, "at most 5,000,000 bytes", id="big"),
        (subrip("ANA: Hi") + "2\n00:00:02,000 --> 00:0", {}, "line 6"),
        ("1\n00:00:02,000 --> 00:00:01,000\nANA: Hi", {}, "ends before it starts"),
        (ASS.replace("0:00:04.00", "soon"), {}, "broken"),
        (subrip("Hi"), {}, "does not say who speaks"),
        (subrip("CY: Hi", "Cy: Hi", "DI: Hi"), {}, "names 'CY', 'DI' match none of the actors 'Ana', 'Ben'"),
        (subrip("ANA: Hi"), {"frames": range(11, 51)}, "frames 1 to 10, and none of it in 11 to 50"),
        (subrip("ANA: Hi"), {"voices": {"Ana": "Cy"}}, "mapped to 'Cy'"),
    ],
)
def test_bad_input_gets_one_line(read, text, options, words):
    with pytest.raises(CameraiError, match=words) as caught:
        read(text, **options)
    assert "\n" not in str(caught.value)


def test_no_library_is_imported_until_a_file_is_read():
    script = "import sys, camerai.camerai_addon.speech.subtitles\n"
    script += "sys.exit('pysubs2' in sys.modules or 'charset_normalizer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
