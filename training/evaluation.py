"""The paper's test: follow a bot for hours, never reset the camera, and count the time steps that show it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..camerai_addon.geometry.arrays import Floats, Ints
from ..camerai_addon.geometry.lens import Lens
from ..camerai_addon.geometry.pose import aim_along, around, axes_of, in_camera
from ..camerai_addon.geometry.rays.caster import Casters
from ..camerai_addon.geometry.track import Track
from ..camerai_addon.goals.chase.agent import RING_HEIGHT, RING_RADIUS, PolicyScale, Target
from ..camerai_addon.goals.chase.lerp import LAG, trail
from ..camerai_addon.goals.chase.paper import STEP, STEPS_PER_DECISION, decision_times, fly, track_of
from ..camerai_addon.goals.chase.policy import Policy
from ..camerai_addon.goals.chase.proposer import Chase
from ..camerai_addon.picture.visibility import in_sight
from ..camerai_addon.shot.shot import Shot
from ..camerai_addon.support.progress import finish
from .bot import SPEED, Build
from .levels.level import Level
from .look_ahead.shots import practice
from .paper.environment import PAPER_LENS
from .world import World, build_world

RUN_SECONDS = 600.0
_RUNS_AT_ONCE = 60
_LENS = Lens.widescreen(PAPER_LENS)


@dataclass(frozen=True)
class Sighting:
    """Per cent of time steps with all eight corners in sight, with some, and with none."""

    fully: float
    partly: float
    not_at_all: float


def evaluate(policy: Policy, level: Level, runs: int, seed: int) -> dict[str, Sighting]:
    """How well the AI camera, the Lerp camera and a parented camera do, over `runs` runs of ten minutes."""
    rng = np.random.default_rng([seed, 1])  # a stream that training never draws from
    tallies: dict[str, Floats] = {}
    for done in range(0, runs, _RUNS_AT_ONCE):
        world = build_world([(level, [Build()] * min(runs - done, _RUNS_AT_ONCE))], SPEED * RUN_SECONDS, rng)
        for camera, seen in _film(policy, world):
            tallies[camera] = tallies.get(camera, 0) + np.bincount(seen, minlength=9)
    shares = {camera: 100 * tally / tally.sum() for camera, tally in tallies.items()}
    return {camera: Sighting(share[8], share[1:8].sum(), share[0]) for camera, share in shares.items()}


def _film(policy: Policy, world: World) -> Iterator[tuple[str, Ints]]:
    """For each run and camera, the number of corners in sight at each time step."""
    steps = np.arange(round(RUN_SECONDS / STEP))
    flights = _look_ahead_flights if policy.looks_ahead else _paper_flights
    for walk, (leader, follower) in enumerate(flights(policy, world, steps)):
        bot = world.target(np.array(walk), steps)
        for camera, track in {"AI": leader, "Lerp": follower, "Parented": _parented(bot)}.items():
            framed = _LENS.frames(in_camera(axes_of(track.aims), bot.corners - track.eyes[:, None]))
            yield camera, (framed & in_sight(world.rays, track.eyes, bot.corners)).sum(axis=1)


def _paper_flights(policy: Policy, world: World, steps: Ints) -> Iterator[tuple[Track, Track]]:
    """The AI camera and the Lerp camera on each walk. All the walks are flown at once."""
    walks = np.arange(len(world.counts))
    decisions = decision_times(0, RUN_SECONDS)
    targets = world.target(walks, STEPS_PER_DECISION * np.arange(len(decisions))[:, None])
    flown = finish(fly(world.rays, policy, targets, PolicyScale.of(_LENS), decisions))
    for walk in walks:
        leader = track_of(flown, walk, decisions, STEP * steps)
        yield leader, trail(world.rays, leader, STEP * steps, LAG)


def _look_ahead_flights(policy: Policy, world: World, steps: Ints) -> Iterator[tuple[Track, Track]]:
    """The AI camera and the Lerp camera on each walk, as a bake with Refine off flies them."""
    for walk in range(len(world.counts)):
        stretch, intent = practice(world, walk, steps, 1 / STEP, Shot(lens=PAPER_LENS, refine=False))
        chase = Chase(policy, intent, Casters(world.rays, world.rays))
        leader = finish(chase.propose(stretch))
        yield leader, chase.smoothed(stretch, leader)


def _parented(bot: Target) -> Track:
    offsets = around(bot.heading + np.pi, RING_RADIUS, RING_HEIGHT)
    return Track(bot.centre + offsets, aim_along(-offsets))
