"""A character's surface at each frame: its extent, and spots on it.

Where recorded bones move a mesh as the Armature modifier would, it is posed from those. Any other is traced as the
timeline is stepped through.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.skeleton import NO_BONE, is_headwear, words_of
from ...geometry.arrays import Bools, Floats, Ints, batches, homogeneous, length, transform
from ...geometry.obstacles import DIRECTIONS
from ...geometry.surface import POOL, scatter_over_outline, spots_by_frame
from ...scene.subject import WHOLE
from ..data.character import DRAWINGS, Character, moves_itself, skinning_rig
from ..data.curves import is_animated
from ..data.vertex_animation import SLIGHT, shape_of
from .bones import bone_matrices, head_by_name, influences, leading_bones, rest_matrices, sample_of
from .motion import Motion, Recorder
from .pieces import Piece, Stage, revisit, vertices_now

FEWEST_SPOTS = 4  # that make a part

# Modifiers that do the same at every frame, or that change the surface too little to matter.
_PASSIVE = {
    *("SUBSURF", "MULTIRES", "SMOOTH", "CORRECTIVE_SMOOTH", "LAPLACIANSMOOTH", "SOLIDIFY", "BEVEL", "MIRROR", "MASK"),
    *("TRIANGULATE", "EDGE_SPLIT", "DECIMATE", "WELD", "WEIGHTED_NORMAL", "NORMAL_EDIT", "DATA_TRANSFER"),
    *("UV_PROJECT", "UV_WARP", "COLLISION", "PARTICLE_SYSTEM"),
}
_SHORT = 0.2  # of a mesh's size: the longest bendy bone that stays close to a straight one

_FEW = 100  # vertices, which are all kept
_AT_ONCE = 200_000  # numbers in one array, which then stays in the processor's cache


class Measures(NamedTuple):
    """A body at each of n frames: the axes (n, 3, 3) of its boxes as columns, and for each part its extent and spots.

    An extent (n, 2, 3) is the lowest and highest along those axes. Spots (n, k, 3, 3) are in the world.
    """

    axes: Floats
    extents: dict[str, Floats]
    spots: dict[str, Floats]


@dataclass(frozen=True)
class Skin:
    """A body's spots as they are at one frame. `members` has those of the whole, and of each part found."""

    pieces: Ints  # the index of the piece that each is on
    vertices: Ints  # (k, 3): those of its triangle
    weights: Floats  # (k, 3, 3): on those vertices, as in `scatter`
    triangles: Floats  # (k, 3, 3): in the world
    places: Floats  # (k, 3): the spots themselves, in the world
    bones: Ints  # the one that each follows most
    members: dict[str, Ints]
    is_worn: Bools  # on a piece that is called a hat, a helmet or hair

    @classmethod
    def of(cls, graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> Self:
        placed = [piece.mesh.moved(piece.matrix) for piece in pieces]
        triangles = np.concatenate([mesh.vertices[mesh.triangles] for mesh in placed])
        chosen, weights = scatter_over_outline(triangles)
        vertices = np.concatenate([mesh.triangles for mesh in placed])[chosen]
        owners = np.searchsorted(np.cumsum([len(mesh.triangles) for mesh in placed]), chosen, side="right")
        places = (weights @ triangles[chosen])[:, 0]
        bones = np.full(POOL, NO_BONE)
        if character.rig:
            for index, piece in enumerate(pieces):
                bones[owners == index] = leading_bones(graph, piece, character.rig, vertices[owners == index, 0])
        for rig in character.head_rigs:
            head = head_by_name(character.rig)
            bones[spots_of_rig(owners, pieces, rig)] = NO_BONE if head is None else head
        is_worn = np.array([is_headwear(words_of(piece.source.name)) for piece in pieces])[owners]
        return cls(owners, vertices, weights, triangles[chosen], places, bones, {WHOLE: np.arange(POOL)}, is_worn)

    def turns(self, frames: int) -> dict[str, Ints]:
        """For each part, the spots (frames, k) that are tried at each frame."""
        return {part: spots[spots_by_frame(frames, len(spots))] for part, spots in self.members.items()}

    def with_parts(self, parts: Mapping[str, Bools]) -> Self:
        """The skin with more members, from which of the spots (k,) each part has."""
        found = {part: np.flatnonzero(on_it) for part, on_it in parts.items() if on_it.sum() >= FEWEST_SPOTS}
        return replace(self, members=self.members | found)


def spots_of_rig(owners: Ints, pieces: Sequence[Piece], rig: Object) -> Bools:
    """Which spots (k,) a rig skins or carries, from the index (k,) of the piece that each is on."""
    moved = [index for index, one in enumerate(pieces) if rig == (skinning_rig(one.source) or one.source.parent)]
    return np.isin(owners, moved)


def follows_matrices(stage: Stage, piece: Piece) -> bool:
    """Whether a piece is rigid, or is deformed by its rig's bones and by nothing else that shows."""
    source: Any = piece.source
    if piece.instance:
        return False
    if source not in stage.deforming:
        return True
    rig = skinning_rig(source)
    if not rig or source.type in DRAWINGS or not _has_plain_modifiers(source) or not _keeps_with(source, rig, stage):
        return False
    size = np.ptp(piece.mesh.moved(piece.matrix).extent, axis=0).max()
    evaluated = rig.evaluated_get(stage.graph)
    has_vanished_bones = not np.linalg.det(bone_matrices(evaluated)).all()
    return not (has_vanished_bones or _has_long_bendy_bones(evaluated, size) or _has_large_shape_keys(source))


def _has_plain_modifiers(source: Any) -> bool:
    """Whether one Armature modifier moves it by its vertex groups, and any others are passive."""
    shown = [modifier for modifier in source.modifiers if modifier.show_viewport]
    active = [modifier for modifier in shown if modifier.type not in _PASSIVE]
    if len(active) != 1 or any(is_animated(modifier, "show_render") for modifier in source.modifiers):
        return False
    (modifier,) = active
    if modifier.type != "ARMATURE" or modifier.object != skinning_rig(source):
        return False
    is_mirrored_after = any(later.type == "MIRROR" for later in shown[shown.index(modifier) :])
    return modifier.use_vertex_groups and not (
        modifier.use_bone_envelopes or modifier.vertex_group or is_mirrored_after
    )


def _keeps_with(source: Object, rig: Object, stage: Stage) -> bool:
    """Whether a mesh's object never moves in its rig's space."""
    if moves_itself(source) or source.parent_type != "OBJECT":
        return False
    if source.parent == rig or stage.moving.isdisjoint({source, rig}):
        return True
    return source.parent == rig.parent and rig.parent_type == "OBJECT" and not moves_itself(rig)


def _has_long_bendy_bones(rig: Any, size: float) -> bool:
    scale = max(map(abs, rig.matrix_world.to_scale()))
    bendy = [bone for bone in rig.data.bones if bone.use_deform and bone.bbone_segments > 1]
    return any(bone.length * scale > _SHORT * size for bone in bendy)


def _has_large_shape_keys(source: Any) -> bool:
    keys = source.data.shape_keys
    if not keys or not keys.animation_data:
        return False
    basis = shape_of(keys.reference_key)
    farthest = SLIGHT * np.ptp(basis, axis=0).max()
    animated = [key for key in keys.key_blocks if not keys.use_relative or is_animated(key, "value")]
    return any(length(shape_of(key) - basis).max() > farthest for key in animated)


class PosedPiece:
    """The points of a piece that tell its extent, and its share of the skin's spots.

    They ride on c matrices: those of some `bones` of the `holder`, and then the holder's own. A point is a row (4c,)
    that has, for each matrix, its place in that space times its weight there.
    """

    def __init__(self, stage: Stage, piece: Piece, skin: Skin | None, index: int) -> None:
        self.spots = np.flatnonzero(skin.pieces == index) if skin else np.empty(0, int)
        outermost = _outermost(stage, piece)
        corners = skin.vertices[self.spots] if skin else np.empty((0, 3), int)
        vertices = np.union1d(outermost, corners)
        if piece.source in stage.deforming:
            self.holder = skinning_rig(piece.source)
            self.bones, table = _bound_to_rig(stage.graph, piece, self.holder, vertices)
        else:
            self.holder = piece.source
            self.bones = np.empty(0, int)
            table = homogeneous(piece.mesh.vertices[vertices])

        self.outlines = {WHOLE: table[np.searchsorted(vertices, outermost)]}
        if skin:
            self.spot_rows = skin.weights[self.spots] @ table[np.searchsorted(vertices, corners)]
            for part in skin.members.keys() - {WHOLE}:
                self.outlines[part] = self.spot_rows[np.isin(self.spots, _outermost_spots(skin, part)), 0]

    def matrices(self, motion: Motion) -> Floats:
        """The matrices side by side (n, 3, 4c), so that they turn a row into a point in the world."""
        own = motion.matrices(self.holder)[:, None, :3]
        if len(self.bones):
            own = np.concatenate([own @ motion.poses(self.holder, self.bones), own], axis=1)
        return own.swapaxes(1, 2).reshape(len(own), 3, -1)


def _bound_to_rig(graph: Depsgraph, piece: Piece, rig: Object, vertices: Ints) -> tuple[Ints, Floats]:
    """The bones that move some vertices of a piece, and a row for each vertex, as `PosedPiece` has those."""
    bones, pulls = influences(graph, piece, rig, vertices)
    weights = np.column_stack([pulls, ~pulls.any(axis=1)]).astype(float)  # what no bone pulls goes with the rig
    weights /= weights.sum(axis=1, keepdims=True)

    # Undo the pose, to find where each vertex rests in the rig's space.
    evaluated = rig.evaluated_get(graph)
    from_rest = np.linalg.inv(np.concatenate([rest_matrices(rig)[bones], [np.eye(4)]]))
    posed = np.concatenate([bone_matrices(evaluated)[bones], [evaluated.matrix_world]])
    blends = (weights @ (posed @ from_rest).reshape(-1, 16)).reshape(-1, 4, 4)
    points = homogeneous(transform(piece.matrix, piece.mesh.vertices[vertices]))
    resting = np.linalg.solve(blends, points[..., None])[..., 0]
    in_bone_spaces = (from_rest @ resting.T).transpose(2, 0, 1)
    return bones, (weights[..., None] * in_bone_spaces).reshape(len(vertices), -1)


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
        matrices = piece.matrices(motion)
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
    if piece.source in stage.deforming:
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
    """Measures, at each frame, those of a body's pieces that must be read as Blender evaluates them.

    `pieces` has the index of each among those of the skin. Its `measures` leave out the body's other pieces.
    `places` (n, a, 3) has those of the spots that are `fit_spots`, at every frame.
    """

    def __init__(
        self, stage: Stage, root: Object, pieces: Mapping[Piece, int], skin: Skin | None, fit_spots: Ints
    ) -> None:
        self.key = self  # it is kept with its body
        self.pieces = list(pieces)
        self.reads = {root, *(obj for piece in pieces for obj in (piece.owner, piece.source))}
        self.lists_instances = any(piece.instance for piece in pieces)
        self.measures = blank_measures(np.empty((len(stage.frames), 3, 3)), skin)
        self.places = np.empty((len(stage.frames), len(fit_spots), 3))
        self.size = self.places.nbytes + sum(spots.nbytes for spots in self.measures.spots.values())
        self._fit_spots = fit_spots
        self._frames = stage.frames
        self._deforming = stage.deforming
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
                if len(vertices) != len(piece.mesh.vertices):  # the spots' triangles are gone, so they only keep up
                    drift = vertices.mean(axis=0) - piece.mesh.vertices.mean(axis=0) if len(vertices) else 0
                    vertices = piece.mesh.vertices + drift
                share = self._shares[piece]
                corners = vertices.take(self._skin.vertices[share].ravel(), axis=0)
                self._triangles[share] = transform(placing, corners).reshape(-1, 3, 3)
        if extents:
            self.measures.extents[WHOLE][row] = widest(extents)[0]
        for part, members in self._members.items():
            tried = self._turns[part][row]
            self.measures.spots[part][row] = self._skin.weights[tried] @ self._triangles[tried]
            if part != WHOLE and len(members):
                self.measures.extents[part][row] = extent_under(axes.T[None], self._places_of(members))[0]
        if len(self._fit_spots):
            self.places[row] = self._places_of(self._fit_spots)

    def _places_of(self, spots: Ints) -> Floats:
        return np.einsum("ki,kij->kj", self._skin.weights[spots, 0], self._triangles[spots])
