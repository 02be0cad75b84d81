import numpy as np
import pytest
from camerai.camerai_addon.geometry.obstacles import Mesh, Obstacle
from camerai.camerai_addon.geometry.rays.caster import RayCaster
from camerai.camerai_addon.geometry.rays.embree import EmbreeTree
from camerai.camerai_addon.support.errors import CameraiError
from camerai.training.bot import Build, wander
from camerai.training.floor import find_floor
from camerai.training.levels.blocks import block
from camerai.training.levels.generated import GENERATED
from camerai.training.levels.numbered import NUMBERED
from camerai.training.paper.environment import ChaseEnv
from camerai.training.paper.reward import reward
from camerai.training.world import build_world


def caster_of(mesh):
    return RayCaster([Obstacle.still("Level", mesh)], EmbreeTree)


@pytest.mark.parametrize(
    ("colliding", "framed", "unblocked", "off_ring", "expected"),
    [
        (True, 8, 8, 0, -1),
        (False, 0, 0, 0, -0.4),
        (False, 8, 4, 0, -0.1),
        (False, 8, 8, 0, 0.5),
        (False, 8, 8, 2, 0.30327),
    ],
)
def test_the_reward_is_the_papers_equation_9(colliding, framed, unblocked, off_ring, expected):
    corners = np.arange(8)
    assert reward(colliding, corners < framed, corners < unblocked, np.array(off_ring)) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("name", [*NUMBERED, *GENERATED])
def test_the_bot_keeps_to_the_floor_and_out_of_the_walls(name):
    rng = np.random.default_rng(3)
    level = NUMBERED[name]() if name in NUMBERED else GENERATED[name](rng)
    rays = caster_of(level.mesh)
    chests = wander(find_floor(rays, level.mesh, level.entrance), 200, rng) + np.array([0, 0, 1.2])
    assert not rays.blocked(chests[:-1], chests[1:]).any()
    assert np.median(rays.cast(chests, np.array([0, 0, -1.0]), 9).distance) == pytest.approx(1.2, abs=0.02)
    strides = np.linalg.norm(np.diff(chests, axis=0), axis=1)
    straight = (
        0.8 if name in ("flat", "terraces") else 0.5
    )  # it slows at a corner or a step, and these are full of them
    assert np.quantile(strides, straight) == pytest.approx(3.5 * 0.02, rel=0.05)


def test_level_iii_has_a_plateau_that_its_ramps_reach():
    level = NUMBERED["III"]()
    assert find_floor(caster_of(level.mesh), level.mesh, level.entrance).places[:, 2].max() == pytest.approx(2)


@pytest.mark.parametrize(("side", "cause"), [(2, "no floor"), (600, "the limit is")])
def test_a_level_too_small_or_too_large_is_refused(side, cause):
    mesh = Mesh.joined([block((0, 0), side, -0.2, 0)])
    with pytest.raises(CameraiError, match=cause):
        find_floor(caster_of(mesh), mesh, np.zeros(3))


def test_after_500_steps_only_a_camera_in_trouble_is_put_back():
    env = ChaseEnv(build_world([(NUMBERED["I"](), [Build()])], 100, np.random.default_rng(0)), agents=2)
    observations, _ = env.reset(seed=0)
    assert env.observation_space.contains(observations)
    for _ in range(124):
        assert not env.step(np.zeros((2, 5)))[3].any()
    env.game.speeds[:] = 0
    env.game.restart(np.array([True, True]))
    centres = env.game.target().centre
    env.game.agents.eyes[:] = centres + np.array([[0, 0, 12], [0, 0, 12]])
    env.game.agents.aims[:] = [[0, -1.48], [0, 1]]  # the first looks down at its bot, and the second at the sky
    assert env.step(np.zeros((2, 5)))[3].all()
    kept, reset = env.game.agents.eyes[:, 2] - centres[:, 2]
    assert kept == pytest.approx(12)
    assert reset < 4
