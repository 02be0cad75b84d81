"""Takes are baked with two profiles, recorded and learned from."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from camerai.camerai_addon.shot.constraints import Constraint
from camerai.camerai_addon.style.adapting import LearnedStyle
from paper import row_of
from scenes import cuboid, key
from sets import stroll


def profile(enemy, speed):
    default = api.Profile.load("default")
    constraints = (*default.constraints, Constraint("visibility", "enemy", weight=enemy))
    return replace(default, constraints=constraints, speed=speed)


@pytest.mark.parametrize("speeds", [(1, 6), (6, 1)])
def test_the_orderings_of_weight_and_speed_come_back(tmp_path, speeds):
    bpy.ops.wm.read_homefile(use_empty=True)
    cuboid("Floor", (-90, -90, -1), (190, 90, 0))
    feet, heading = stroll([(4 * leg, 4 * (leg % 2)) for leg in range(23)], speed=2.5)
    key(cuboid("Enemy", (-8, -7, 0), (-7, -6, 2.4)), "location", feet * [1, 0, 0])  # behind, where no chase looks
    key(hero := cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8)), "location", feet)
    key(hero, "rotation_euler", np.outer(heading + np.pi / 2, [0, 0, 1]))
    bpy.context.scene.frame_end = len(feet)
    table = str(tmp_path / "segments.csv")
    for name, weight, speed in zip(("Heedless", "Watchful"), (0.01, 2), speeds, strict=True):
        api.bake(api.Shot(target="Hero", camera=name, profile=profile(weight, speed)))
    bpy.ops.wm.save_as_mainfile(filepath=(scene := str(tmp_path / "takes.blend")))
    for name in ("Heedless", "Watchful"):
        assert main(["style", "record", scene, "--camera", name, "--segment", "8", "--output", table]) == 0
    assert main(["style", "learn", table, "--output", str(tmp_path)]) == 0

    rows = sorted(map(row_of, LearnedStyle.load(tmp_path).habits["anywhere"].profiles), key=lambda row: row[-1])
    heedless, watchful = (rows[0], rows[-1]) if speeds[0] < speeds[1] else (rows[-1], rows[0])
    assert rows[-1][-1] > 1.5 * rows[0][-1]
    assert watchful[2] / watchful[0] > heedless[2] / heedless[0]  # the enemy's weight, beside the target's
