"""The add-on's own keys on a camera's data: its focus distance, and the focal length of a zoom."""

import zlib
from collections.abc import Sequence
from typing import Any

from bpy.types import Scene

from ...geometry.arrays import Floats
from ...keys.key_fitting import fitting_keys
from ...keys.key_tables import Keying
from ...scene.excerpt import Excerpt
from ..data.curves import (
    SHAPE_OF_KEYS,
    find_curve,
    has_linked_action,
    is_animated,
    new_curves,
    put_keys,
    read_keys,
    remove_curves,
    unshare,
)
from .keys import splice, table_in

_FOCUS = "dof.focus_distance"
_LENS = "lens"
_OF_VERSION_2 = ("co",)  # all that a zoom's digest stands for in that version of the settings
_ZOOM_TOLERANCE = 0.0005  # of the shortest lens


def write_focus(camera: Any, excerpt: Excerpt, depths: Floats, keying: Keying, scene: Scene) -> None:
    """Keys the focus distance. `depths` (n,) are in excerpt space."""
    table = table_in(scene, excerpt, excerpt.unit * depths, excerpt.cuts, keying)
    unshare(camera.data, camera)
    if not keying.joins:
        curve = new_curves(camera.data.dof, "focus_distance")[0]
        put_keys(curve, table)
        camera.data.dof.use_dof = True
        camera.camerai.keys_focus = True
    elif curve := _own_focus(camera):
        splice(curve, table, keying.joins)
    else:
        return
    camera.camerai.focus_digest = _digest(curve)


def write_zoom(camera: Any, excerpt: Excerpt, millimetres: Floats, keying: Keying, scene: Scene) -> None:
    keys = fitting_keys(millimetres[:, None] / (_ZOOM_TOLERANCE * millimetres.min()), excerpt.joins)
    table = table_in(scene, excerpt, millimetres, excerpt.joins, keying._replace(frames=keys, is_editable=True))
    unshare(camera.data, camera)
    curve = new_curves(camera.data, _LENS)[0]
    put_keys(curve, table)
    camera.camerai.zoom_digest = _digest(curve)


def focus_is_the_users(camera: Any) -> bool:
    dof = camera.data.dof
    return bool(dof.focus_object) or (is_animated(dof, "focus_distance") and not _own_focus(camera))


def has_unknown_focus(camera: Any) -> bool:
    """Whether it has baked focus keys with no digest, as in settings before version 3, which hides any change."""
    return not camera.camerai.focus_digest and bool(_own_focus(camera))


def lens_is_the_users(camera: Any) -> bool:
    return is_animated(camera.data, _LENS) and not has_own_zoom(camera)


def has_own_zoom(camera: Any) -> bool:
    """Whether the lens has the keys of a baked zoom, and the user has not changed them."""
    curve = _writable(camera, _LENS)
    return bool(curve) and camera.camerai.zoom_digest in (_digest(curve), _digest(curve, _OF_VERSION_2))


def remove_focus(camera: Any) -> None:
    if _own_focus(camera):
        remove_curves(camera.data, camera, [_FOCUS])
        camera.data.dof.use_dof = False
    camera.camerai.keys_focus = False


def remove_zoom(camera: Any) -> None:
    """The camera is left with the lens that the zoom started from."""
    if has_own_zoom(camera):
        remove_curves(camera.data, camera, [_LENS])
        camera.data.lens = camera.camerai.baked_lens
    camera.camerai.zoom_digest = ""


def inherit_ownership(heir: Any, settings: Any) -> None:
    """Marks the keys on a copy of a camera's data as the add-on's, where they are that on the original."""
    heir.camerai.keys_focus = settings.keys_focus
    heir.camerai.focus_digest = settings.focus_digest
    heir.camerai.zoom_digest = settings.zoom_digest
    if settings.zoom_digest:
        heir.camerai.baked_lens = settings.baked_lens


def _digest(curve: Any, names: Sequence[str] = SHAPE_OF_KEYS) -> str:
    numbers = b"".join(values.tobytes() for values in read_keys(curve, names).values())
    return f"{zlib.crc32(numbers):x}"


def _own_focus(camera: Any) -> Any:
    """The baked curve of the focus distance, unless the user has changed its keys."""
    curve = _writable(camera, _FOCUS) if camera.camerai.keys_focus else None
    return curve if curve and camera.camerai.focus_digest in ("", _digest(curve)) else None


def _writable(camera: Any, path: str) -> Any:
    return None if has_linked_action(camera.data) else find_curve(camera.data, path)
