"""A camera that is cut back to is planned, keyed and audited only where it is shown."""

from functools import partial

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.shot_list import Timing
from camerai.camerai_addon.blender.commit import commit
from camerai.camerai_addon.blender.rehearsal import rehearsal_of
from camerai.camerai_addon.blender.resolving import Resolved, reach_for, reader_for_bake
from camerai.camerai_addon.blender.saved.mount_trace import decoded_mounts
from camerai.camerai_addon.blender.saved.report import decoded
from camerai.camerai_addon.blender.survey import survey
from camerai.camerai_addon.geometry.arrays import transform
from camerai.camerai_addon.geometry.pose import aim_along
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.plan.planned import Planned
from camerai.camerai_addon.shot.intent import resolve
from camerai.camerai_addon.shot.look import AS_ASKED
from camerai.camerai_addon.support.progress import finish
from scenes import cuboid, keys_of, poses_of, walk_south


@pytest.mark.parametrize("editable", [False, True])
def test_a_track_on_a_spliced_and_recast_excerpt_is_keyed_at_its_frames_and_held_between(hero, editable):
    walk_south(cuboid("Ann", (1.7, -0.3, 0), (2.3, 0.3, 1.8)))
    both = api.Shot(target="Hero", profile="two_shot", roles={"partner": "Ann"})
    timing = Timing(range(1, 49), range(1, 49))
    surveyed = finish(survey(both, timing, reader_for_bake(both, None), partial(reach_for, both, AS_ASKED)))
    rows = np.r_[4:12, 30:40]
    excerpt = surveyed.reading.excerpt.recast(1, {}).only(rows)
    direction = surveyed.reading.direction.only(rows)
    shot = api.Shot(target="Ann", camera="A", profile="wide", editable=editable, focus=True)
    intent = resolve(shot, excerpt, direction, range(5, 41))
    objective = Objective(excerpt, intent, surveyed.casters.bulk)
    found = Resolved(excerpt, intent, direction, surveyed.casters, objective, [])
    eyes = excerpt.target.centres + np.array([6, 0, 0.5])
    planned = Planned.of(Track(eyes, aim_along(excerpt.target.centres - eyes), excerpt.cuts))
    rehearsal = finish(rehearsal_of(shot, None, found, planned, is_keyed=True, parts=[range(5, 13), range(31, 41)]))
    report = commit(rehearsal)

    own = bpy.data.objects["A"]
    frames = (rows + 1).tolist()
    assert poses_of(own, frames)[:, :3, 3] == pytest.approx(transform(excerpt.to_world, eyes), abs=1e-3)
    assert not np.ptp(poses_of(own, range(12, 31)), axis=0).any()
    assert {frame for frame, _ in keys_of(own)["location", 1]} <= {*frames, 30.5}
    assert decoded(own.camerai.trace)["frame"].tolist() == frames
    assert decoded_mounts(own.camerai.mount_trace)["frame"].tolist() == frames
    assert (report.target, report.fully_in_view) == ("Ann", 100)
    assert [one.frames for one in rehearsal.audit.parts] == [(5, 12), (31, 40)]
