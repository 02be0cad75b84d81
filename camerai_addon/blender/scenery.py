"""The obstacles in a scene, followed frame by frame."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ..errors import CameraiError
from ..geometry.arrays import Floats, transform
from ..geometry.obstacles import Mesh, Obstacle
from .character import skinning_rig
from .pieces import Piece, as_array, find_pieces, revisit
from .timeline import Changing, go_to_start, rendered_objects, visiting

_SKIN_SAMPLES = 4000  # vertices of a character that its bones' boxes are fitted to


class SceneryRecorder:
    """Made at the first frame, and then told of every frame, that one included."""

    def __init__(self, graph: Depsgraph, pieces: Sequence[Piece], changing: Changing) -> None:
        self._boxes: dict[Object, list[tuple[str, int, Mesh]]] = defaultdict(list)
        self._poses: dict[Object, list[Floats]] = defaultdict(list)
        self._rigid = []
        for piece in pieces:
            rig = skinning_rig(piece.source) if piece.source in changing.deforming and not piece.instance else None
            if rig and (boxes := list(_bone_boxes(graph, piece, rig))):
                self._boxes[rig] += boxes
            else:
                self._rigid.append(piece)
        restless = changing.moving | changing.deforming
        self._moving = [piece for piece in self._rigid if piece.owner in restless or piece.source in restless]
        self._frames = 0

    def record(self, graph: Depsgraph) -> None:
        if self._frames and self._moving:
            found = {piece: matrix.copy() for piece, _, matrix in revisit(graph, self._moving)}
            for piece in self._moving:
                piece.matrices.append(found.get(piece, piece.matrices[-1]))
        for rig in self._boxes:
            self._poses[rig].append(_bone_matrices(rig.evaluated_get(graph)))
        self._frames += 1

    def obstacles(self, from_world: Floats) -> list[Obstacle]:
        welded = {mesh: mesh.welded() for mesh in {piece.mesh for piece in self._rigid}}
        placed = [(piece.owner.name, welded[piece.mesh], as_array(piece.matrices)) for piece in self._rigid]
        for rig, boxes in self._boxes.items():
            poses = np.array(self._poses[rig])
            placed += [(name, box, poses[:, bone]) for name, bone, box in boxes]
        return [
            Obstacle(name, mesh, from_world @ (matrices[:1] if (matrices == matrices[0]).all() else matrices))
            for name, mesh, matrices in placed
        ]


def whole_set() -> tuple[Mesh, Floats]:
    """Everything in the open scene that stands still, as one mesh in metres, and where the 3D cursor is in it."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    metres = np.diag([*[scene.unit_settings.scale_length] * 3, 1])
    with visiting(scene, layer):
        changing = go_to_start(scene, scene.frame_current)
        pieces = find_pieces(bpy.context.evaluated_depsgraph_get(), rendered_objects(layer))
    still = [piece for piece in pieces if piece.owner not in changing.moving and not skinning_rig(piece.source)]
    if not still:
        raise CameraiError(f"{bpy.data.filepath} has no still geometry to walk on")
    mesh = Mesh.joined([piece.mesh.moved(metres @ as_array(piece.matrices)[0]) for piece in still])
    return mesh, transform(metres, np.array(scene.cursor.location))


def _bone_matrices(rig: Object) -> Floats:
    """Each bone's matrix in the world, (bones, 4, 4)."""
    matrices = np.empty((len(rig.pose.bones), 4, 4), np.float32)
    rig.pose.bones.foreach_get("matrix", matrices.ravel())
    return np.array(rig.matrix_world) @ matrices.swapaxes(1, 2)


def _bone_boxes(graph: Depsgraph, piece: Piece, rig: Object) -> Iterator[tuple[str, int, Mesh]]:
    """A box in each bone's own space round the skin that follows it most. Re-reading the mesh would take minutes."""
    evaluated: Any = piece.source.evaluated_get(graph)
    bones = [rig.pose.bones.find(group.name) for group in piece.source.vertex_groups]
    vertices, skins = evaluated.data.vertices, defaultdict(list)
    for index in range(0, len(vertices), 1 + len(vertices) // _SKIN_SAMPLES):
        pulls = [(tie.weight, bones[tie.group]) for tie in vertices[index].groups if tie.group < len(bones)]
        if pulls := [pull for pull in pulls if pull[1] >= 0]:
            skins[max(pulls)[1]].append(index)
    to_bones = np.linalg.pinv(_bone_matrices(rig.evaluated_get(graph))) @ as_array(piece.matrices)[0]
    for bone, indices in skins.items():
        skin = transform(to_bones[bone], piece.mesh.vertices[indices])
        yield piece.owner.name, bone, Mesh.box(skin.min(axis=0), skin.max(axis=0))
