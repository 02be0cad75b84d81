"""Meshes whose motion is in their vertices, as from a cache, shape keys or nodes, and the bodies that they make up."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...anatomy.assembly import assembled, has_bulk
from ...anatomy.skeleton import words_of
from ...geometry.arrays import Floats, length, transform
from ...geometry.obstacles import Mesh, extent_of
from .curves import all_curves
from .meshes import read_mesh

CACHES = {"MESH_SEQUENCE_CACHE", "MESH_CACHE"}  # the modifiers that play a file
_TIMED_NODES = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput", "GeometryNodeBake"}
_SIMULATED = {"OCEAN", "FLUID", "WAVE", "EXPLODE"}

SLIGHT = 0.02  # of a mesh's size: as far as an animated shape key may move it, as those of a face do
_MUCH = 0.5  # the share of a mesh's vertices that no shape of a face moves
_KEYS_READ = 8  # since a cache in shape keys has one for each frame


def has_vertex_animation(obj: Any) -> bool:
    """Whether a cache, shape keys or nodes move the vertices of a mesh that has no rig, and is no simulated effect."""
    if obj.type != "MESH":
        return False
    keys = obj.data.shape_keys
    is_moved = False
    for modifier in obj.modifiers:
        if modifier.type in _SIMULATED or (modifier.type == "ARMATURE" and modifier.object):
            return False
        if modifier.show_render:
            is_moved = is_moved or modifier.type in CACHES or (modifier.type == "NODES" and _has_timed_nodes(modifier))
    return is_moved or bool(keys and keys.animation_data and _move_the_body(keys))


def follows_a_cache(obj: Any) -> bool:
    """Whether a cache moves an object as a whole."""
    return any(constraint.type == "TRANSFORM_CACHE" for constraint in obj.constraints)


def shape_of(key: Any) -> Floats:
    points = np.empty((len(key.data), 3), np.float32)
    key.data.foreach_get("co", points.ravel())
    return points


def _move_the_body(keys: Any) -> bool:
    """Whether shape keys move a mesh far, or move much of it. Those of a face do neither."""
    basis = shape_of(keys.reference_key)
    blocks = keys.key_blocks[1:]
    for block in blocks[:: 1 + len(blocks) // _KEYS_READ] if len(basis) else ():
        shifts = length(shape_of(block) - basis)
        if shifts.max() > SLIGHT * np.ptp(extent_of(basis), axis=0).max() or (shifts > 0).mean() > _MUCH:
            return True
    return False


def _has_timed_nodes(modifier: Any) -> bool:
    animation = modifier.id_data.animation_data
    if animation and any(curve.data_path.startswith(modifier.path_from_id()) for curve in all_curves(modifier.id_data)):
        return True
    return bool(modifier.node_group) and _depends_on_time(modifier.node_group)


def _depends_on_time(tree: Any) -> bool:
    if tree.animation_data or any(node.bl_idname in _TIMED_NODES for node in tree.nodes):
        return True
    return any(_depends_on_time(node.node_tree) for node in tree.nodes if getattr(node, "node_tree", None))


def mesh_now(obj: Object) -> Mesh:
    """An object's mesh in the world, as Blender last evaluated it."""
    graph = bpy.context.view_layer.depsgraph
    evaluated: Any = obj.evaluated_get(graph) if graph else obj
    return read_mesh(evaluated.data).moved(np.array(evaluated.matrix_world))


def meshes_now(objects: Iterable[Object]) -> list[Mesh]:
    """As `mesh_now`, for those of some objects that have faces, and no NaN."""
    return [mesh for mesh in map(mesh_now, objects) if len(mesh.triangles) and np.isfinite(mesh.vertices).all()]


def bodies_among(meshes: Collection[Object]) -> list[list[Object]]:
    """The meshes of each body, the main one first, by where they are now. Those under one parent are joined first."""
    children: dict[Object | None, dict[Object, None]] = defaultdict(dict)
    for obj in meshes:
        while obj:
            children[obj.parent][obj] = None
            obj = obj.parent
    extent = cache(lambda obj: extent_of(transform(np.array(obj.matrix_world), np.array(obj.bound_box))))
    is_bulky = cache(lambda obj: bool(own := meshes_now([obj])) and has_bulk(own))

    def under(top: Object | None) -> list[list[Object]]:
        units = [[top]] if top in meshes else []
        units += [unit for child in children[top] for unit in under(child)]
        if len(units) < 2:
            return units
        boxes: Floats = np.array([extent_of(np.vstack([extent(obj) for obj in unit])) for unit in units])
        bodies = assembled(boxes, lambda body: any(is_bulky(obj) for unit in body for obj in units[unit]))
        return [[obj for unit in body for obj in units[unit]] for body in bodies]

    return [sorted(body, key=_rank) for body in under(None)]


def _rank(obj: Any) -> tuple[bool, int, str]:
    return "body" not in words_of(obj.name), -len(obj.data.vertices), obj.name
