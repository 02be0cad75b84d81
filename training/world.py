"""Levels laid side by side in one Embree scene, with the walks that bots take through them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..camerai_addon.geometry.arrays import Floats, Ints
from ..camerai_addon.geometry.obstacles import Mesh, Obstacle
from ..camerai_addon.geometry.rays.caster import RayCaster
from ..camerai_addon.geometry.rays.embree import EmbreeTree
from ..camerai_addon.goals.chase.agent import Target
from .bot import Build, embody, wander
from .floor import find_floor
from .levels.level import Level

_LEVEL_GAP = 60.0  # metres: more than any ray reaches


@dataclass(frozen=True)
class World:
    """All walks end to end in `samples`. The other arrays have one value for each walk."""

    rays: RayCaster
    samples: Target
    firsts: Ints
    counts: Ints
    collision_radii: Floats
    sizes: Floats  # (walks, 3) of the bots

    def target(self, walks: Ints, strides: Floats) -> Target:
        """The bots that are `strides` (..., n) along their walks (n,), which loop."""
        index = self.firsts[walks] + strides.astype(int) % self.counts[walks]
        return Target(*(values[index] for values in self.samples))


def build_world(levels: Iterable[tuple[Level, Sequence[Build]]], metres: float, rng: np.random.Generator) -> World:
    """A world with one walk of `metres` for each build of bot on each level."""
    meshes = []
    walks = []
    radii = []
    sizes = []
    for level, builds in levels:
        rays = _caster([level.mesh])
        floor = find_floor(rays, level.mesh, level.entrance, level.elbow_room)
        meshes.append(level.mesh)
        walks.append([embody(rays, wander(floor, metres, rng), build) for build in builds])
        radii += [level.collision_radius] * len(builds)
        sizes += [build.size for build in builds]
    shifts = _plots(meshes)
    placed = [
        Target(walk.centre + shift, walk.heading, walk.corners + shift)
        for shift, on_level in zip(shifts, walks, strict=True)
        for walk in on_level
    ]
    counts = np.array([len(walk.heading) for walk in placed])
    rays = _caster([Mesh(mesh.vertices + shift, mesh.triangles) for mesh, shift in zip(meshes, shifts, strict=True)])
    samples = Target(*map(np.concatenate, zip(*placed, strict=True)))
    return World(rays, samples, counts.cumsum() - counts, counts, np.array(radii), np.array(sizes))


def _plots(meshes: Sequence[Mesh]) -> Floats:
    """The shifts (n, 3) that put each mesh on its own plot of a square grid."""
    pitch = max(np.ptp(mesh.vertices, axis=0).max() for mesh in meshes) + _LEVEL_GAP
    side = int(np.ceil(np.sqrt(len(meshes))))
    plots = np.array([(*divmod(index, side), side // 2) for index in range(len(meshes))]) - side // 2
    return (plots * pitch - [mesh.extent.mean(axis=0) for mesh in meshes]).astype(np.float32)


def _caster(meshes: Sequence[Mesh]) -> RayCaster:
    return RayCaster([Obstacle.still("Level", mesh) for mesh in meshes], EmbreeTree)
