"""Tells a part of a jointed figure from a thing that is only carried by its parent, by their shapes."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ...geometry.arrays import Floats, transform
from ...geometry.obstacles import extent_of
from .curves import all_curves, read_keys

DRAWINGS = {"GREASEPENCIL", "GPENCIL"}  # the second is its name before Blender 4.3
SHAPED = {"MESH", "CURVE", "SURFACE", "META", "FONT", *DRAWINGS}

_UPRIGHT = (1.4, 8.0)  # a passenger's height over their width, at least and at most
_ROOM_FOR_A_PASSENGER = 1.2  # the length of what carries them, over their height
_ROOM_FOR_A_PROP = 3.0  # the same, for any thing that lies on another
_JOINT = 0.15  # of a part's size: the widest gap between it and the rest of its figure
_WHOLE = 10.0  # how many times larger than one part a figure may be


def only_bobs(obj: Object) -> bool:
    """Whether the keys on an object's location move it by less than its own size, and nothing else moves it."""
    curves = [curve for curve in all_curves(obj) if curve.data_path in ("location", "delta_location")]
    extent = _extent([obj, *obj.children_recursive], obj.parent)
    if extent is None or not curves or obj.constraints or any(curve.driver or curve.modifiers for curve in curves):
        return False
    ranges = [np.ptp(read_keys(curve, ["co"])["co"][:, 1]) for curve in curves if curve.keyframe_points]
    return bool(max(ranges, default=0) < np.ptp(extent, axis=0).max())


def is_passenger(obj: Object) -> bool:
    """Whether an object, with all that hangs from it, stands upright in or on some larger piece of its parent's."""
    extent = _extent([obj, *obj.children_recursive])
    if extent is None:
        return False
    *plan, height = np.ptp(extent, axis=0)
    is_upright = _UPRIGHT[0] * max(plan) <= height <= _UPRIGHT[1] * max(plan)
    return is_upright and _is_carried(obj, _ROOM_FOR_A_PASSENGER * height)


def is_jointed_to_parent(obj: Object) -> bool:
    """Whether an object touches the rest of its parent's assembly, which is about the size of a figure beside it."""
    own = _extent([obj, *obj.children_recursive])
    if own is None or not obj.parent:
        return False
    size = np.ptp(own, axis=0).max()
    others = [_extent([other]) for other in _rest_of_assembly(obj)]
    if not others or np.ptp(extent_of(np.vstack([own, *others])), axis=0).max() > _WHOLE * size:
        return False
    touches = any((np.maximum(other[0] - own[1], own[0] - other[1]) < _JOINT * size).all() for other in others)
    return touches and not is_passenger(obj) and not _is_carried(obj, _ROOM_FOR_A_PROP * size)


def _is_carried(obj: Object, least_length: float) -> bool:
    """Whether an object's feet are over one piece of its parent's assembly that is so long, and reaches as low."""
    low, high = _extent([obj, *obj.children_recursive])
    feet = np.append((low + high)[:2] / 2, low[2] + _JOINT * (high - low)[2])
    for other in _rest_of_assembly(obj):
        corners = _corners(other)
        under = np.append(feet[:2], corners[:, 2].mean())
        in_own_space = transform(np.linalg.pinv(np.nan_to_num(np.array(other.matrix_world))), under)
        is_over = np.allclose(in_own_space.clip(*extent_of(np.array(other.bound_box))), in_own_space, atol=1e-6)
        if is_over and corners[:, 2].min() <= feet[2] and np.ptp(corners[:, :2], axis=0).max() >= least_length:
            return True
    return False


def _rest_of_assembly(obj: Object) -> list[Object]:
    if not obj.parent:
        return []
    own = {obj, *obj.children_recursive}
    return [
        other for other in [obj.parent, *obj.parent.children_recursive] if other.type in SHAPED and other not in own
    ]


def _extent(objects: Iterable[Object], space: Object | None = None) -> Floats | None:
    """The low and high corner (2, 3) round those objects that have a shape, in the world or in an object's space."""
    corners = [_corners(obj) for obj in objects if obj.type in SHAPED]
    if not corners:
        return None
    to_space = np.linalg.pinv(np.nan_to_num(np.array(space.matrix_world))) if space else np.eye(4)
    return extent_of(transform(to_space, np.vstack(corners)))


def _corners(obj: Object) -> Floats:
    return transform(np.array(obj.matrix_world), np.array(obj.bound_box))
