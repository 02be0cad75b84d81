"""The chases that the network practises on: a bot's walk at some pace, with the settings that a user might choose."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ...camerai_addon.geometry.arrays import Floats, blurred, resample
from ...camerai_addon.geometry.lens import Lens
from ...camerai_addon.geometry.obstacles import box_corners
from ...camerai_addon.geometry.pose import yaw_matrices
from ...camerai_addon.goals.chase.agent import RING_HEIGHT, RING_RADIUS
from ...camerai_addon.picture.corners import unburied
from ...camerai_addon.picture.rooms import ceilings
from ...camerai_addon.scene.excerpt import Excerpt, Stretch
from ...camerai_addon.scene.subject import Subject
from ...camerai_addon.shot.direction import Direction
from ...camerai_addon.shot.intent import Intent, resolve
from ...camerai_addon.shot.shot import Shot
from ..bot import STRIDE
from ..world import World

FPS = 10.0
SECONDS = 60.0

# Each of these gives the share of the shots that have a value.
_LENSES = {14.0: 0.05, 18.0: 0.05, 24.0: 0.38, 35.0: 0.14, 50.0: 0.28, 85.0: 0.1}  # millimetres
_SIDES = {"behind": 0.62, "any": 0.06, "left": 0.1, "right": 0.1, "front": 0.12}
_SPEEDS = {0.7: 0.06, 1.4: 0.34, 2.5: 0.17, 3.5: 0.25, 5.0: 0.15, 7.0: 0.03}  # metres a second

_UNUSUAL = 0.22  # the share that have another Distance, and the share that have another Height
_DISTANCES = (1.8, 10.0)  # metres
_HEIGHTS = (-0.3, 4.0)  # metres
_PACE_SECONDS = 8.0  # how long a bot keeps one speed, on average
_PACES = {0.0: 0.1, 0.5: 0.1, 1.0: 0.72, 1.4: 0.08}  # times its own speed
_CHANGE_OF_PACE = 0.3  # seconds

Value = TypeVar("Value")


class Practice(NamedTuple):
    """One chase, as the planner would be given it."""

    stretch: Stretch
    intent: Intent


def random_practice(world: World, walk: int, rng: np.random.Generator) -> Practice:
    distance = RING_RADIUS
    if rng.random() < _UNUSUAL:
        distance = np.exp(rng.uniform(*np.log(_DISTANCES)))
    height = RING_HEIGHT
    if rng.random() < _UNUSUAL:
        height = rng.uniform(*_HEIGHTS)
    shot = Shot(mount="free", lens=_drawn(_LENSES, rng), side=_drawn(_SIDES, rng), distance=distance, height=height)
    strides = rng.uniform(0, world.counts[walk]) + _speeds(rng).cumsum() / FPS / STRIDE
    return practice(world, walk, strides, FPS, shot)


def practice(world: World, walk: int, strides: Floats, fps: float, shot: Shot) -> Practice:
    """A shot of the bot that is so many strides (n,) along a walk at each frame."""
    whole = np.arange(int(strides[0]), int(strides[-1]) + 2)
    bot = world.target(np.array(walk), whole)
    centres = resample(bot.centre, whole, strides)
    heading = resample(np.unwrap(bot.heading), whole, strides)
    half = world.sizes[walk] / 2
    box = centres[:, None] + box_corners(-half, half) @ yaw_matrices(-heading)
    subject = replace(Subject.of("Bot", box, None, heading), corners=unburied(world.rays, box))
    excerpt = Excerpt(1, fps, [subject], [], np.eye(4))
    excerpt = replace(excerpt, ceiling=ceilings(excerpt, world.rays))
    lens = Lens(Lens.widescreen(np.full(len(box), shot.lens)).half_size, np.zeros((len(box), 2)))
    return Practice(excerpt.whole(lens), resolve(shot, excerpt, Direction(lens), range(1, len(box) + 1)))


def _speeds(rng: np.random.Generator) -> Floats:
    """A bot's speed at each frame. Now and then it slows, hurries or stops."""
    count = round(SECONDS * FPS) + 1
    legs = (rng.random(count) < 1 / (_PACE_SECONDS * FPS)).cumsum()
    paces = np.array([_drawn(_PACES, rng) for _ in range(legs[-1] + 1)])
    return blurred(_drawn(_SPEEDS, rng) * paces[legs], _CHANGE_OF_PACE * FPS).clip(0)


def _drawn(shares: dict[Value, float], rng: np.random.Generator) -> Value:
    return list(shares)[rng.choice(len(shares), p=list(shares.values()))]
