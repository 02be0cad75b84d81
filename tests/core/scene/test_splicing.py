"""An excerpt with only some of its frames, or with another cast, is judged as those frames of the whole are."""

from dataclasses import replace

import numpy as np
import pytest
from camerai.camerai_addon.audit.footage import Footage
from camerai.camerai_addon.audit.judge import judge
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.pose import axes_of
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.shot.direction import Direction
from camerai.camerai_addon.support.errors import CameraiError
from camerai.camerai_addon.support.progress import finish
from sets import FPS, box, caster, casters, excerpt_of, intent_for, joined_by, judged, profile_of, standing

ROWS = np.r_[2:8, 14:18]


def from_the_west(frames):
    return np.tile([-6.0, 0, 0.9], (frames, 1)), np.zeros((frames, 2))


def hidden_by_a_van(rows):
    in_the_way = np.outer(np.isin(np.arange(20), rows), [0, -10, 0])
    return excerpt_of(*standing(20), box("Van", (-3, 8, 0), (-2, 12, 3), in_the_way))


def test_a_spliced_excerpt_keeps_the_scenes_frames_and_times_and_cuts_at_its_joins():
    feet, heading = standing(20)
    feet[5:, 0] = 50
    whole = replace(excerpt_of(feet, heading), breaks=(1, 4, 10), events={"jump": np.arange(20.0)})
    spliced = whole.only(ROWS)
    assert list(spliced.frames) == [3, 4, 5, 6, 7, 8, 15, 16, 17, 18]
    assert spliced.times == pytest.approx(ROWS / FPS)
    assert (spliced.cuts, spliced.joins, spliced.breaks) == ((3, 6), (6,), (2, 6))
    assert spliced.events["jump"].tolist() == ROWS.tolist()
    assert np.array_equal(spliced.target.part("eyes").face.eyes, whole.target.face.eyes[ROWS])
    assert spliced.only(np.arange(6, 10)).frames == range(15, 19)


def test_a_spliced_direction_has_only_the_pins_at_its_frames():
    lens = Lens(np.ones((20, 2)), np.zeros((20, 2)))
    spliced = Direction(lens, {10: np.zeros(6), 15: np.ones(6)}, {"shake": np.arange(20)}).only(ROWS)
    assert list(spliced.pins) == [7]
    assert spliced.keyed["shake"][7] == 15


def test_a_problem_never_spans_a_gap():
    report = judged(hidden_by_a_van(range(5, 16)).only(ROWS), *from_the_west(10))
    assert [str(one) for one in report.problems] == ["frames 6–8: hidden by Van", "frames 15–16: hidden by Van"]
    assert (report.frames, report.cuts, report.not_in_view) == ((3, 18), (15,), 50)


def test_each_part_has_a_verdict_of_its_own():
    excerpt = hidden_by_a_van(range(14, 20)).only(ROWS)
    intent = intent_for(excerpt)
    eyes, aims = from_the_west(10)
    footage = Footage("A", eyes, axes_of(aims), intent.lens, intent.lens.millimetres, np.tile([0.1, 99], (10, 1)))
    audit = finish(judge(excerpt, intent, footage, casters(excerpt), parts=[range(1, 9), range(16, 30)]))
    assert [(one.frames, one.verdict) for one in audit.parts] == [((3, 8), "clean"), ((16, 18), "bad")]
    with pytest.raises(CameraiError, match="frames 10 to 12"):
        finish(judge(excerpt, intent, footage, casters(excerpt), parts=[range(10, 13)]))


def test_a_recast_target_leads_and_its_own_body_does_not_hide_it():
    excerpt = joined_by(joined_by(excerpt_of(*standing(2)), "Ann", (0, 30)), "Bob", (0, 1))
    body = replace(box("Bob's body", (-0.4, 0.6, 0), (0.4, 1.4, 1.9)), subject=2)
    recast = replace(excerpt, obstacles=[*excerpt.obstacles, body]).recast(2, {"partner": [0]})
    assert [subject.name for subject in recast.subjects] == ["Bob", "Hero"]
    assert recast.roles == {"target": [0], "partner": [1]}
    profile = profile_of({"kind": "visibility", "subject": "partner", "weight": 9}, {"kind": "visibility"})
    assert Objective(recast, intent_for(recast, profile=profile), caster(recast)).lead.name == "Bob"
    report = judged(recast, *from_the_west(2), profile=profile)
    assert (report.target, report.body_hidden) == ("Bob", 0)
