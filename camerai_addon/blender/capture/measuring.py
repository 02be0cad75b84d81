"""Measures a body at each frame: from recorded matrices where those tell all, and else on its evaluated meshes."""

from collections.abc import Mapping, Sequence

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats, Ints, batches, transform
from ...geometry.obstacles import DIRECTIONS
from ...scene.subject import WHOLE
from ..data.character import skinning_rig
from .bones import leading_bones, sample_of
from .motion import Motion, Recorder
from .pieces import Piece, Stage, revisit, vertices_now
from .skin import Measures, Skin, bind

_FEW = 100  # vertices, which are all kept
_AT_ONCE = 200_000  # numbers in one array, which then stays in the processor's cache


class PosedPiece:
    """The points of one piece that tell its extent, and its share of the skin's spots."""

    def __init__(self, stage: Stage, piece: Piece, skin: Skin | None, index: int) -> None:
        self.spots = np.flatnonzero(skin.pieces == index) if skin else np.empty(0, int)
        outermost = _outermost(stage, piece)
        corners = skin.vertices[self.spots] if skin else np.empty((0, 3), int)
        vertices = np.union1d(outermost, corners)
        self.bound = bind(stage.graph, piece, stage.changing, vertices)

        # These are rows as in `Bound.table`.
        table = self.bound.table
        self.outlines = {WHOLE: table[np.searchsorted(vertices, outermost)]}
        if skin:
            self.spot_rows = skin.weights[self.spots] @ table[np.searchsorted(vertices, corners)]
            for part in skin.members.keys() - {WHOLE}:
                self.outlines[part] = self.spot_rows[np.isin(self.spots, _outermost_spots(skin, part)), 0]


def blank_measures(axes: Floats, skin: Skin | None) -> Measures:
    """The measures of no piece at all, for boxes along `axes` (n, 3, 3). Their extents are inside out."""
    turns = skin.turns(len(axes)) if skin else {}
    extents = {part: np.tile([[np.inf], [-np.inf]], (len(axes), 1, 3)) for part in (WHOLE, *turns)}
    return Measures(axes, extents, {part: np.empty((*tried.shape, 3, 3)) for part, tried in turns.items()})


def with_posed(measures: Measures, motion: Motion, pieces: Sequence[PosedPiece], skin: Skin | None) -> Measures:
    """The measures with some more pieces in them."""
    extents = dict(measures.extents)
    spots = {part: own.copy() for part, own in measures.spots.items()}
    tried = skin.turns(len(measures.axes)) if skin else {}
    for piece in pieces:
        matrices = piece.bound.matrices(motion)
        along_axes = measures.axes.swapaxes(1, 2) @ matrices
        for part, extent in extents.items():
            extents[part] = widest([extent, extent_under(along_axes, piece.outlines[part])])
        for part, turns in tried.items():
            _place_spots(spots[part], turns, piece, matrices)
    # Where all of its geometry has gone, a body keeps its last extent.
    is_there = ~np.isposinf(extents[WHOLE][:, 0]).all(axis=1)
    extents[WHOLE] = extents[WHOLE][np.maximum.accumulate(np.where(is_there, np.arange(len(is_there)), 0))]
    return Measures(measures.axes, extents, spots)


