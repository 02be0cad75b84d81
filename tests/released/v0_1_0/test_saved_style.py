"""A style and a segments table that 0.1.0 wrote."""

import tomllib
from pathlib import Path

import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import MEASURED, differences, read_json, read_rows, without

EXPECTED = Path(__file__).parent / "expected"
RECORDING = ["--camera", "By Hand", "--role", "enemy=Goblins", "--events", "events.csv", "--cut=time", "--segment=1"]


def with_numbers(row):
    numbers = {}
    for column, cell in without(row, "take", "zone", "attention").items():
        numbers[column] = float(cell)
    return row | numbers


@pytest.mark.parametrize(
    ("events", "picks"),
    [
        (None, ["fight 1", "fight 2", "fight 1", "fight 1"]),
        ("events.csv", ["fight 1", "fight 2", "fight 1", "fight 2"]),
    ],
)
def test_the_style_picks_its_second_profile_after_each_fight_with_a_hit(scene, events, picks):
    """A marker has a hit in the first fight, and the events file one in the third."""
    roles = {"enemy": "Goblins"}
    report = api.bake(api.Shot(target="Hero", camera="New", style="style", events=events, roles=roles, refine=False))
    assert [span.profile for span in report.profiles] == picks


def test_the_table_takes_another_take_in_the_same_terms_and_keeps_its_rows(project):
    before = read_rows(project / "segments.csv")
    assert main(["style", "record", "shots.blend", *RECORDING, "--take", "Again", "--output", "segments.csv"]) == 0
    after = read_rows(project / "segments.csv")
    assert differences(before, after[: len(before)]) == []

    released = [with_numbers(row) | {"take": "Again"} for row in before if row["take"] == "shots By Hand"]
    added = [with_numbers(row) for row in after[len(before) :]]
    assert differences(released, added, MEASURED) == []


def test_the_table_teaches_the_same_profiles_over_a_style_that_is_known_to_be_unedited(project):
    for library in ("sklearn", "torch", "onnx"):
        pytest.importorskip(library)
    assert main(["style", "learn", "segments.csv", "--output", "style"]) == 0

    learned = {}
    for path in (project / "style").glob("*.toml"):
        learned[path.name] = tomllib.loads(path.read_text(encoding="utf-8"))
    released = read_json(EXPECTED / "learned.json")
    assert learned.keys() == released.keys()
    assert differences(released, learned, MEASURED) == []
