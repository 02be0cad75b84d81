"""From what was recorded in the world to subjects in excerpt space."""

from collections.abc import Collection, Mapping
from itertools import permutations

import numpy as np

from ...geometry.arrays import Floats, blurred, length, transform
from ...geometry.obstacles import UNIT_CORNERS
from ...geometry.pose import yaw_matrices
from ...geometry.track import between_cuts
from ...scene.excerpt import PERSON, teleports
from ...scene.subject import WHOLE, Subject
from ...support.errors import CameraiError
from .body import BodyRecorder, Shape
from .facing import headings

_HIP_SWAY = 0.3  # seconds over which a rig's heading is smoothed, since hips swing with each step
_AXIS_ORDERS = np.array(list(permutations(range(3))))


def excerpt_space(name: str, corners: Floats, body: BodyRecorder, least: float) -> Floats:
    """The matrix that leads from it to the world, for the target's box (n, 8, 3) or the `least` size."""
    unit = max(np.median(length(corners[:, [1, 2, 4]] - corners[:, :1]).max(axis=1)), least) / PERSON
    if not (np.isfinite(corners).all() and unit > 0):
        raise CameraiError(f"{name!r} has no size in this range: is its scale zero?")
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = unit * yaw_matrices(headings(body.fronts())[0]), corners[0].mean(axis=0)
    return matrix


def subject_of(
    name: str, body: BodyRecorder, shapes: Mapping[str, Shape], parts: Collection[str], to_world: Floats, fps: float
) -> Subject:
    from_world = np.linalg.inv(to_world)
    heading = _heading(body, shapes[WHOLE].box.mean(axis=1), from_world, fps)
    placed = {part: _in_excerpt_space(shape, from_world, heading) for part, shape in shapes.items()}
    return Subject.of(name, *placed[WHOLE], heading).with_parts({part: placed.get(part) for part in parts})


def _heading(body: BodyRecorder, centres: Floats, from_world: Floats, fps: float) -> Floats:
    heading = headings(body.fronts()) + np.arctan2(from_world[1, 0], from_world[0, 0])
    if not body.faces_by_hips:
        return heading
    parts = between_cuts(teleports(transform(from_world, centres)), len(heading))
    return np.concatenate([blurred(heading[part], _HIP_SWAY * fps) for part in parts])


def _in_excerpt_space(shape: Shape, from_world: Floats, heading: Floats) -> Shape:
    box = _from_back_to_front(transform(from_world, shape.box), heading)
    return Shape(box, None if shape.spots is None else transform(from_world, shape.spots))


def _from_back_to_front(corners: Floats, heading: Floats) -> Floats:
    """The corners in a subject's order, whichever way the box's own axes point."""
    edges = corners[:, [4, 2, 1]] - corners[:, :1]
    facing = edges @ yaw_matrices(heading)
    alignment = abs(facing) / (length(facing)[..., None] + 1e-12)
    axes = _AXIS_ORDERS[alignment[:, _AXIS_ORDERS, range(3)].sum(axis=2).argmax(axis=1)]
    rows = np.arange(len(corners))[:, None]
    edges = edges[rows, axes] * np.where(facing[rows, axes, range(3)] < 0, -1, 1)[..., None]
    return corners.mean(axis=1, keepdims=True) + (UNIT_CORNERS - 0.5) @ edges