def extent_under(matrices: Floats, rows: Floats) -> Floats:
    """The least and most (n, 2, 3) that matrices (n, 3, w) make of any of the rows (k, w)."""
    extent = np.empty((len(matrices), 2, 3))
    columns = np.ascontiguousarray(rows.T)
    for frames in batches(len(matrices), 1 + _AT_ONCE // (3 * len(rows) + 1)):
        points = matrices[frames].reshape(-1, len(columns)) @ columns
        extent[frames, 0] = points.min(axis=1, initial=np.inf).reshape(-1, 3)
        extent[frames, 1] = points.max(axis=1, initial=-np.inf).reshape(-1, 3)
    return extent


def widest(extents: Sequence[Floats]) -> Floats:
    """The extent (n, 2, 3) that takes in several."""
    stacked = np.array(extents)
    return np.stack([stacked[:, :, 0].min(axis=0), stacked[:, :, 1].max(axis=0)], axis=1)


def _place_spots(spots: Floats, turns: Ints, piece: PosedPiece, matrices: Floats) -> None:
    """Fills in those of the spots (n, k, 3, 3) that are on the piece. `turns` (n, k) says which spot each is."""
    if not len(piece.spots):
        return
    rows = np.searchsorted(piece.spots, turns).clip(max=len(piece.spots) - 1)
    is_own = piece.spots[rows] == turns
    for frames in batches(len(turns), 1 + _AT_ONCE // (turns.shape[1] * piece.spot_rows[0].size)):
        own_rows = piece.spot_rows[rows[frames]].reshape(len(rows[frames]), -1, matrices.shape[2])
        placed = (own_rows @ matrices[frames].swapaxes(1, 2)).reshape(*rows[frames].shape, 3, 3)
        np.copyto(spots[frames], placed, where=is_own[frames, :, None, None])


def _outermost(stage: Stage, piece: Piece) -> Ints:
    """The vertices that can be the farthest in some direction: of the whole mesh, and of each bone's part of it."""
    vertices = piece.mesh.vertices
    every = np.arange(len(vertices))
    if len(vertices) <= _FEW:
        return every
    groups = [every]
    if piece.source in stage.changing.deforming:
        sampled = sample_of(every)
        leaders = leading_bones(stage.graph, piece, skinning_rig(piece.source), sampled)
        groups += [sampled[leaders == bone] for bone in np.unique(leaders)]
    return np.unique(np.concatenate([group[_extremes(vertices[group])] for group in groups]))


def _outermost_spots(skin: Skin, part: str) -> Ints:
    """The spots of one part that can set its box: the outermost ones on each bone."""
    members = skin.members[part]
    groups = [members[skin.bones[members] == bone] for bone in np.unique(skin.bones[members])]
    return np.concatenate([group[_extremes(skin.places[group])] for group in groups])


def _extremes(points: Floats) -> Ints:
    """The indices of the points (k, 3) that go farthest in each of the directions, and in its opposite."""
    columns = np.ascontiguousarray(points.T, np.float32)
    found = []
    for directions in batches(len(DIRECTIONS), 1 + _AT_ONCE // len(points)):
        along = DIRECTIONS[directions].astype(np.float32) @ columns
        found += [along.argmin(axis=1), along.argmax(axis=1)]
    return np.concatenate(found)


class Tracer(Recorder):
    """Is made at the first frame, and then told of every frame, that one included.

    `pieces` has the index of each among those of the skin. Its `measures` leave out the body's other pieces.
    """

    def __init__(self, stage: Stage, root: Object, pieces: Mapping[Piece, int], skin: Skin | None) -> None:
        self.key = self  # it is kept with its body
        self.pieces = list(pieces)
        self.reads = {root, *(obj for piece in pieces for obj in (piece.owner, piece.source))}
        self.lists_instances = any(piece.instance for piece in pieces)
        self.measures = blank_measures(np.empty((len(stage.frames), 3, 3)), skin)
        self.size = sum(spots.nbytes for spots in self.measures.spots.values())
        self._frames = stage.frames
        self._deforming = stage.changing.deforming
        self._root = root
        self._skin = skin
        self._turns = skin.turns(len(stage.frames)) if skin else {}
        self._shares = {piece: np.flatnonzero(skin.pieces == index) for piece, index in pieces.items() if skin}
        self._triangles = skin.triangles.copy() if skin else np.empty((0, 3, 3))
        is_traced = np.isin(skin.pieces, list(pieces.values())) if skin else np.empty(0, bool)
        self._members = {part: spots[is_traced[spots]] for part, spots in skin.members.items()} if skin else {}

    def record(self, graph: Depsgraph) -> None:
        row = graph.scene.frame_current - self._frames[0]
        _, rotation, _ = self._root.evaluated_get(graph).matrix_world.decompose()
        axes = np.array(rotation.to_matrix())
        self.measures.axes[row] = axes
        extents = []
        for piece, evaluated, matrix in revisit(graph, self.pieces):
            vertices = vertices_now(evaluated) if piece.source in self._deforming else piece.mesh.vertices
            placing = np.array(matrix)
            if len(vertices):
                along_axes = axes.T @ placing[:3]
                extents.append(extent_under(along_axes[None, :, :3].astype(np.float32), vertices) + along_axes[:, 3])
            if self._skin:
                if len(vertices) != len(piece.mesh.vertices):  # the spots' triangles are no longer there
                    vertices = piece.mesh.vertices
                share = self._shares[piece]
                corners = vertices.take(self._skin.vertices[share].ravel(), axis=0)
                self._triangles[share] = transform(placing, corners).reshape(-1, 3, 3)
        if extents:
            self.measures.extents[WHOLE][row] = widest(extents)[0]
        for part, members in self._members.items():
            tried = self._turns[part][row]
            self.measures.spots[part][row] = self._skin.weights[tried] @ self._triangles[tried]
            if part != WHOLE and len(members):
                places = np.einsum("ki,kij->kj", self._skin.weights[members, 0], self._triangles[members])
                self.measures.extents[part][row] = extent_under(axes.T[None], places)[0]
