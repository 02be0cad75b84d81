"""The box round a character and the way it faces at each frame, its size, and the frame to read it at."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.facing import axis_of_travel, front_of_hips, fronts_of_rolling, headings, own_front
from ...anatomy.figure import Figure, Shape, at_full_size
from ...geometry.arrays import Floats, homogeneous, transform
from ...geometry.obstacles import UNIT_CORNERS, Mesh, box_corners, extent_of
from ...geometry.pose import rotations_of, yaw_matrices
from ...geometry.surface import spots_in_boxes
from ...scene.limits import check_each_frame
from ...scene.subject import HEAD, WHOLE
from ..data.character import DRAWINGS, Character, skinning_rig, with_leaders
from ..data.curves import all_curves
from .anatomy import JointedAnatomy, RigAnatomy
from .bones import Limb, bone_matrices, limbs_of, skeleton_at_rest
from .head_rig import head_rig_of
from .motion import Motion, from_rest, joints, shown_bones
from .pieces import Piece, Stage
from .skin import Measures, PosedPiece, Skin, Tracer, blank_measures, extent_under, follows_matrices, widest, with_posed
from .unrigged import UnriggedAnatomy, moves_by_its_vertices

_BODILESS = (UNIT_CORNERS - [0.5, 0.5, 0]) / [3, 3, 1]  # a box of a person's proportions, standing on the origin

_OUTSIZE = 2.0  # times the length of the body proper, from its middle

_TRIED = 16  # frames, beside the first, at which a body that grows is measured
_STUNTED = 0.2  # of its greatest scale: a body that is smaller than this at the first frame is read at another


class Body:
    """Makes a character's figure from the recorded motion of its `objects` and `bones`. It reads the current frame.

    The box lies along the root's own axes, round the meshes, or round the bones where there is no mesh. Where `parts`
    is None, the body is taken to fill its box, and its head is not looked for. `size` is the whole's longest side.
    """

    def __init__(
        self, stage: Stage, character: Character, pieces: Sequence[Piece], forward: str, parts: Collection[str] | None
    ) -> None:
        self.character = character
        self.pieces = pieces
        self.size = _size_of(stage.graph, character, pieces)
        self._forward = forward
        self._is_drawn = any(piece.source.type in DRAWINGS for piece in pieces)
        rig = character.rig
        skeleton = skeleton_at_rest(rig) if rig else None
        self._hips = skeleton.left_and_right if skeleton else None
        self._outline = skeleton.outline if skeleton and not pieces else []
        self._shell = pieces[0].mesh if _is_one_rigid_mesh(stage, character, pieces) and not parts else None
        self._skin = None
        if pieces and parts is not None and not self._shell:
            self._skin = Skin.of(stage.graph, character, pieces)

        self.objects = {obj for obj in (character.root, rig, character.instancer) if obj}
        self.bones = {(rig, bone) for bone in [*self._outline, *(self._hips or ())]}
        self._anatomy: RigAnatomy | JointedAnatomy | UnriggedAnatomy | None = None
        fit_spots = np.empty(0, int)
        if rig and rig.pose.bones and parts is not None:
            self._anatomy = RigAnatomy(stage.graph, character, self._skin, forward)
            self.bones |= {(rig, bone) for bone in self._anatomy.bones}
        elif self._skin and moves_by_its_vertices(stage, pieces, self._skin):
            self._anatomy = UnriggedAnatomy(stage, character, pieces, self._skin, forward)
            fit_spots = self._anatomy.fit_spots
        elif self._skin:
            self._anatomy = JointedAnatomy(character, pieces, self._skin, stage.graph.scene.frame_current)
            if self._anatomy.head:
                self.objects.add(self._anatomy.head.source)
        self._head = head_rig_of(stage.graph, character, pieces, self._skin) if self._skin and rig else None
        if self._head:
            self.objects.add(self._head.rig)
            self.bones |= {(self._head.rig, bone) for bone in self._head.bones}
        if self._skin and parts:
            found = self._head.parts(self._anatomy.parts) if self._head else self._anatomy.parts
            self._skin = self._skin.with_parts({part: found[part] for part in found if part in (*parts, HEAD)})

        self._posed: list[PosedPiece] = []
        traced = {}
        for index, piece in enumerate(pieces):
            if follows_matrices(stage, piece) and not len(fit_spots):
                self._posed.append(PosedPiece(stage, piece, self._skin, index))
            else:
                traced[piece] = index
        self.tracer = Tracer(stage, character.root, traced, self._skin, fit_spots) if traced else None
        self.objects |= {piece.holder for piece in self._posed}
        self.bones |= {(piece.holder, bone) for piece in self._posed for bone in piece.bones.tolist()}

    def figure(self, motion: Motion, size: float, fps: float) -> Figure:
        """The character at each frame. One with no body at all is upright and `size` tall."""
        matrices = self._matrices(motion)
        check_each_frame(matrices, "transform", self.character.name, motion.frames)
        axes = rotations_of(matrices)
        origins = matrices[:, :3, 3]
        measures = self._measures(motion, axes)
        if not measures:
            figure = self._faced(Figure({}, np.empty(0)), motion, axes, origins, size, fps)
            upright = size * _BODILESS @ yaw_matrices(-headings(figure.fronts))
            return figure._replace(shapes={WHOLE: Shape(origins[:, None] + upright)})

        check_each_frame(measures.extents[WHOLE], "pose or shape", self.character.name, motion.frames)
        shapes = {}
        for part, extent in measures.extents.items():
            box = box_corners(extent[:, 0], extent[:, 1]) @ measures.axes.swapaxes(1, 2)
            spots = spots_in_boxes(box, _in_unit_cube(self._shell)) if self._shell else measures.spots.get(part)
            shapes[part] = Shape(box, spots)
        longest = float(np.ptp(measures.extents[WHOLE], axis=1).max()) or size
        figure = self._faced(Figure(shapes, np.empty(0)), motion, axes, shapes[WHOLE].box.mean(axis=1), longest, fps)
        if self._head:
            figure = figure._replace(face=self._head.face(motion, figure.fronts))
        return at_full_size(figure, origins)

    def _faced(self, figure: Figure, motion: Motion, axes: Floats, centres: Floats, size: float, fps: float) -> Figure:
        """The figure with its fronts and its face. The root has `axes` (n, 3, 3), and the body `centres` (n, 3)."""
        if isinstance(self._anatomy, UnriggedAnatomy):
            axes = self._anatomy.axes(self.tracer.places)
            face = self._anatomy.face(self.tracer.places)
            fronts = None if face or self._forward != "auto" else fronts_of_rolling(axes, centres, size, fps)
            return figure._replace(fronts=axes[..., 0] if fronts is None else fronts, sways=bool(face), face=face)

        rig = self._anatomy if isinstance(self._anatomy, RigAnatomy) else None
        is_auto = self._forward == "auto"
        if self._hips and is_auto:
            fronts = front_of_hips(*joints(motion, self.character, self._hips).swapaxes(0, 1))
            return figure._replace(fronts=fronts, sways=True, face=rig.face(motion, None) if rig else None)

        has_trunk = is_auto and rig is not None and rig.trunk is not None
        if has_trunk:
            axes = rotations_of(from_rest(motion, self.character, rig.trunk))
        front = rig.front if has_trunk else None
        # A drawing is flat, and a passenger goes the way of the vehicle, whichever way they face.
        goes_ahead = is_auto and not (self._is_drawn or self.character.bone or self.character.is_carried)
        if front is None and goes_ahead:
            front = axis_of_travel(axes, centres, size)
        is_assumed = front is None and is_auto
        if front is None:
            front = own_front(axes, self._forward)
        fronts = fronts_of_rolling(axes, centres, size, fps) if is_auto and not self.character.bone else None
        if fronts is None:
            fronts = axes @ front

        face = None
        if isinstance(self._anatomy, JointedAnatomy):
            face = self._anatomy.face(motion, fronts)
        elif rig:
            face = rig.face(motion, front)
        if face and is_assumed:
            face = replace(face, is_guess=True)
        return figure._replace(fronts=fronts, sways=has_trunk, face=face)

    def _matrices(self, motion: Motion) -> Floats:
        """The matrices (n, 4, 4) whose axes the box lies along."""
        return motion.matrices(self.character.root)

    def _measures(self, motion: Motion, axes: Floats) -> Measures | None:
        if self._posed or self.tracer:
            traced = self.tracer.measures if self.tracer else blank_measures(axes, self._skin)
            return with_posed(traced, motion, self._posed, self._skin)
        if not self._outline:
            return None
        along_axes = joints(motion, self.character, self._outline) @ axes
        return Measures(axes, {WHOLE: np.stack([along_axes.min(axis=1), along_axes.max(axis=1)], axis=1)}, {})


class BoneBody(Body):
    """The body of one bone and those under it. Its box is round their skin, and turns with the bone.

    One that no skin follows, such as a control, gets a cube of its own length.
    """

    def __init__(self, stage: Stage, character: Character, pieces: Sequence[Piece], forward: str) -> None:
        super().__init__(stage, character, (), forward, None)
        self.pieces = pieces
        self.size = _size_of(stage.graph, character, pieces)
        rig: Any = character.rig
        self._bone = rig.pose.bones.find(character.bone)
        limbs = [limb for piece in pieces for limb in limbs_of(stage.graph, piece, rig)]
        self._limbs = [limb for limb in limbs if limb.bone in character.bones]
        self.has_skin = bool(self._limbs)
        if not self._limbs:
            half = rig.pose.bones[self._bone].bone.length / 2
            self._limbs = [Limb(self._bone, Mesh.box(half * np.array([-1, 0, -1]), half * np.array([1, 2, 1])))]
        self.bones |= {(rig, self._bone), *((rig, limb.bone) for limb in self._limbs)}

    def _matrices(self, motion: Motion) -> Floats:
        return from_rest(motion, self.character, self._bone)

    def _measures(self, motion: Motion, axes: Floats) -> Measures:
        extents = []
        for bone, mesh in self._limbs:
            matrices = axes.swapaxes(1, 2) @ shown_bones(motion, self.character, [bone])[:, 0, :3]
            extents.append(extent_under(matrices, homogeneous(mesh.vertices)))
        return Measures(axes, {WHOLE: widest(extents)}, {})


def _is_one_rigid_mesh(stage: Stage, character: Character, pieces: Sequence[Piece]) -> bool:
    """Whether a character is only its root, which keeps its shape. Its spots then follow from its box."""
    if len(pieces) != 1 or pieces[0].instance:
        return False
    return pieces[0].source == character.root and character.root not in stage.deforming


def _in_unit_cube(mesh: Mesh) -> Floats:
    low, high = mesh.extent
    return ((mesh.vertices - low) / np.where(high > low, high - low, 1))[mesh.triangles]


def _size_of(graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> float:
    """The longest side of a character's pieces, or else of its skeleton. It is 0 where it has neither."""
    if pieces:
        points = np.concatenate([transform(piece.matrix, piece.mesh.vertices) for piece in pieces])
    elif character.rig and (outline := skeleton_at_rest(character.rig).outline):
        points = joints(Motion.now(graph, character.rig), character, outline)[0]
    else:
        return 0.0
    return float(np.ptp(extent_of(points), axis=0).max())


