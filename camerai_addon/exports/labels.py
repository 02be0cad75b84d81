"""Where subjects are in one frame's picture, measured on their own surfaces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Bools, Floats, length
from ..geometry.obstacles import Mesh, extent_of
from ..geometry.pose import in_camera
from ..geometry.rays import RayCaster
from ..geometry.tree import MISS, Tree

_CELLS = (np.stack(np.meshgrid(*[np.arange(64)] * 2), axis=-1).reshape(-1, 2) + 0.5) / 64
_FARTHEST = 10.0  # times half the picture: where the outline of a subject that reaches behind the camera ends
_LIFT = 0.01  # metres, so that a floor does not hide the soles that rest on it


class Body(NamedTuple):
    mesh: Mesh
    tree: Tree


class Label(NamedTuple):
    """The low and high places (2, 2), from -1 to 1 in the picture, of the whole subject and of what is seen of it.

    `share` is how much of its outline is in the picture and unhidden.
    """

    whole: Floats | None = None
    visible: Floats | None = None
    share: float = 0.0


def label(body: Body, others: Sequence[Body], footage: Footage, frame: int, scenery: RayCaster, time: float) -> Label:
    """`scenery` has no subject in it. A grid of rays is laid over the subject's part of the picture."""
    eye, lens = footage.eyes[frame], footage.lens[frame]
    points = in_camera(footage.axes[frame], body.mesh.vertices - eye)
    if not (points[:, 2] > 0).any():
        return Label()
    whole = extent_of(lens.places(points)).clip(-_FARTHEST, _FARTHEST)
    if not np.ptp(framed := whole.clip(-1, 1), axis=0).all():
        return Label(whole)

    def met(box: Floats) -> tuple[Floats, Floats, Floats]:
        """The places, directions and lengths of the rays of a grid that meet the body."""
        places = box[0] + _CELLS * (box[1] - box[0])
        sights = footage.sights(np.full(len(places), frame), places)
        hits = _cast(body.tree, eye, sights, np.full(len(places), length(points).max() + 1))
        return places[hits[1]], sights[hits[1]], hits[0][hits[1]]

    places, sights, distances = met(framed)
    is_seen = scenery.cast(eye, sights, (distances - _LIFT).clip(0), time, 0).face == MISS
    for other in others:
        is_seen &= ~_cast(other.tree, eye, sights, distances)[1]
    if not is_seen.any():
        return Label(whole)
    outline = len(places) if (whole == framed).all() else len(met(whole)[0]) * _area(whole) / _area(framed)
    cell = (framed[1] - framed[0]) * 2 * _CELLS[0]
    visible = (extent_of(places[is_seen]) + np.outer([-0.5, 0.5], cell)).clip(*framed)
    if (whole == framed).all():  # where the outermost rays get through, so do the tips that fall between the rays
        visible = np.where(extent_of(places[is_seen]) == extent_of(places), whole, visible)
    return Label(whole, visible, float(is_seen.sum() / max(outline, len(places))))


def _cast(tree: Tree, eye: Floats, sights: Floats, reach: Floats) -> tuple[Floats, Bools]:
    hits = tree.cast(np.tile(eye, (len(sights), 1)), sights, reach) if len(sights) else (reach, reach)
    return hits[0], hits[1] != MISS


def _area(box: Floats) -> float:
    return float(np.prod(box[1] - box[0]))
