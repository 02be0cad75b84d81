"""Generated sets and walks, and the same again once the whole scene is moved, turned and scaled."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.arrays import length
from scenes import cuboid, key, keys_of
from sets import stroll

# An audit of one camera differs by rounding alone. Two bakes are two searches, which rounding may send different ways.
SAME_CAMERA = {"fully_in_view": 1.0, "body_hidden": 0.5, "acceleration": 0.2, "top_speed": 0.05, "collisions": 0}
SAME_SHOT = {"fully_in_view": 5.0, "body_hidden": 2.0, "acceleration": 1.0, "collisions": 0}


def generate(seed):
    """A walk of about eight seconds among pillars, walls and low roofs that leave it room to pass."""
    rng = np.random.default_rng(seed)
    bpy.ops.wm.read_homefile(use_empty=True)
    turns = rng.uniform(-2, 2, 4).cumsum()
    steps = rng.uniform(3, 6, (4, 1)) * np.column_stack([np.cos(turns), np.sin(turns)])
    feet, heading = stroll(np.vstack([[0, 0], steps.cumsum(axis=0)]), rng.uniform(1.5, 3))
    hero = cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8))
    bpy.context.scene.frame_end = len(feet)
    key(hero, "location", feet)
    key(hero, "rotation_euler", np.outer(heading + np.pi / 2, [0, 0, 1]))
    cuboid("Floor", (-60, -60, -1), (60, 60, 0))
    for middle in feet[rng.integers(len(feet), size=40), :2] + rng.normal(0, 3, (40, 2)):
        half = np.exp(rng.uniform(-3, 0.7, 2))
        bottom = rng.choice([0, 0, 0, 2.4])
        if bottom or length((abs(feet[:, :2] - middle) - half).clip(0)).min() > 0.7:
            cuboid("Block", (*middle - half, bottom), (*middle + half, bottom + rng.uniform(0.3, 4)))


def assert_alike(report, other, tolerances):
    for figure, tolerance in tolerances.items():
        assert getattr(other, figure) == pytest.approx(getattr(report, figure), abs=tolerance), figure


@pytest.mark.parametrize("seed", [7, 58, 135])
def test_a_whole_figure_is_not_left_partly_hidden_where_another_route_shows_it(seed):
    generate(seed)
    reports = [api.bake(api.Shot(target="Hero", profile="default", seed=take)) for take in range(3)]
    assert min(report.fully_in_view for report in reports) > 97


# Hypothesis would draw other scenes for each set of modules that happen to be loaded, even with a fixed seed.
@pytest.mark.parametrize("seed", range(20))
def test_a_bake_is_safe_and_the_same_wherever_the_scene_stands(seed):
    rng = np.random.default_rng(seed)
    shift = rng.uniform(-1000, 1000, 3)
    turn = rng.uniform(0, 2 * np.pi)
    scale = 10 ** rng.uniform(-2.5, 2)
    profile = None if seed % 3 else "default"
    generate(seed)
    first = api.bake(api.Shot(target="Hero", camera="First", profile=profile))
    world = link("World", None)
    for obj in set(bpy.data.objects) - {world}:
        obj.parent = world
    world.location = scale * shift
    world.rotation_euler.z = turn
    world.scale = (scale,) * 3
    bpy.data.cameras["First"].clip_start *= scale
    bpy.data.cameras["First"].clip_end *= scale
    assert_alike(first, api.audit(api.Shot(target="Hero", camera="First", profile=profile)), SAME_CAMERA)

    second = api.bake(api.Shot(target="Hero", camera="Second", profile=profile))
    assert_alike(first, second, SAME_SHOT)
    assert first.collisions == 0
    assert all(np.isfinite([*keys_of(bpy.data.objects[name]).values()]).all() for name in ("First", "Second"))
