import csv
import json

import numpy as np
import onnxruntime
import pytest
from camerai.camerai_addon.cli import main
from camerai.camerai_addon.shot.profile import Profile
from camerai.camerai_addon.style.adapting import LearnedStyle
from camerai.camerai_addon.style.clusters import cluster
from paper import ROLES, TABLE_1, TABLE_3, row_of

CATEGORIES = {"C": "collection", "J": "jump", "F": "fight"}
LOOKS = ["look_target", *(f"look_{role}" for role in ROLES), "look_distant"]


def near(name, rng):
    """A row of looks and a speed round one of Table 1's clusters. A role that its zones lack is never looked at."""
    *shares, speed = TABLE_1[name]
    shares = (np.array(shares) / 100 + rng.normal(0, 0.03, len(shares))).clip(0, 1) * np.sign(shares)
    return [*shares, speed + rng.normal(0, 0.3)]


def study(rng, letters, planted):
    """95 rows a cluster, from 19 takes. In `planted` categories, jumps foretell the next cluster 9 times in 10."""
    for letter in letters:
        names = [name for name in TABLE_1 if name[0] == letter]
        for take in range(19):
            order = rng.permutation(np.arange(len(names)).repeat(5))
            for segment, (now, following) in enumerate(zip(order, np.roll(order, -1), strict=True)):
                foretold = following if letter in planted and rng.random() < 0.9 else rng.integers(len(names))
                events = [4 * foretold + rng.integers(3), rng.poisson(3), rng.poisson(2)]
                yield [f"t{take}", 100 * ord(letter) + segment, CATEGORIES[letter], *near(names[now], rng), *events]


def learned(folder, rows):
    with (folder / "segments.csv").open("w", newline="") as file:
        header = ["take", "segment", "zone", *LOOKS, "speed", "event_jump", "event_hit", "count_enemy"]
        csv.writer(file).writerows([header, *rows])
    assert main(["style", "learn", str(folder / "segments.csv"), "--output", str(folder)]) == 0
    return json.loads((folder / "summary.json").read_text())["zones"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("style")


@pytest.fixture(scope="module")
def zones(folder):
    return learned(folder, study(np.random.default_rng(0), "CJF", planted="J"))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("letter", "count"), [("C", 2), ("J", 3), ("F", 3)])
def test_the_vote_finds_the_papers_clusters(letter, count, seed):
    rng = np.random.default_rng(seed)
    assert (
        cluster(np.array([near(name, rng) for name in TABLE_1 if name[0] == letter for _ in range(95)]), 0).k == count
    )


@pytest.mark.parametrize("name", TABLE_3)
def test_the_profiles_are_those_of_table_3(folder, zones, name):
    rows = [row_of(Profile.load(folder / file)) for file in zones[CATEGORIES[name[0]]]["profiles"]]
    *weights, vertical, speed = min(rows, key=lambda row: abs(np.subtract(row, TABLE_3[name]))[:5].sum())
    for weight, wanted, share in zip(weights, TABLE_3[name], TABLE_1[name], strict=False):
        assert abs(weight - wanted) < 0.03 or (abs(share - 5) <= 1 and weight < 0.07)
    assert (vertical, speed) == (pytest.approx(TABLE_3[name][-2], abs=3), pytest.approx(TABLE_3[name][-1], abs=0.2))


def test_a_planted_event_is_selected_and_picks_the_profile_in_a_bake(folder, zones):
    assert zones["jump"]["features"] == ["event_jump"]
    assert zones["jump"]["accuracy"] > 0.8 > 0.5 > zones["jump"]["majority"]
    picks = LearnedStyle.load(folder).habits["jump"].picks([{"event_jump": jumps} for jumps in (1, 9, 5, 0)])
    assert [profile.speed for profile, _ in picks[1:]] == pytest.approx([2.13, 5.59, 2.76], abs=0.2)
    assert (folder / "clusters.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("category", ["collection", "fight"])
def test_events_that_are_noise_leave_the_commonest_profile(folder, zones, category):
    zone = zones[category]
    habit = LearnedStyle.load(folder).habits[category]
    assert (zone["features"], zone["accuracy"], "majority guess" in zone["verdict"]) == ([], zone["majority"], True)
    assert {profile.name for profile, _ in habit.picks([{"event_jump": jumps} for jumps in (1, 9, 5)])} == {
        f"{category} 1"
    }
    (scores,) = onnxruntime.InferenceSession(folder / zone["predictor"]).run(None, {"inputs": np.zeros((1, 0), "f4")})
    assert scores[0, 0] > scores[0, 1]


def test_few_rows_give_one_average_profile_and_incomplete_ones_are_counted(tmp_path, capsys):
    rows = [["a", n, "../Boss Fight", 0.2 * n, 0, 0, 0, 0, 0, n, 0, 0, 0] for n in (1, 2, 3, 4)]
    rows[3][3] = ""
    ((category, zone),) = learned(tmp_path, rows).items()
    assert (category, zone["profiles"]) == ("../boss_fight", ["boss_fight_1.toml"])
    assert row_of(Profile.load(tmp_path / "boss_fight_1.toml")) == (0.4, 0, 0, 0, 0, 45, 2)
    said = capsys.readouterr().out
    assert "dropped 1" in said and "one average profile" in said


def test_learning_again_keeps_a_profile_that_was_edited(tmp_path):
    rows = [["a", number, zone, 0.5, *[0] * 9] for number, zone in enumerate(["jump", "fight"])]
    learned(tmp_path, rows)
    (tmp_path / "jump_1.toml").write_text("# mine")
    learned(tmp_path, rows)
    assert [path.read_text() for path in tmp_path.glob("*edited*")] == ["# mine"]
