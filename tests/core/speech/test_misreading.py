"""Labels, cues and files of the kinds that are easily misread. Each cue lasts for one second, which is ten frames."""
# ruff: noqa: RUF001

import pytest
from camerai.camerai_addon.speech.names import CastNames
from camerai.camerai_addon.speech.subtitles import read_subtitles
from camerai.camerai_addon.support.errors import CameraiError

ASS = "[Script Info]\n[V4+ Styles]\n[Events]\n"


def subrip(*texts, clock="00:00:{:02},000"):
    cues = [f"{at + 1}\n{clock.format(at)} --> {clock.format(at + 1)}\n{one}\n\n" for at, one in enumerate(texts)]
    return "".join(cues)


def ass(*events):
    """Each event is a style, a name and a text."""
    rows = [
        f"Dialogue: 0,0:00:0{at}.00,0:00:0{at + 1}.00,{','.join(one[:2])},0,0,0,,{one[2]}"
        for at, one in enumerate(events)
    ]
    return ASS + "\n".join(rows)


@pytest.fixture
def read(tmp_path):
    def read(text, cast=("Ana", "Ben"), encoding="utf-8"):
        """Who speaks in each second, as "AB-" for the first actor, the second and nobody, and then the notes."""
        path = tmp_path / "talk.srt"
        path.write_bytes(text.encode(encoding))
        speech = read_subtitles(path, CastNames(cast, {}), range(1, 101), 1, 10)
        seconds = ["-"] * 10
        for line in speech.lines:
            seconds[line.start // 10] = seconds[line.start // 10].strip("-") + "AB"[line.actor]
        return "".join(seconds).rstrip("-"), " ".join(speech.notes)

    return read


@pytest.mark.parametrize("words", ["...by the well", "¿Qué?", '"No"', "42", "yeah", "もしもし", "— Да", "OK."])
@pytest.mark.parametrize("others", ["ANA: Hi", "Ana\nHi"])
def test_a_name_on_its_own_line_is_a_label_whatever_the_words_start_with(read, others, words):
    assert read(subrip(others, f"BEN\n{words}")) == ("AB", "")
    assert read(subrip(others, f"Ben\n{words}"))[0] == "AB"


@pytest.mark.parametrize(
    "text",
    [
        "太郎（電話）：やあ",
        "（太郎）やあ",
        "【太郎】やあ",
        "［太郎］やあ",
        "太郎「やあ」",
        "太郎﹕やあ",
        "太郎の声：やあ",
        *(
            "太郎＜電話＞：やあ",
            "太郎「電話」：やあ",
            "太郎『電話』：やあ",
            "太郎（電話）やあ",
            "太郎＞やあ",
            "太郎≫やあ",
        ),
        *("《太郎》やあ", "〈太郎〉やあ", "（太郎(たろう)）やあ", "≪（太郎）やあ", "📱（太郎）やあ"),
    ],
)
def test_full_width_brackets_and_colons_set_off_a_label(read, text):
    assert read(subrip("花子：もしもし", text), cast=("花子", "太郎")) == ("AB", "")


@pytest.mark.parametrize(("actor", "stranger"), [("राम", "रीमा"), ("นิด", "นัด")])
def test_names_that_differ_only_in_their_vowel_marks_differ(read, actor, stranger):
    who, notes = read(subrip(f"{actor}: 1", f"{stranger}: 2"), cast=(actor, "Ben"))
    assert who == "A"
    assert stranger in notes


@pytest.mark.parametrize(
    "text",
    [
        *("Ben Smith: yeah, hi", "Dr. Ben: hi", "Ben de la Cruz: hi", "BEN SMITH\nyeah", "[Ben Smith] hi"),
        *("Ben on the phone: hi", "Ben to Ana: hi", "BEN V.O.: hi", "<Ben> hi", "**Ben:** hi", "BEN - hi"),
        *("Ben (00:12): hi", "\x1b[31mBen: hi\x1b[0m", "[sighs] [Ben] ok"),
        *("BEN V.O.\nyeah", "Ben S.\nHello", "Ben Smith Jr.\n…by the well", "BEN.\nyeah", "BEN —\nyeah"),
        *("Ben Said: yeah", "Ben I. Smith: yeah", 'Ben "Benny" Smith: yeah', "Ben Smith, PhD: yeah"),
    ],
)
def test_a_label_that_holds_one_actors_name_is_theirs(read, text):
    assert read(subrip("ANA: Hi", text, "And more")) == ("ABB", "")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((f"{name}: and me", name) for name in ("Speaker 3", "carl", "Old man", "Ben's mother", "Bentley", "Guard 2")),
        *((f"{name}\n...and me", name) for name in ("CARL", "Carl", "Speaker 3")),
        ("CARL JR.\nHello", "CARL JR"),
        *((f"[{name}] and me", name) for name in ("Carl", "Crystal", "waiter")),
        *((f"[{name} on TV] and me", name) for name in ("Carl", "man")),
        ("[Carl in Spanish] Go", "Carl"),
        ("[Dr. Carl on phone]: Go", "Dr. Carl"),
    ],
)
def test_a_label_that_matches_nobody_is_left_out_with_a_note(read, text, name):
    who, notes = read(subrip("[Ana] Hi", text, "Ben: Hm", "Ana\nWell?"), cast=("Ana", "Ben", "Guard 1"))
    assert who == "A-BA"
    assert name in notes


