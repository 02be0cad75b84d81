"""Directing styles, as users write them."""

import pytest
from camerai.camerai_addon.shot.directing_style import STYLES, DirectingStyle
from camerai.camerai_addon.shot.profile import Profile
from camerai.camerai_addon.shot.sizes import SIZES
from camerai.camerai_addon.support.errors import CameraiError

LOW = 'version = 1\n[shots.low]\nprofile = "low_angle"\n[needs.speech.shots]\nlow = 1\n'
IN_A_ROOM = """version = 1
[shots.master]
indoors = [{ kind = "visibility", subject = "partner" }, { kind = "span", span = 1.4 }]
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "own.toml").write_text(text, encoding=encoding)
        return DirectingStyle.load(tmp_path / "own.toml")

    return loaded


@pytest.mark.parametrize("size", SIZES)
def test_a_sizes_preset_has_the_span_of_the_table(size):
    (span,) = [one.values["span"] for one in Profile.load(size).constraints if one.kind == "span"]
    assert span == (SIZES[size].span,) * 2


@pytest.mark.parametrize("name", STYLES)
def test_a_file_that_only_extends_a_style_is_that_style(load, name):
    assert load(f'version = 1\nextends = "{name}"') == DirectingStyle.load(name)


def test_a_master_of_ones_own_is_used_in_a_room_too_unless_it_has_constraints_for_that(load):
    assert load(IN_A_ROOM).shots["master"].indoors.constraints[1].values["span"] == (1.4, 1.4)
    assert load(IN_A_ROOM.replace("indoors", "constraint")).shots["master"].indoors is None


def test_a_file_adds_to_classic_and_keeps_the_rest(load):
    style = load(LOW)
    classic = DirectingStyle.load("classic")
    assert style.purposes["speech"].shots == {**classic.purposes["speech"].shots, "low": (1,)}
    assert style.purposes["reaction"].shots == style.purposes["speech"].shots
    assert (style.shots["low"].lens, style.shots["low"].angles) == (24, (18, 30, 45, 60))


def test_letter_case_hyphens_and_a_byte_order_mark_change_nothing(load):
    typed = 'Version = 1\r\n\r\n[Shots.Low]\r\nProfile = "Low-Angle"\r\n[NEEDS.Speech.Shots]\r\nLOW = 1.0\r\n'
    assert load(typed, "utf-8-sig") == load(LOW)


def test_paths_count_from_the_file_that_has_them(load, tmp_path):
    (tmp_path / "studio").mkdir()
    (tmp_path / "studio/hero.toml").write_text(Profile.load("low_angle").to_toml())
    (tmp_path / "studio/house.toml").write_text(LOW.replace("low_angle", "hero.toml"))
    assert load("version = 1\nextends = 'studio\\house.toml'") == load(LOW)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[shots.low]", "must start with version = 1"),
        ("version = 2", "newer than this CamerAI"),
        ('version = 1\nextends = "own.toml"', "it extends itself"),
        ('version = 1\nextends = "noir"', "extends must be one of"),
        ('version = 1\n[shots.low]\nprofile = "low_angle"', "shots.low is in no need's shots or shares"),
        (LOW.replace("low_angle", "lowangle"), "the nearest names are 'low_angle'"),
        ('version = 1\n[needs.speech]\nshots = ["medium"]', "shots must be a table"),
        ("version = 1\nshots = 3", "shots must be a table"),
        ("version = 1\n[shots.low]\nlens = 20", "shots.low: a shot needs a profile"),
        ("version = 1\n[needs.speach]", "the nearest names are 'speech'"),
        (LOW.replace("low = 1", "lwo = 1"), "needs.speech: unknown key 'lwo'"),
        (LOW.replace("low = 1", "low = 3"), "low must be a number from 0 to 1"),
        (LOW.replace("low_angle", "zoom_in"), "zooms"),
        (LOW.replace("low_angle", "group"), "has the role group"),
        (LOW.replace('"low_angle"', '"push_in"\nmounts = "tripod"'), "must be dolly or crane"),
        (LOW.replace('"low_angle"', '"close_up"\nof = "pair"'), "needs a visibility constraint on the role partner"),
        (IN_A_ROOM.replace("1.4", "[2, 1.4]"), "shots.master: indoors: these constraints must have a move if"),
        (LOW + "[needs.action.shares]\nlow = 0.6", "the shares add up to more than 1"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, text, words):
    with pytest.raises(CameraiError, match=r"own\.toml") as refusal:
        load(text)
    assert words in str(refusal.value)
