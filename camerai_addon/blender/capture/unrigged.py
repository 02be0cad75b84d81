"""Reads a body whose motion is in its vertices, and makes its face and its front from how those move."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...anatomy.assembly import is_a_body
from ...anatomy.facing import own_front
from ...anatomy.head import skull_of
from ...anatomy.unrigged import Poses, RigidPart, build_of
from ...geometry.arrays import Floats, transform
from ...geometry.pose import rigid_motions, rotations_of
from ...scene.face import Face
from ...scene.subject import HEAD
from ..data.character import Character, moves_itself
from ..data.vertex_animation import has_vertex_animation
from .anatomy import JointedAnatomy, face_on
from .pieces import Piece, Stage, revisit, vertices_now
from .skin import Skin

_ANIMATED = 0.3  # the least share of a skin whose vertices move, in a body that goes by those
_POSES = 12  # frames at which the skin is read, beside the current one


class UnriggedAnatomy:
    """The head and the trunk of a body with no rig. Make it at the frame that the skin was read at.

    Its `fit_spots`, which the motions are fitted to, must be traced. `head` is the object that has most of the head.
    """

    def __init__(self, stage: Stage, character: Character, pieces: Sequence[Piece], skin: Skin, forward: str) -> None:
        axes = rotations_of(np.array([character.root.evaluated_get(stage.graph).matrix_world]))
        vertices = np.concatenate([transform(piece.matrix, piece.mesh.vertices) for piece in pieces])
        jointed = JointedAnatomy(character, pieces, skin, 0)
        named = jointed.parts[HEAD] if jointed.head else None
        rigid = [index for index, piece in enumerate(pieces) if piece.source not in stage.deforming]
        props = [index for index in rigid if moves_itself(pieces[index].source)]
        poses = Poses(_poses(stage, pieces, skin), vertices, np.isin(skin.pieces, props), named)
        self._build = build_of(poses, axes[0] @ own_front(axes, forward), forward != "auto")
        self._spots = poses.spots[self._build.pose]
        self._is_worn = skin.is_worn
        self.parts = self._build.parts
        self.fit_spots = np.union1d((self._build.head or self._build.trunk).fit_spots, self._build.trunk.fit_spots)
        largest = pieces[int(np.bincount(skin.pieces[self.parts[HEAD]]).argmax())]
        self.head = (jointed.head or largest).source

    def axes(self, traced: Floats) -> Floats:
        """The trunk's front, left and up as columns (n, 3, 3), from the places (n, a, 3) of the fit spots."""
        return self._motions(self._build.trunk, traced)[:, :3, :3] @ self._build.trunk.axes.T

    def face(self, traced: Floats) -> Face | None:
        """The face in the world, from the places (n, a, 3) of the fit spots."""
        if not (head := self._build.head):
            return None
        skull = skull_of(self._spots[self.parts[HEAD]], head.axes, self._is_worn[self.parts[HEAD]])
        stature = float(np.ptp(self._spots @ self._build.trunk.axes[::2].T, axis=0).max())
        face = face_on(self._motions(head, traced), head.axes, skull, stature, self.head.name)
        return replace(face, is_guess=self._build.is_guess)

    def _motions(self, part: RigidPart, traced: Floats) -> Floats:
        return rigid_motions(self._spots[part.fit_spots], traced[:, np.searchsorted(self.fit_spots, part.fit_spots)])


def moves_by_its_vertices(stage: Stage, pieces: Sequence[Piece], skin: Skin) -> bool:
    """Whether some pieces make a body, and the vertices move in so much of it that no object tells how it is turned."""
    sources = [piece.source for piece in pieces]
    animated = [index for index, obj in enumerate(sources) if obj in stage.deforming and has_vertex_animation(obj)]
    if np.isin(skin.pieces, animated).mean() < _ANIMATED:
        return False
    return is_a_body([pieces[index].mesh.moved(pieces[index].matrix) for index in animated])


def _poses(stage: Stage, pieces: Sequence[Piece], skin: Skin) -> Floats:
    """The spots (s, k, 3) at the current frame, and at some later ones. The current frame comes back."""
    scene = bpy.context.scene
    current = scene.frame_current
    poses = [skin.places]
    for frame in np.unique(np.linspace(current, stage.frames[-1], _POSES + 1).astype(int))[1:].tolist():
        scene.frame_set(frame)
        places = poses[-1].copy()
        for piece, evaluated, matrix in revisit(stage.graph, pieces):
            vertices = vertices_now(evaluated)
            if len(vertices) == len(piece.mesh.vertices):
                own = skin.pieces == pieces.index(piece)
                corners = transform(np.array(matrix), vertices[skin.vertices[own]])
                places[own] = np.einsum("ki,kij->kj", skin.weights[own, 0], corners)
        if np.isfinite(places).all():
            poses.append(places)
    scene.frame_set(current)
    return np.array(poses)
