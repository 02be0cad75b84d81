"""Measures a body from recorded matrices alone, without its meshes."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Floats, Ints, batches
from ...geometry.obstacles import DIRECTIONS
from ...scene.subject import WHOLE
from ..data.character import skinning_rig
from .bones import leading_bones
from .motion import Motion
from .pieces import Piece
from .skin import Measures, Skin
from .skinning import bind
from .stage import Stage

_SAMPLED = 4000  # vertices of a skinned mesh, among which its outermost are sought
_FEW = 100  # vertices, which are all kept
_FRAMES_AT_ONCE = 64
_SPOTS_AT_ONCE = 256


class PosedPiece:
    """The points of one piece that tell its reach, and its share of the skin's spots."""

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
    """The measures of no piece at all, for boxes along `axes` (n, 3, 3). Their reaches are inside out."""
    turns = skin.turns(len(axes)) if skin else {}
    reaches = {part: np.tile([[np.inf], [-np.inf]], (len(axes), 1, 3)) for part in (WHOLE, *turns)}
    return Measures(axes, reaches, {part: np.empty((*tried.shape, 3, 3)) for part, tried in turns.items()})


def with_posed(measures: Measures, motion: Motion, pieces: Sequence[PosedPiece], skin: Skin | None) -> Measures:
    """The measures with some more pieces in them."""
    reaches = dict(measures.reaches)
    spots = {part: own.copy() for part, own in measures.spots.items()}
    tried = skin.turns(len(measures.axes)) if skin else {}
    for piece in pieces:
        matrices = piece.bound.matrices(motion)
        along_axes = measures.axes.swapaxes(1, 2) @ matrices
        for part, reach in reaches.items():
            reaches[part] = widest([reach, reach_of(along_axes, piece.outlines[part])])
        for part, turns in tried.items():
            _place_spots(spots[part], turns, piece, matrices)
    # Where all of its geometry has gone, a body keeps its last reach.
    is_there = ~np.isposinf(reaches[WHOLE][:, 0]).all(axis=1)
    reaches[WHOLE] = reaches[WHOLE][np.maximum.accumulate(np.where(is_there, np.arange(len(is_there)), 0))]
    return Measures(measures.axes, reaches, spots)


def reach_of(matrices: Floats, rows: Floats) -> Floats:
    """The least and most (n, 2, 3) that matrices (n, 3, w) make of any of the rows (k, w)."""
    reach = np.empty((len(matrices), 2, 3))
    columns = np.ascontiguousarray(rows.T)
    for frames in batches(len(matrices), _FRAMES_AT_ONCE):
        points = matrices[frames].reshape(-1, len(columns)) @ columns
        reach[frames, 0] = points.min(axis=1, initial=np.inf).reshape(-1, 3)
        reach[frames, 1] = points.max(axis=1, initial=-np.inf).reshape(-1, 3)
    return reach


def widest(reaches: Sequence[Floats]) -> Floats:
    """The reach (n, 2, 3) that takes in several."""
    stacked = np.array(reaches)
    return np.stack([stacked[:, :, 0].min(axis=0), stacked[:, :, 1].max(axis=0)], axis=1)


def _place_spots(spots: Floats, turns: Ints, piece: PosedPiece, matrices: Floats) -> None:
    """Fills in those of the spots (n, k, 3, 3) that are on the piece. `turns` (n, k) says which spot each is."""
    if not len(piece.spots):
        return
    rows = np.searchsorted(piece.spots, turns).clip(max=len(piece.spots) - 1)
    is_own = piece.spots[rows] == turns
    for frames in batches(len(turns), 1 + _SPOTS_AT_ONCE // turns.shape[1]):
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
        sampled = every[:: 1 + len(vertices) // _SAMPLED]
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
    for directions in batches(len(DIRECTIONS), 1 + 1_000_000 // len(points)):
        along = DIRECTIONS[directions].astype(np.float32) @ columns
        found += [along.argmin(axis=1), along.argmax(axis=1)]
    return np.concatenate(found)
