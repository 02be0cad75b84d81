"""The figures here are from Tables 1 and 3, and section 6.1, of Burelli and Yannakakis."""

import numpy as np
import pytest
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.shot.profile import Profile
from camerai.camerai_addon.style.profiles import profile_of_behaviour
from paper import ROLES, TABLE_1, TABLE_3, row_of
from sets import caster, excerpt_of, intent_for, joined_by, standing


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
    excerpt = joined_by(excerpt_of(*standing(2)), "checkpoint", (5, 0), present=early)
    excerpt = joined_by(joined_by(excerpt, "taken", (4, 1), present=early), "collectible", (4, -1))
    excerpt.roles["collectible"] += excerpt.roles["taken"]
    before, after = (
        [(term.constraint.subject, term.weight) for term in scoring.phase.terms]
        for scoring in Objective(excerpt, intent_for(excerpt, profile="C2"), caster(excerpt)).scorings
    )
    avatar = [("target", 0.36)] * 4
    assert before == [*avatar, ("checkpoint", 0.07), ("collectible", 0.06), ("collectible", 0.06)]
    assert after == [*avatar, ("collectible", 0.12)]
