"""The obstacles that move: rigid meshes and skinned ones. Recorded matrices are all that they need."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from bpy.types import Object

from ...geometry.obstacles import Obstacle
from .limbs import Limb
from .motion import Bone, Motion
from .pieces import Piece


class Found(NamedTuple):
    """An obstacle, with the owner and the source of its piece."""

    owner: Object
    source: Object
    obstacle: Obstacle


class Skinned(NamedTuple):
    """A piece, and the limbs that stand for it."""

    piece: Piece
    rig: Object
    limbs: Sequence[Limb]

    @property
    def bones(self) -> set[Bone]:
        return {(self.rig, limb.bone) for limb in self.limbs}


def rigid_obstacles(motion: Motion, pieces: Collection[Piece]) -> Iterator[Found]:
    for piece in pieces:
        yield Found(piece.owner, piece.source, Obstacle(piece.owner.name, piece.mesh, motion.matrices(piece.source)))


def limb_obstacles(motion: Motion, skinned: Skinned, whole: Obstacle | None = None) -> Iterator[Found]:
    """An obstacle for each limb. An instance has a `whole`, whose matrices carry the rig from its own place."""
    piece, rig, limbs = skinned
    matrices = motion.matrices(rig)
    if whole:
        matrices = whole.matrices @ matrices
    for bone, mesh in limbs:
        placed = matrices @ motion.poses(rig, [bone])[:, 0]
        if whole:
            limb = Obstacle(whole.name, mesh, placed, whole.present, group=(rig.name_full, whole))
        else:
            limb = Obstacle(piece.owner.name, mesh, placed, group=rig.name_full)
        yield Found(piece.owner, piece.source, limb)
