"""A character over a shot as boxes and spots in the world, and the subject that those make in excerpt space."""

from collections.abc import Collection
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, length, runs, split, transform
from ..geometry.obstacles import UNIT_CORNERS, box_edges
from ..geometry.pose import yaw_matrices
from ..geometry.track import blurred_between
from ..scene.excerpt import PERSON, teleports
from ..scene.face import Face
from ..scene.frame_runs import nearest_among
from ..scene.subject import HEAD, PARTS, WHOLE, Subject
from ..support.errors import CameraiError
from .facing import headings

_VANISHED = 0.02  # of its full size
_GROWN = 0.97

_HIP_SWAY = 0.3  # seconds over which a rig's heading is smoothed, since hips swing with each step
_AXIS_ORDERS = np.array(list(permutations(range(3))))


class Shape(NamedTuple):
    """A body or a part in the world: a box (n, 8, 3), and spots (n, k, 3, 3) on what it holds, if they are known."""

    box: Floats
    spots: Floats | None = None


class Figure(NamedTuple):
    """The shape of the whole and of each part that was found, and the way (n, 3) that the body faces.

    A front that is taken from bones `sways` with each step. `has_size` (n,) is false while the body is scaled to 0.
    """

    shapes: dict[str, Shape]
    fronts: Floats
    sways: bool = False
    face: Face | None = None
    has_size: Bools | bool = True


def at_full_size(figure: Figure, origins: Floats) -> Figure:
    """The figure, with the shape of the nearest grown frame while it grows from nothing. `origins` (n, 3) carry it."""
    sizes = length(box_edges(figure.shapes[WHOLE].box)).max(axis=1)
    if sizes.min() >= _VANISHED * sizes.max():
        return figure
    full = np.median(sizes[sizes > sizes.max() / 2])
    is_growing = np.zeros(len(sizes), bool)
    for start, stop in runs(sizes < _GROWN * full):
        is_growing[start:stop] = sizes[start:stop].min() < _VANISHED * full
    rows = nearest_among(np.flatnonzero(~is_growing), range(len(sizes)))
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


def excerpt_space(name: str, target: Figure, least: float) -> Floats:
    """The matrix that leads from excerpt space to the world. The target counts as no smaller than `least`."""
    box = target.shapes[WHOLE].box
    unit = max(np.median(length(box_edges(box)).max(axis=1)), least) / PERSON
    if not (np.isfinite(box).all() and unit > 0):
        raise CameraiError(f"{name!r} has no size in this range: is its scale zero?")
    matrix = np.eye(4)
    matrix[:3, :3] = unit * yaw_matrices(headings(target.fronts)[0])
    matrix[:3, 3] = box[0].mean(axis=0)
    return matrix


def subject_of(
    name: str, figure: Figure, parts: Collection[str], to_world: Floats, fps: float, is_part: bool
) -> Subject:
    """One that `is_part`, such as a bone, is filmed for its own sake, so a shot of its face is one of all of it."""
    from_world = np.linalg.inv(to_world)
    heading = _heading(figure, from_world, fps)
    placed = {part: _in_excerpt_space(shape, from_world, heading) for part, shape in figure.shapes.items()}
    subject = Subject.of(name, *placed[WHOLE], heading)
    face = figure.face.moved(from_world) if figure.face else None
    if parts and not face and is_part:
        face = Face.on_box(subject.box, heading, PERSON, has_body=False)
    asked = {*parts, HEAD} if parts else ()
    return subject.with_parts({part: placed.get(part) for part in PARTS if part in asked}, face)


def _heading(figure: Figure, from_world: Floats, fps: float) -> Floats:
    heading = headings(figure.fronts) + np.arctan2(from_world[1, 0], from_world[0, 0])
    if not figure.sways:
        return heading
    centres = transform(from_world, figure.shapes[WHOLE].box.mean(axis=1))
    return blurred_between(teleports(centres), heading, _HIP_SWAY * fps)


def _in_excerpt_space(shape: Shape, from_world: Floats, heading: Floats) -> Shape:
    box = _from_back_to_front(transform(from_world, shape.box), heading)
    return Shape(box, None if shape.spots is None else transform(from_world, shape.spots))


def _from_back_to_front(corners: Floats, heading: Floats) -> Floats:
    """A box's corners (n, 8, 3) in a subject's order, whichever way the box's own axes point."""
    edges = box_edges(corners)
    facing = edges @ yaw_matrices(heading)
    alignment = abs(split(facing)[0])
    # Of the six orders of its edges, take the one that best matches ahead, left and up.
    order = _AXIS_ORDERS[alignment[:, _AXIS_ORDERS, range(3)].sum(axis=2).argmax(axis=1)]
    rows = np.arange(len(corners))[:, None]
    signs = np.where(facing[rows, order, range(3)] < 0, -1, 1)
    return corners.mean(axis=1, keepdims=True) + (UNIT_CORNERS - 0.5) @ (edges[rows, order] * signs[..., None])
