import pytest
from camerai.camerai_addon.shot.presets import FILM, FOLDER, GAME
from camerai.camerai_addon.shot.profile import Profile
from camerai.camerai_addon.support.errors import CameraiError
from hypothesis import example, given
from hypothesis import strategies as st

CLEAN = """version = 1
name = "Café"

[[constraint]]
kind = "size"
subject = "target"
part = "waist_up"
size = 0.3
"""


def loaded(folder, content):
    path = folder / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Profile.load(path)


def test_the_menu_lists_every_preset_and_each_survives_saving():
    assert {path.stem for path in FOLDER.glob("*.toml")} == {*FILM, *GAME}
    assert {path.stem for path in FOLDER.glob("thumbnails/*.jpg")} == {"chase", "own", *FILM, *GAME}
    for profile in map(Profile.load, (*FILM, *GAME)):
        assert Profile.from_toml(profile.to_toml()) == profile


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"])).filter(str.strip))
@example("Wide\N{NO-BREAK SPACE}\N{WOMAN}\N{ZERO WIDTH JOINER}\N{ROCKET}")
@example("Wide\x7f")
def test_any_name_stays_text(name):
    profile = Profile(name, Profile.load("wide").constraints, description=name)
    assert Profile.from_toml(profile.to_toml()) == profile


def test_a_name_that_was_saved_with_a_bare_delete_character_is_read(tmp_path):
    assert loaded(tmp_path, CLEAN.replace("Café", "Café\x7f")).name == "Café\x7f"


def test_a_profile_without_a_name_takes_its_file_s(tmp_path):
    assert loaded(tmp_path, CLEAN.replace("Café", "")).name == "mine"


def test_a_preset_is_found_however_its_name_is_typed():
    assert Profile.load("Over the Shoulder") == Profile.load("over-the-shoulder")
    assert Profile.load("c2") == Profile.load("C2")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.upper().replace("CAFÉ", "Café"),
        CLEAN.replace("waist_up", "Waist Up"),
    ],
)
def test_windows_files_and_other_letter_case_read_like_clean_ones(tmp_path, content):
    assert loaded(tmp_path, content) == Profile.from_toml(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "wieght = 2", "constraint 1: unknown key 'wieght'.*'weight'; the keys here are kind, subject"),
        (CLEAN.replace("0.3", "30"), "constraint 1: size must be a number from 0.005 to 4 .a share of the frame"),
        (CLEAN.replace("0.3", "nan"), "size must be a number"),
        (CLEAN.replace("0.3", "[0.1, 0.2, 0.3]"), "a start and an end"),
        (CLEAN.replace("0.3", "0,3"), "not valid TOML.*line 8"),
        (CLEAN.replace("size = 0.3", ""), "a size constraint needs size"),
        (CLEAN.replace('"size"', '"zoom"'), "kind must be one of visibility, size, vantage, position, line"),
        (CLEAN + "weight = -1", "weight must be a number from 0 to 1000, not -1"),
        pytest.param(CLEAN + "weight = " + "9" * 400, "weight must be a number from 0 to 1000", id="400 digits"),
        pytest.param(CLEAN + "weight = " + "9" * 5000, "not valid TOML", id="5000 digits"),
        (CLEAN + "weight = 0", "a weight above 0"),
        (CLEAN + "Size = 0.4", "given twice"),
        ("version = 1", "at least one constraint"),
        (CLEAN.replace("version = 1", ""), "must start with version = 2"),
        (CLEAN.replace("version = 1", 'version = "1"'), "without quotes"),
        (CLEAN.replace("Café", r"Two\nlines"), "name must be one line"),
        (CLEAN.replace('"Café"', "false"), "name must be one line"),
        ("version = 3\nnovelty = 1", "version 3 is newer"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        pytest.param(CLEAN + "#" * 1_000_000, "at most 1,000,000 bytes", id="huge"),
    ],
)
def test_a_bad_profile_names_the_file_the_entry_and_what_is_allowed(tmp_path, content, cause):
    with pytest.raises(CameraiError, match=f"mine.toml: .*{cause}"):
        loaded(tmp_path, content)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('kind = "vantage"\nhorizontal = 20\nreference = "line"', "needs other"),
        ('kind = "vantage"\nhorizontal = 20\nother = "partner"', 'needs reference = "line"'),
        ('kind = "height"\nlevel = "knee"', "level must be one of eye, hip, ground"),
        ('kind = "span"', "a span constraint needs span"),
    ],
)
def test_a_constraint_on_a_face_that_lacks_something_names_it(lines, cause):
    with pytest.raises(CameraiError, match=cause):
        Profile.from_toml(f"version = 2\n[[constraint]]\n{lines}")


def test_a_profile_that_names_no_mount_is_free():
    assert Profile.from_toml(CLEAN).mount == "free"
