"""Subjects that grow from a scale of 0, or shrink to it. They are read, and framed, at their full size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object

from ...geometry.arrays import Floats, Ints, length, runs
from ...geometry.obstacles import box_edges
from ...scene.subject import WHOLE
from ..data.character import Character
from ..data.curves import all_curves
from .bones import bone_matrices
from .figure import Figure, Shape
from .stage import Stage

_TRIED = 16  # frames, beside the first
_STUNTED = 0.2  # of its greatest scale: a body that is smaller than this at the first frame is read at another
_VANISHED = 0.02  # of its full size
_GROWN = 0.97


def frame_to_read(stage: Stage, character: Character) -> int:
    """The first frame, unless the character is still to grow then. The timeline is left at the first frame."""
    frames = np.unique(np.linspace(stage.frames[0], stage.frames[-1], _TRIED + 1).astype(int)).tolist()
    if _scale(stage, character) and not any(_starts_small(obj, frames) for obj in _carriers(character)):
        return frames[0]
    scales = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        scales.append(_scale(stage, character))
    bpy.context.scene.frame_set(frames[0])
    return frames[0] if scales[0] >= _STUNTED * max(scales) else frames[int(np.argmax(scales))]


def at_full_size(figure: Figure, origins: Floats) -> Figure:
    """The figure, with the shape of the nearest grown frame while it grows from nothing. `origins` (n, 3) carry it."""
    sizes = length(box_edges(figure.shapes[WHOLE].box)).max(axis=1)
    if sizes.min() >= _VANISHED * sizes.max():
        return figure
    full = np.median(sizes[sizes > sizes.max() / 2])
    is_growing = np.zeros(len(sizes), bool)
    for start, stop in runs(sizes < _GROWN * full):
        is_growing[start:stop] = sizes[start:stop].min() < _VANISHED * full
    rows = _nearest(np.flatnonzero(~is_growing), len(sizes))
    shifts = origins - origins[rows]

    def grown(shape: Shape) -> Shape:
        spots = None if shape.spots is None else shape.spots[rows] + shifts[:, None, None]
        return Shape(shape.box[rows] + shifts[:, None], spots)

    return figure._replace(
        shapes={part: grown(shape) for part, shape in figure.shapes.items()},
        fronts=figure.fronts[rows],
        face=replace(figure.face[rows], eyes=figure.face.eyes[rows] + shifts) if figure.face else None,
        has_size=sizes >= _VANISHED * full,
    )


def _nearest(rows: Ints, count: int) -> Ints:
    """For each of `count` frames, the nearest of some."""
    return rows[np.searchsorted((rows[1:] + rows[:-1]) / 2, np.arange(count))]


def _scale(stage: Stage, character: Character) -> float:
    """How large the character's root, or the usual one of its bones, is at the current frame."""
    matrices = np.array([character.root.evaluated_get(stage.graph).matrix_world])
    if character.rig and character.rig.pose.bones:
        matrices = np.array(character.carrier(stage.graph)) @ bone_matrices(character.rig.evaluated_get(stage.graph))
    return float(np.median(np.cbrt(abs(np.linalg.det(np.nan_to_num(matrices))))))


def _carriers(character: Character) -> Iterator[Object]:
    obj = character.root
    while obj:
        yield obj
        obj = obj.parent


def _starts_small(obj: Object, frames: Sequence[int]) -> bool:
    for curve in all_curves(obj):
        if curve.data_path.endswith("scale") and not curve.driver:
            scales = [abs(curve.evaluate(frame)) for frame in frames]
            if scales[0] < _STUNTED * max(scales):
                return True
    return False