def outsize_advice(character: Character, pieces: Sequence[Piece]) -> Iterator[str]:
    """An effect that is parented to a character, such as rain, would be framed with it."""
    cores = [piece for piece in pieces if piece.owner == character.root or skinning_rig(piece.source)]
    if not cores or len(cores) == len(pieces):
        return
    boxes = {piece: transform(piece.matrix, box_corners(*piece.mesh.extent)) for piece in pieces}
    core = extent_of(np.concatenate([boxes[piece] for piece in cores]))
    reach = {piece: abs(box - core.mean(axis=0)).max() for piece, box in boxes.items()}
    farthest = max(pieces, key=reach.__getitem__)
    if reach[farthest] > _OUTSIZE * np.ptp(core, axis=0).max():
        name = farthest.owner.name
        yield f"{name} makes {character.name} far larger. If it is no part of it, put it in a collection to ignore."


def frame_to_read(stage: Stage, character: Character) -> int:
    """The first frame, unless the character is still to grow then. The timeline is left at the first frame."""
    frames = np.unique(np.linspace(stage.frames[0], stage.frames[-1], _TRIED + 1).astype(int)).tolist()
    if _scale(stage.graph, character) and not any(_starts_small(obj, frames) for obj in with_leaders([character.root])):
        return frames[0]
    scales = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        scales.append(_scale(stage.graph, character))
    bpy.context.scene.frame_set(frames[0])
    return frames[0] if scales[0] >= _STUNTED * max(scales) else frames[int(np.argmax(scales))]


def _scale(graph: Depsgraph, character: Character) -> float:
    """How large the character's root, or the usual one of its bones, is at the current frame."""
    matrices = np.array([character.root.evaluated_get(graph).matrix_world])
    if character.rig and character.rig.pose.bones:
        matrices = np.array(character.instance_matrix(graph)) @ bone_matrices(character.rig.evaluated_get(graph))
    return float(np.median(np.cbrt(abs(np.linalg.det(np.nan_to_num(matrices))))))


def _starts_small(obj: Object, frames: Sequence[int]) -> bool:
    for curve in all_curves(obj):
        if curve.data_path.endswith("scale") and not curve.driver:
            scales = [abs(curve.evaluate(frame)) for frame in frames]
            if scales[0] < _STUNTED * max(scales):
                return True
    return False
