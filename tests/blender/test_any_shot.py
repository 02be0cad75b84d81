"""What holds for every shot, on a few of the scenes that `make soak` tries a thousand of."""

import pytest
import soak
from camerai.camerai_addon.shot.mounts import MOUNTS
from scenes import camera, cuboid, key


@pytest.mark.parametrize("seed", range(20))
def test_the_audit_misses_no_collision_and_a_kept_capture_gives_the_same_finite_keys(seed):
    soak.check(seed)


def test_the_check_itself_finds_a_camera_that_touches_a_wall_or_jumps_through_it():
    wall = cuboid("Wall", (0, -5, 0), (0.05, 5, 5))
    key(shot := camera("Shot", (0, 0, 0)), "location", [(x, 0, 1) for x in (-1, -0.05, -0.5, 0.5, 1)])
    assert soak.collisions([wall], shot, range(1, 6)) == {2, 4}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("mount", MOUNTS)
def test_no_mount_collides(mount, seed):
    soak.check_mount(mount, seed)
