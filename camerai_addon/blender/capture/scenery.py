"""The obstacles in a scene: which objects count, which of them need following, and which are within reach."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats
from ...geometry.obstacles import GLASS, NOBODY, Obstacle, once
from ...geometry.reach import Reach
from ...shot.shot import Shot
from ..data.as_rendered import INSTANCING
from ..data.names import objects_in
from .cast import Cast
from .movers import MoverRecorder
from .pieces import Sieve, find_pieces, sightings
from .stage import Stage
from .stills import gather

_MANY = 300  # objects
_HIDDEN_A_FRAME = 70  # hiding takes longer the more objects there are, so a short shot of a vast scene is not worth it


class Scenery:
    """Made at the first frame, and then told of every frame, that one included.

    `volumes` only mark out space. `unit` is roughly the length in the scene of an excerpt unit.
    """

    def __init__(self, stage: Stage, shot: Shot, cast: Cast, volumes: set[Object], unit: float) -> None:
        self._stage, self._movers = stage, MoverRecorder(len(stage.frames), unit, stage.changing.deforming)
        self._ignored, self._glass = objects_in(shot.ignore), objects_in(shot.see_through)
        target, self._left_out = cast.target, volumes | _harmless(cast)
        self._restless = {*stage.changing.moving, *stage.changing.deforming, *stage.presence.blinking}
        self._restless |= target.parts if target.bone else set()

        pieces = find_pieces(stage.graph, self._is_followed)
        for piece in pieces:
            self._movers.follow(stage.graph, piece, target.bones if target.bone and piece.owner in target.parts else ())
        deforming = [obj for obj in stage.changing.deforming if self._is_followed(obj, obj)]
        for obj in sorted(set(deforming) - {piece.owner for piece in pieces}, key=attrgetter("name_full")):
            if obj.type == "MESH" and not obj.particle_systems:
                self._movers.await_faces(obj)
        self._watched = {piece.owner for piece in pieces if piece.instance}
        self._watched |= set(filter(_may_spawn, deforming)) - self._instancers(lambda _, one: one in self._ignored)
        if self._watched:
            self._movers.watch(lambda owner, source: owner in self._watched and self._is_followed(owner, source))

    def record(self, graph: Depsgraph) -> None:
        self._movers.record(graph)

    def idle(self, instances_are_listed: bool) -> set[Object]:
        """Objects that the timeline steps faster without.

        Blender spends time on each object at each frame, still or not, and can only list all instances or none.
        """
        idle, objects = self._movers.boxed, bpy.context.view_layer.objects
        if _MANY < len(objects) < _HIDDEN_A_FRAME * len(self._stage.frames):
            idle |= {obj for obj in objects if obj.type in ("MESH", "EMPTY") and not obj.modifiers} - self._restless
        if self._watched or instances_are_listed:
            idle |= self._instancers(lambda owner, _: owner not in self._restless or owner in self._ignored)
        return set(filterfalse(_is_felt, idle)) - self._watched - self._stage.presence.blinking

    def obstacles(
        self, from_world: Floats, reach: Reach, numbers: Mapping[Object, int]
    ) -> tuple[list[Obstacle], float]:
        """Those within reach, and how far the set goes. `numbers` has the subject that an object is a part of."""
        stills, horizon = gather(self._stage.graph, self._is_still, from_world, reach)
        found = [(owner, source, Obstacle(owner.name, mesh, matrix[None])) for owner, source, mesh, matrix in stills]
        obstacles = [
            replace(one, subject=GLASS if {owner, source} & self._glass else numbers.get(owner, NOBODY))
            for owner, source, one in [*found, *self._moving(from_world, reach)]
        ]
        return obstacles, horizon

    def notes(self) -> Iterator[str]:
        return self._movers.snapshots.notes()

    def _instancers(self, counts: Sieve) -> set[Object]:
        return {owner for owner, _, entry in sightings(self._stage.graph, counts) if entry.is_instance}

    def _moving(self, from_world: Floats, reach: Reach) -> Iterator[tuple[Object, Object, Obstacle]]:
        for owner, source, one in self._movers.obstacles(from_world):
            is_placed = np.isfinite(one.matrices).all(axis=(1, 2))  # a render shows nothing where a matrix has NaN
            if not is_placed.any():
                continue
            matrices = np.where(is_placed[:, None, None], one.matrices, one.matrices[is_placed.argmax()])
            present = one.present & is_placed & self._stage.presence.of(owner, source)
            one = replace(one, matrices=once(matrices), present=once(present))
            if reach.meets(*one.extents()).any():
                yield owner, source, one

    def _counts(self, owner: Object, source: Object) -> bool:
        ignored = owner in self._left_out or owner in self._ignored or source in self._ignored
        return not ignored and self._stage.renders(owner, source)

    def _is_followed(self, owner: Object, source: Object) -> bool:
        return (owner in self._restless or source in self._restless) and self._counts(owner, source)

    def _is_still(self, owner: Object, source: Object) -> bool:
        return owner not in self._restless and source not in self._restless and self._counts(owner, source)


def _harmless(cast: Cast) -> set[Object]:
    """What is all target, and so could only ever hide another subject."""
    target = cast.target
    if target.bone:
        carried = {part for part in target.parts if part.parent == target.rig and part.parent_type == "BONE"}
        return {part for part in carried if target.rig.pose.bones.find(part.parent_bone) in target.bones}
    return set(target.parts) if len(cast.characters) == 1 else set()


def _is_felt(obj: Any) -> bool:
    """Whether a simulation could miss it."""
    pushes = obj.rigid_body or obj.rigid_body_constraint or (obj.field and obj.field.type != "NONE")
    return bool(pushes) or any(modifier.type in ("COLLISION", "FLUID", "DYNAMIC_PAINT") for modifier in obj.modifiers)


def _may_spawn(obj: Any) -> bool:
    """Whether instances may appear that the first frame does not have."""
    systems: Sequence[Any] = obj.particle_systems
    return (
        obj.type in ("CURVE", "SURFACE", "FONT", "META")
        or any(modifier.type == "NODES" for modifier in obj.modifiers)
        or any(system.settings.render_type in INSTANCING for system in systems)
    )
