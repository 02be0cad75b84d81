"""The figures here are from Tables 1 and 3, and section 6.1, of Burelli and Yannakakis."""

import numpy as np
import pytest
from camerai.camerai_addon.composition.behaviour import profile_of_behaviour
from camerai.camerai_addon.composition.objective import Objective
from camerai.camerai_addon.composition.profile import Profile
from sets import joined_by, standing, take_of

ROLES = ("collectible", "enemy", "checkpoint", "platform")
# Per cent of the time spent looking at the avatar, each role and the distance, and then the speed.
TABLE_1 = {
    "C1": (59.5, 10.8, 0, 11.3, 0, 2.1, 3.34),
    "C2": (36.1, 12.5, 0, 7.2, 0, 1.2, 8.85),
    "J1": (75.9, 46.4, 0, 0, 79.5, 20.2, 2.13),
    "J2": (73.6, 16.6, 0, 0, 65.8, 5.9, 2.76),
    "J3": (45.0, 11.3, 0, 0, 55.9, 1.2, 5.59),
    "F1": (67.4, 4.2, 9.5, 3.4, 0, 3.6, 3.28),
    "F2": (67.6, 3.2, 47.8, 5.6, 0, 2.5, 5.29),
    "F3": (25.0, 2.9, 6.9, 5.2, 0, 1.3, 5.92),
}
# The weights of the avatar and each role, the vertical angle and the speed.
TABLE_3 = {
    "C1": (0.59, 0.11, 0, 0.11, 0, 40, 3.3),
    "C2": (0.36, 0.12, 0, 0.07, 0, 42, 8.8),
    "J1": (0.76, 0.46, 0, 0, 0.79, 0, 2.1),
    "J2": (0.74, 0.17, 0, 0, 0.66, 30, 2.7),
    "J3": (0.45, 0.11, 0, 0, 0.56, 42, 5.5),
    "F1": (0.67, 0, 0.09, 0, 0, 36, 3.3),
    "F2": (0.67, 0, 0.48, 0.06, 0, 40, 5.3),
    "F3": (0.25, 0, 0.07, 0.05, 0, 42, 5.9),
}


def row_of(profile):
    (target,) = {one.weight for one in profile.constraints if one.subject == "target"}
    weights = {one.subject: one.weight for one in profile.constraints}
    (vertical,) = [one.values["vertical"][0] for one in profile.constraints if one.kind == "vantage"]
    return target, *(weights.get(role, 0) for role in ROLES), vertical, profile.speed


@pytest.mark.parametrize("name", TABLE_1)
def test_table_3_follows_from_table_1(name):
    target, *roles, distant = np.array(TABLE_1[name][:-1]) / 100
    most_distant = max(row[-2] for row in TABLE_1.values()) / 100
    looks = dict(zip(ROLES, roles, strict=True))
    *weights, vertical, speed = row_of(
        profile_of_behaviour(name, target, looks, distant, most_distant, TABLE_1[name][-1])
    )
    assert weights == pytest.approx(TABLE_3[name][:-2], abs=0.01)
    assert vertical == pytest.approx(TABLE_3[name][-2], abs=2)
    assert speed == pytest.approx(TABLE_3[name][-1], abs=0.1)


@pytest.mark.parametrize("name", TABLE_3)
def test_the_presets_are_table_3(name):
    assert row_of(Profile.load(name)) == TABLE_3[name]


def test_c2_shares_its_weight_among_the_canisters_that_are_left():
    """The paper prints 0.6 for each of two canisters, a slip for half of its 0.12."""
    early = np.array([True, False])
    take = joined_by(take_of(*standing(2)), "checkpoint", (5, 0), present=early)
    take = joined_by(joined_by(take, "taken", (4, 1), present=early), "collectible", (4, -1))
    take.roles["collectible"] += take.roles["taken"]
    before, after = (
        [(term.constraint.subject, term.weight) for term in scoring.phase.terms]
        for scoring in Objective(take, Profile.load("C2")).scorings
    )
    avatar = [("target", 0.36)] * 4
    assert before == [*avatar, ("checkpoint", 0.07), ("collectible", 0.06), ("collectible", 0.06)]
    assert after == [*avatar, ("collectible", 0.12)]
