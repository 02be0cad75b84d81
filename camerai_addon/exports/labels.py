"""Where subjects are in one frame's picture, measured on their own surfaces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Bools, Floats, length
from ..geometry.obstacles import Mesh, extent_of
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS, Hits, Tree
from ..picture import visibility

_CELLS = (np.stack(np.meshgrid(*[np.arange(64)] * 2), axis=-1).reshape(-1, 2) + 0.5) / 64
_FARTHEST = 10.0  # times half the picture: where the outline of a subject that reaches behind the camera ends
_LIFT = 0.01  # metres, so that a floor does not hide the soles that rest on it


class Body(NamedTuple):
    """A subject's surface. The triangles that are `held_out` (t,) hide what is behind them, but are not seen."""

    mesh: Mesh
    tree: Tree
    held_out: Bools


class Label(NamedTuple):
    """The low and high places (2, 2), from -1 to 1 in the picture, of the whole subject and of what is seen of it.

    `share` is how much of its outline is in the picture, between the clipping planes and unhidden.
    """

    whole: Floats | None = None
    visible: Floats | None = None
    share: float = 0.0
    shows_face: bool = False


def label(body: Body, others: Sequence[Body], footage: Footage, scenery: RayCaster, frame: int, time: float) -> Label:
    """Measures a subject with a grid of rays over its part of the picture. `scenery` has no subject in it."""
    eye = footage.eyes[frame]
    lens = footage.lens[frame]
    points = in_camera(footage.axes[frame], body.mesh.vertices - eye)
    if not (points[:, 2] > 0).any():
        return Label()
    whole = extent_of(lens.places(points)).clip(-_FARTHEST, _FARTHEST)
    if not np.ptp(framed := whole.clip(-1, 1), axis=0).all():
        return Label(whole)

    def met(box: Floats) -> tuple[Floats, Floats, Hits]:
        """The places, directions and hits of a grid's rays that meet the body, wherever the clipping planes are."""
        places = box[0] + _CELLS * (box[1] - box[0])
        sights = footage.sights(np.full(len(places), frame), places)
        distances, faces = _cast(body.tree, eye, sights, np.full(len(places), beyond))
        is_met = faces != MISS
        return places[is_met], sights[is_met], Hits(distances[is_met], faces[is_met])

    beyond = length(points).max() + 1
    places, sights, hits = met(framed)
    # A render's rays run from the near plane to the far one, so nothing outside those is seen, or hides anything.
    near, far = np.outer(footage.clipping[frame], 1 / (sights @ footage.axes[frame, 2]))
    starts = eye + sights * near[:, None]
    if ((near < hits.distance) & (hits.distance < far)).all():
        distances, faces = hits.distance - near, hits.face
    else:
        distances, faces = _cast(body.tree, starts, sights, (np.minimum(far, beyond) - near).clip(0))
    is_seen = (faces != MISS) & ~body.held_out[faces]
    is_seen &= ~visibility.hidden(scenery, starts, starts + sights * (distances - _LIFT).clip(0)[:, None], time, 0)
    for other in others:
        is_seen &= _cast(other.tree, starts, sights, distances).face == MISS
    if not is_seen.any():
        return Label(whole)
    outline = len(places) if (whole == framed).all() else len(met(whole)[0]) * _area(whole) / _area(framed)
    cell = (framed[1] - framed[0]) * 2 * _CELLS[0]
    visible = (extent_of(places[is_seen]) + np.outer([-0.5, 0.5], cell)).clip(*framed)
    if (whole == framed).all():  # where the outermost rays get through, so do the tips that fall between the rays
        visible = np.where(extent_of(places[is_seen]) == extent_of(places), whole, visible)
    return Label(whole, visible, float(is_seen.sum() / max(outline, len(places))))


def _cast(tree: Tree, starts: Floats, sights: Floats, reach: Floats) -> Hits:
    """Casts rays from one point (3,), or each from its own (m, 3). There may be none."""
    if not len(sights):
        return Hits(reach, np.zeros(0, int))
    return tree.cast(np.broadcast_to(starts, sights.shape), sights, reach)


def _area(box: Floats) -> float:
    return float(np.prod(box[1] - box[0]))
