"""A camera stays inside a set that has no ceiling, unless it is asked to look over the walls."""

import numpy as np
import pytest
from camerai import api
from scenes import cuboid, key, poses_of
from sets import stroll

WALLS = 2.5  # metres high
PROFILES = [{"profile": name} for name in ("wide", "full", "default")]


@pytest.fixture(autouse=True)
def two_rooms(scene):
    """The hero walks from one room of 3.5 by 4 m to the next, through a door of 0.9 m."""
    cuboid("Floor", (-40, -40, -1), (40, 40, 0))
    plans = [(-3.6, -2.1, 3.6, -2), (-3.6, 2, 3.6, 2.1), (-3.6, -2, -3.5, 2), (3.5, -2, 3.6, 2)]
    for left, front, right, back in [*plans, (0, -2, 0.1, -0.45), (0, 0.45, 0.1, 2)]:
        cuboid("Wall", (left, front, 0), (right, back, WALLS))
    feet, heading = stroll([(-2, -1), (-1.2, 0), (1.2, 0), (2.2, 1)], 1.0)
    hero = cuboid("Hero", (-0.25, -0.15, 0), (0.25, 0.15, 1.8))
    key(hero, "location", feet)
    key(hero, "rotation_euler", np.outer(heading + np.pi / 2, [0, 0, 1]))
    scene.frame_end = len(feet)


def heights(scene):
    return poses_of(scene.camera, range(1, scene.frame_end + 1))[:, 2, 3]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("settings", [{}, {"lens": 50}, {"refine": False}, *PROFILES])
def test_the_camera_stays_below_the_tops_of_the_walls(scene, settings, seed):
    report = api.bake(api.Shot(target="Hero", seed=seed, **settings))
    assert heights(scene).max() < WALLS
    assert report.collisions == 0
    assert report.not_in_view == 0 or "refine" in settings


@pytest.mark.parametrize("settings", [{"height": 5}, {"profile": "overhead"}, {"lowest": 4}])
def test_it_looks_over_them_where_that_is_asked(scene, settings):
    api.bake(api.Shot(target="Hero", **settings))
    assert heights(scene).min() > WALLS
