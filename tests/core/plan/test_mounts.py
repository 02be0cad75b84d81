"""The search runs over a mount's values. The mounts here are the simplest that show it."""

from dataclasses import dataclass

import numpy as np
import pytest
from camerai.camerai_addon.geometry.camera_states import CameraStates
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.pose import axes_of
from camerai.camerai_addon.plan.mounts import MOUNTS
from sets import box, excerpt_of, filmed, standing, stroll

RAIL_START = np.array([0, -4.0, 1.5])
EAST = np.array([1.0, 0, 0])
NORTHWARDS = np.array([np.pi / 2, 0])


@dataclass(frozen=True)
class Rail:
    """Its one value is how far east the camera is. With an aim, it cannot pan or tilt."""

    lens: Lens
    aim: np.ndarray | None
    play = np.ones(1)

    def cameras(self, values, frames):
        axes = None if self.aim is None else axes_of(np.broadcast_to(self.aim, (*values.shape[:-1], 2)))
        return CameraStates(RAIL_START + values * EAST, self.lens[frames], axes)

    def nearest(self, eyes, frames):
        return eyes[..., :1]


@pytest.fixture(autouse=True)
def rails(monkeypatch):
    monkeypatch.setitem(MOUNTS, "rail", lambda _, goal: Rail(goal.stretch.lens, None))
    monkeypatch.setitem(MOUNTS, "locked rail", lambda _, goal: Rail(goal.stretch.lens, NORTHWARDS))


@pytest.mark.parametrize("profile", [None, "default"])
def test_a_camera_follows_its_subject_and_never_leaves_its_rail(profile):
    excerpt = excerpt_of(*stroll([(0, 0), (14, 0)]))
    track, report = filmed(excerpt, mount="rail", profile=profile)
    assert (track.eyes[:, 1:] == RAIL_START[1:]).all()
    assert np.ptp(track.eyes[:, 0]) == pytest.approx(14, abs=3)
    assert (report.fully_in_view, report.collisions) == (100, 0)


def test_a_camera_on_a_rail_stands_where_a_pillar_does_not_block_it():
    track, report = filmed(excerpt_of(*standing(48), box("Pillar", (-3, -2.2, 0), (0.3, -2, 5))), mount="rail")
    assert (track.eyes[:, 0] > 0.6).all()
    assert report.fully_in_view == 100


@pytest.mark.parametrize("profile", [None, "default"])
def test_a_camera_that_cannot_pan_travels_so_as_to_keep_its_subject_in_the_picture(profile):
    track, report = filmed(excerpt_of(*stroll([(0, 0), (14, 0)])), mount="locked rail", profile=profile)
    assert track.aims == pytest.approx(np.broadcast_to(NORTHWARDS, track.aims.shape))
    assert report.fully_in_view == 100