@pytest.mark.parametrize(("actor", "label"), [("A.J.", "A.J.\n"), ("Wei", "He Wei: "), ("Ben", "Smith, Ben: ")])
def test_a_full_name_may_have_stops_commas_and_english_words(read, actor, label):
    assert read(subrip("Ana: Hi", f"{label}Hello", f"{label}Tea?"), cast=("Ana", actor)) == ("ABB", "")


@pytest.mark.parametrize(
    "text", ["Ana: Tea? Ben Smith: no", 'ANA: "Tea?" BEN: no', "ANA: I was-- BEN: ok", "[Ana] Hi. [Ben] ok"]
)
def test_a_second_label_may_follow_within_a_line(read, text):
    assert read(subrip(text)) == ("AB", "")


def test_a_second_label_may_be_a_strangers_or_have_no_space_before_it(read):
    assert read(subrip("花子：お茶？太郎：いいえ"), cast=("花子", "太郎")) == ("AB", "")
    who, notes = read(subrip("Ana: Tea? Speaker 3: no", "And more"))
    assert who == "A"
    assert "'Speaker 3'" in notes


@pytest.mark.parametrize(
    "text",
    [
        "Ben - come here",
        "Ben -- wait",
        "Ben\nis my brother",
        "[Door Opens] Hi",
        "(Risas) Sí",
        "Maybe\nI go",
        "Goodbye, Ben\nSee you",
    ],
)
def test_what_is_unlike_the_files_labels_stays_with_its_speaker_with_a_note(read, text):
    who, notes = read(subrip("BEN: Hm", "ANA: Hi", text, "And more"))
    assert who == "BAAA"
    assert "read as spoken words" in notes


def test_a_strangers_line_never_goes_to_the_last_speaker_whatever_its_case(read):
    who, notes = read(subrip("ANA: Hi", "Carl: and me", "BEN.\u2014 Hola"))
    assert who == "A-B"
    assert "'Carl'" in notes


@pytest.mark.parametrize("sound", ["[Inaudible] ", "[door opens] ", "[in Spanish] ", "[♪ soft music]\n", "♪♪\n"])
def test_a_sound_before_the_words_is_no_label(read, sound):
    assert read(subrip("[Ana] Hi", f"{sound}And more")) == ("AA", "")


@pytest.mark.parametrize(
    "text",
    [
        *("Ben,\ncome here", "Ben, darling\nI missed you", "I told Ben: no", "Tell Ben: no", "Le dije a Ben: no"),
        *("I told\nBen: no", "I need some\nrest: now", "The problem is: time", "Hello\nHow are you", "(To Ben) Come"),
        *("See https://example.org", "Ben and I\nwent home", "It's 5:3", "Ben.\nCome here"),
    ],
)
def test_a_sentence_that_has_a_name_or_a_colon_stays_with_its_speaker(read, text):
    assert read(subrip("ANA: Hi", text, text)) == ("AAA", "")


@pytest.mark.parametrize(
    ("text", "who", "name"),
    [("Bad news: no", "AA", "Bad news"), ("Ben - come", "AA", "Ben"), ("Call Ben: he knows", "AB", "Call Ben")],
)
def test_what_may_be_a_label_or_a_sentence_gets_a_note(read, text, who, name):
    found, notes = read(subrip("ANA: Hi", text))
    assert found == who
    assert repr(name) in notes


def test_a_label_may_follow_a_sentence_a_voice_tag_or_a_sound(read):
    assert read(subrip("[Ana] (sighs)\n[Ben] No.")) == ("B", "")
    assert read(subrip("ANA: Tea? BEN: No.", "<v Ana>Tea?</v>\nBEN: No.")) == ("ABAB", "")


