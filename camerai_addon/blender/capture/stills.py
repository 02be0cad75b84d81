"""The geometry that never changes. It is read once, after the timeline has shown where the shot goes."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats, length, transform
from ...geometry.obstacles import Mesh, Obstacle, boxes_round, extent_of, merged
from ...geometry.reach import Reach
from ...scene import limits
from ...support.errors import CameraiError
from ..data.character import skinning_rig
from ..data.meshes import Matrices, fog_of, read_mesh, read_vertices, triangle_count
from ..data.timeline import go_to_start, visiting
from .movers import Found
from .pieces import PieceFilter, in_renders, sightings

_WORTH_TRIMMING = 50_000  # triangles of one mesh


@dataclass
class _Shared:
    """One of Blender's evaluated meshes, and the owner and source of each place where it stands."""

    data: Any
    fog: tuple[bool, ...]
    users: list[tuple[Object, Object]] = field(default_factory=list)
    matrices: Matrices = field(default_factory=Matrices)


def gather(graph: Depsgraph, counts: PieceFilter, from_world: Floats, reach: Reach) -> tuple[list[Found], float]:
    """The still obstacles within reach, and how far from the origin the whole set ends, both in excerpt space."""
    meshes = list(_shared_meshes(graph, counts))
    if not meshes:
        return [], 0.0
    places = [shared.matrices.stacked() for shared in meshes]
    users = [len(matrices) for matrices in places]
    extents = np.repeat([extent_of(read_vertices(shared.data)) for shared in meshes], users, axis=0)
    low, high = boxes_round(extents, from_world @ np.concatenate(places))
    horizon = float(length(np.maximum(-low, high)).max())
    in_reach = np.split(reach.meets(low, high), np.cumsum(users)[:-1])

    near = []
    instances: Counter[str] = Counter()
    for shared, matrices, is_near in zip(meshes, places, in_reach, strict=True):
        if len(within := np.flatnonzero(is_near)):
            near.append((shared, within, matrices[within]))
            instances.update(shared.users[index][0].name for index in within.tolist())
    limits.check_limit(instances, limits.MOST_INSTANCES, "objects and instances within reach")

    stills = []
    triangles: Counter[str] = Counter()
    for shared, within, matrices in sorted(near, key=lambda entry: -triangle_count(entry[0].data)):
        mesh = read_mesh(shared.data, shared.fog)
        if len(within) == 1 and len(mesh.triangles) > _WORTH_TRIMMING:
            mesh = reach.trimmed(mesh, from_world @ matrices[0])
        triangles[shared.users[within[0]][1].name] += len(mesh.triangles)
        limits.check_limit(triangles, limits.MOST_TRIANGLES, "triangles within reach")
        if len(mesh.triangles):
            if len(mesh.vertices) > len(mesh.triangles):  # a surface that is not split has about half as many
                mesh = mesh.welded()
            for index, in_world, matrix in zip(within, matrices, from_world @ matrices, strict=True):
                owner, source = shared.users[index]
                stills.append(Found(owner, source, Obstacle(owner.name, mesh, matrix[None], in_world=in_world)))
    return stills, horizon


def whole_set() -> tuple[Mesh, Floats]:
    """Everything in the open scene that stands still, as one mesh in metres, and where the 3D cursor is in it."""
    scene = bpy.context.scene
    layer = bpy.context.view_layer
    metres = np.diag([*[scene.unit_settings.scale_length] * 3, 1])
    with visiting(scene, layer):
        moving = go_to_start(scene, scene.frame_current).moving
        renders = in_renders(layer)

        def counts(owner: Object, source: Object) -> bool:
            return renders(owner, source) and owner not in moving and not skinning_rig(source)

        stills, _ = gather(
            bpy.context.evaluated_depsgraph_get(), counts, metres, Reach.around(np.zeros((1, 1, 3)), np.inf)
        )
    if not stills:
        raise CameraiError(f"{bpy.data.filepath} has no still geometry to walk on")
    mesh = merged([still.obstacle for still in stills])
    return mesh, transform(metres, np.array(scene.cursor.location))


def _shared_meshes(graph: Depsgraph, counts: PieceFilter) -> Iterator[_Shared]:
    meshes: dict[Hashable, _Shared] = {}
    by_source: dict[Hashable, _Shared] = {}  # materials may belong to the object, and are slow to look through
    for owner, source, entry in sightings(graph, counts):
        data = entry.object.data
        key = (source, data.as_pointer())
        if key not in by_source:
            fog = fog_of(entry.object)
            by_source[key] = meshes.setdefault((data.as_pointer(), fog), _Shared(data, fog))
        shared = by_source[key]
        shared.users.append((owner, source))
        shared.matrices.append(entry.matrix_world)
    return (shared for shared in meshes.values() if triangle_count(shared.data))
