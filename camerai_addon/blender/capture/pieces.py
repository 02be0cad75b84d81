"""The meshes that a render shows, whether plain objects or instances, and the scene at a shot's first frame."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, ViewLayer

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh
from ..data.as_rendered import blinks, ever_meets_camera_rays, ever_rendered, rendered_branches, with_backgrounds
from ..data.character import DRAWINGS
from ..data.materials import Materials
from ..data.meshes import box_round_drawing, read_mesh, read_vertices
from ..data.timeline import go_to_start

# Whether a piece counts, by its owner and its source.
PieceFilter = Callable[[Object, Object], bool]


@dataclass(eq=False)
class Piece:
    """One mesh, as it was first seen. `owner` is the scene's object for it, and `source` the one it is an instance of.

    `instance` tells it from the owner's other instances, and is None for a plain object. Curves and text are instances
    of themselves.
    """

    owner: Object
    source: Object
    instance: Hashable | None
    mesh: Mesh
    matrix: Floats


def in_renders(layer: ViewLayer) -> PieceFilter:
    """A filter that passes the pieces which camera rays can meet at some frame."""
    tops = [one.layer_collection for _, one in with_backgrounds(layer.id_data, layer)]  # type: ignore[arg-type]
    branches = [branch for top in tops for branch, _ in rendered_branches(top)]
    members = {obj for branch in branches for obj in branch.collection.objects}
    if bpy.context.scene.render.engine == "CYCLES":  # only Cycles heeds Indirect Only, and not for a holdout
        indirect = {obj for branch in branches if branch.indirect_only for obj in branch.collection.objects}
        holdouts = {obj for branch in branches if branch.holdout for obj in branch.collection.objects}
        members -= {obj for obj in indirect - holdouts if not obj.is_holdout}
    owners = {obj for obj in members if ever_rendered(obj) and ever_meets_camera_rays(obj)}
    is_seen = cache(ever_meets_camera_rays)
    return lambda owner, source: owner in owners and is_seen(source)


def sightings(graph: Depsgraph, counts: PieceFilter) -> Iterator[tuple[Object, Object, Any]]:
    """The owner and source of each piece that counts, and Blender's entry for it, which lasts only until the next."""
    for entry in graph.object_instances:
        if (evaluated := entry.object).type == "MESH":
            source = evaluated.original
            owner = entry.parent.original if entry.is_instance else source
            if counts(owner, source) and entry.show_self:
                yield owner, source, entry


def instance_of(owner: Object, source: Object, entry: Any) -> Hashable | None:
    return (owner, source, *entry.persistent_id) if entry.is_instance else None


def instancers(graph: Depsgraph, counts: PieceFilter) -> set[Object]:
    """The objects that own an instance which counts."""
    return {owner for owner, _, entry in sightings(graph, counts) if entry.is_instance}


def find_pieces(graph: Depsgraph, counts: PieceFilter, particles: bool = True) -> list[Piece]:
    meshes: dict[Hashable, Mesh] = {}
    materials = Materials()
    pieces = []
    for owner, source, entry in sightings(graph, counts):
        if not particles and entry.particle_system:
            continue
        data = entry.object.data
        surfaces = materials.surfaces_of(entry.object)
        if (shared := (data.as_pointer(), surfaces)) not in meshes:
            meshes[shared] = read_mesh(data, surfaces)
        if len(meshes[shared].triangles):
            instance = instance_of(owner, source, entry)
            pieces.append(Piece(owner, source, instance, meshes[shared], np.array(entry.matrix_world)))
    return pieces


def vertices_now(evaluated: Any) -> Floats:
    """The vertices (v, 3) of a piece that deforms, at the current frame."""
    return box_round_drawing(evaluated).vertices if evaluated.type in DRAWINGS else read_vertices(evaluated.data)


def revisit(graph: Depsgraph, pieces: Sequence[Piece]) -> Iterator[tuple[Piece, Any, Any]]:
    """Each piece that still exists, with its evaluated object and matrix. Those last only until the next is given."""
    instances = {piece.instance: piece for piece in pieces if piece.instance}
    for piece in pieces:
        if not piece.instance:
            evaluated = piece.source.evaluated_get(graph)
            yield piece, evaluated, evaluated.matrix_world
    owners = {piece.owner for piece in instances.values()}
    if not owners:
        return
    for owner, source, entry in sightings(graph, lambda owner, _: owner in owners):
        if found := instances.get(instance_of(owner, source, entry)):
            yield found, entry.object, entry.matrix_world


class Stage(NamedTuple):
    """The scene at a shot's first frame. `renders` passes what a render can show; `blinking` objects come and go."""

    graph: Depsgraph
    frames: range
    renders: PieceFilter
    moving: set[Object]
    deforming: set[Object]
    blinking: frozenset[Object]
    materials: Materials

    @classmethod
    def at_start_of(cls, frames: range) -> Self:
        """Goes to the first frame. The timeline must be being visited."""
        moving, deforming = go_to_start(bpy.context.scene, frames[0])
        renders = in_renders(bpy.context.view_layer)
        blinking = frozenset(filter(blinks, bpy.data.objects))
        return cls(bpy.context.evaluated_depsgraph_get(), frames, renders, moving, deforming, blinking, Materials())