@pytest.mark.parametrize(
    "texts",
    [
        ["ANA: Tea?", "ANA: Tea?\nBEN: No,", "BEN: No,\nthanks.", "thanks.\nANA: Why?"],
        ["ANA: Tea?", "ANA: Tea?\n>> No,", "ANA: Tea?\n>> No,\nthanks.", ">> No,\nthanks.\n>> Why?"],
        [
            "<v Ana>Tea?",
            "<v Ana>Tea?\n<v Ben>No,",
            "<v Ana>Tea?\n<v Ben>No, thanks.",
            "<v Ben>No, thanks.\n<v Ana>Why?",
        ],
        ["ANA\nTea?", "ANA\nTea?\nBEN\nNo,", "BEN\nNo,\nthanks.", "thanks.\nANA\nWhy?"],
    ],
)
def test_rolling_captions_say_only_what_they_add(read, texts):
    assert read(subrip(*texts)) == ("ABBA", "")


@pytest.mark.parametrize("words", ["42", "From 00:00:07,000 to 00:00:08,000", "10:30 --> 11:00"])
@pytest.mark.parametrize(("header", "clock"), [("", "00:00:{:02},000"), ("WEBVTT\n\n", "00:{:02}.000")])
def test_numbers_and_times_may_be_spoken(read, header, clock, words):
    assert read(header + subrip("ANA: Hi", words, "BEN: Hm", words, clock=clock)) == ("AABB", "")


@pytest.mark.parametrize(
    "sign",
    [
        ("Sign", "", "EXIT"),
        ("Default", "sign", "EXIT"),
        ("Signs", "Ben", "BEN: 4th floor"),
        ("Top", "", "EXIT"),
        ("Default", "", r"{\pos(90,40)}EXIT"),
        ("Default", "", r"{\move(0,0,9,9)}EXIT"),
    ],
)
def test_an_ass_sign_is_no_speech_and_leaves_the_turn_where_it_was(read, sign):
    assert read(ass(("Default", "Ana", "Hi"), sign, ("Default", "", r"{\an8}Well?")))[0] == "A-A"


def test_an_ass_style_for_subtitles_is_no_title(read):
    assert read(ass(("SubTitle", "Ana", "Hi"), ("Sub Title", "Ben", "Hm"))) == ("AB", "")


def test_an_ass_style_may_be_the_name(read):
    assert read(ass(("Ana", "", r"{\pos(9,9)}Hi"), ("Ben", "", "Hm"))) == ("AB", "")


@pytest.mark.parametrize(
    ("encoding", "cast"),
    [
        ("utf-16", ("Zoë", "太郎")),
        ("utf-16-le", ("Ana", "Ben")),
        ("utf-16-be", ("Zoë", "太郎")),
        ("cp1252", ("Zoë", "José")),
        ("cp1252", ("Léa_rig", "Ben")),
        ("shift_jis", ("愛", "健")),
        ("shift_jis", ("花子", "太郎")),
        ("utf-8", ("Zoë", "André")),
    ],
)
def test_a_file_may_be_in_any_usual_encoding(read, encoding, cast):
    text = subrip(*[f"{cast[0].removesuffix('_rig')}: Hi", f"{cast[1]}: ok"] * 2).replace("\n", "\r\n")
    assert read(text, cast, encoding) == ("ABAB", "")


@pytest.mark.parametrize(
    "clock",
    ["00:00:{:02}", "0:0:{},0", "0:{:02}", "00:00:{:02}.00", "00:00:{:02}:000", "01:00:{:02},000", "10:00:{:02},000"],
)
@pytest.mark.parametrize("header", ["", "WEBVTT\n\n"])
def test_times_may_be_short_and_start_at_a_whole_hour(read, header, clock):
    assert read(header + subrip("ANA: Hi", "BEN: Hm", clock=clock)) == ("AB", "")


def test_a_programme_may_have_a_title_and_an_announcement_before_its_hour(read):
    before = "00:00:00,000 --> 00:00:00,100\nEpisode 1\n\n09:59:50,000 --> 09:59:52,000\nBEN: Next\n\n"
    assert read(before + subrip("ANA: Hi", clock="10:00:{:02},000")) == ("A", "")


def test_speech_that_is_merely_late_is_refused_with_the_setting_that_moves_it(read):
    with pytest.raises(CameraiError, match=r"Offset \(--speech-offset\)"):
        read(subrip("ANA: Hi", clock="00:20:{:02},000"))


@pytest.mark.parametrize("form", ["{}\nYes?", "{} - yes?", "{}> yes?"])
def test_a_direction_may_follow_a_name_in_any_form_of_label(read, form):
    assert read(subrip(form.format("Ana"), form.format("Ben, whispering"))) == ("AB", "")


def test_a_name_that_starts_a_sentence_is_no_heading_even_in_a_file_of_headings(read):
    who, notes = read(subrip("Ana\nHi", "Ben\nwas not there"))
    assert who == "AA"
    assert "'Ben', read as spoken words" in notes
