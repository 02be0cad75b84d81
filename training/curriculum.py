"""The mix of levels and bots that a policy is trained on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..camerai_addon.geometry.obstacles import Mesh
from ..camerai_addon.geometry.pose import yaw_matrices
from .bot import Build
from .levels.generated import GENERATED
from .levels.level import Level
from .levels.numbered import NUMBERED

WALK_METRES = 500.0

# Walks for each kind of level in each network's standard mix. A generated kind is made anew for every walk.
PAPER_MIX = {"I": 6, "II": 12, "III": 14, "IV": 32, "town": 48, "interior": 72, "tunnels": 72, "flat": 110}
LOOK_AHEAD_MIX = {
    "I": 70,
    "II": 50,
    "IV": 14,
    "town": 50,
    "interior": 80,
    "tunnels": 90,
    "flat": 90,
    "hall": 110,
    "terraces": 120,
}
_WALKS_ON_A_CHOSEN_LEVEL = 32


def lessons(
    chosen: Sequence[str | Level], standard: Mapping[str, int], rng: np.random.Generator
) -> Iterator[tuple[Level, list[Build]]]:
    """Each level with the bots that walk it: the chosen ones, or the standard mix where none is chosen."""
    mix = [(level, _WALKS_ON_A_CHOSEN_LEVEL) for level in chosen] or list(standard.items())
    for level, walks in mix:
        if isinstance(level, str) and level in GENERATED:
            yield from ((_turned(GENERATED[level](rng), rng), [_build(rng)]) for _ in range(walks))
        else:
            yield NUMBERED[level]() if isinstance(level, str) else level, [_build(rng) for _ in range(walks)]


def _turned(level: Level, rng: np.random.Generator) -> Level:
    """The level at some other compass bearing, half of the time."""
    turn = yaw_matrices(np.array(rng.choice([0, rng.uniform(0, 2 * np.pi)])))
    return replace(level, mesh=Mesh(level.mesh.vertices @ turn, level.mesh.triangles), entrance=level.entrance @ turn)


def _build(rng: np.random.Generator) -> Build:
    """A bot's body: mostly a person, else slimmer, broader or four-legged, and not always facing the way it goes."""
    if rng.random() < 0.8:
        return Build()
    sizes = [(0.4, 0.55, 1.8), (0.7, 0.9, 1.8), (1.8, 0.45, 0.9)]
    return Build(sizes[rng.integers(len(sizes))], rng.choice([0, 0, 0, np.pi, np.pi / 2, -np.pi / 2]))
