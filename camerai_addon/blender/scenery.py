"""The obstacles in a scene, followed frame by frame."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ..errors import CameraiError
from ..geometry.arrays import Floats, transform
from ..geometry.obstacles import NOBODY, Mesh, Obstacle
from .bones import NO_BONE, bone_matrices, leading_bones
from .character import skinning_rig
from .pieces import Piece, as_array, find_pieces, revisit
from .presence import PresenceRecorder
from .timeline import Changing, go_to_start, rendered_objects, visiting

_SKIN_SAMPLES = 4000  # vertices of a character that its bones' boxes are fitted to


class SceneryRecorder:
    """Made at the first frame, and then told of every frame, that one included."""

    def __init__(self, graph: Depsgraph, pieces: Sequence[Piece], changing: Changing) -> None:
        self._boxes: dict[Object, list[tuple[Object, int, Mesh]]] = defaultdict(list)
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
            self._poses[rig].append(bone_matrices(rig.evaluated_get(graph)))
        self._frames += 1

    def obstacles(
        self, from_world: Floats, presence: PresenceRecorder, numbers: Mapping[Object, int]
    ) -> list[Obstacle]:
        """`numbers` has the subject that an object is a part of."""
        welded = {mesh: mesh.welded() for mesh in {piece.mesh for piece in self._rigid}}
        placed = [(piece.owner, welded[piece.mesh], as_array(piece.matrices), "") for piece in self._rigid]
        for rig, boxes in self._boxes.items():
            poses = np.array(self._poses[rig])
            placed += [(owner, box, poses[:, bone], rig.name_full) for owner, bone, box in boxes]
        return [
            Obstacle(
                owner.name,
                mesh,
                from_world @ _once(matrices),
                _once(presence.of(owner)),
                numbers.get(owner, NOBODY),
                rig,
            )
            for owner, mesh, matrices, rig in placed
            if presence.of(owner).any()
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


def _once(values: np.ndarray) -> np.ndarray:
    """Just the first, where all are the same."""
    return values[:1] if (values == values[0]).all() else values


def _bone_boxes(graph: Depsgraph, piece: Piece, rig: Object) -> Iterator[tuple[Object, int, Mesh]]:
    """A box in each bone's own space round the skin that follows it most. Re-reading the mesh would take minutes."""
    vertices = piece.mesh.vertices
    indices = np.arange(0, len(vertices), 1 + len(vertices) // _SKIN_SAMPLES)
    bones = leading_bones(graph, piece, rig, indices)
    to_bones = np.linalg.pinv(bone_matrices(rig.evaluated_get(graph))) @ as_array(piece.matrices)[0]
    for bone in np.unique(bones[bones != NO_BONE]).tolist():
        skin = transform(to_bones[bone], vertices[indices[bones == bone]])
        yield piece.owner, bone, Mesh.box(skin.min(axis=0), skin.max(axis=0))
