"""A Blender camera's lens, sensor, shift and clipping."""

from collections.abc import Callable, Sequence
from math import isfinite
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...geometry.lens import SENSOR_MM, Lens
from ...support.errors import CameraiError
from ..data.finite import not_a_number


class Optics(NamedTuple):
    """The settings of a camera at one frame, under Blender's own names. The defaults are a new camera's."""

    lens: float
    sensor_fit: str = "AUTO"
    sensor_width: float = SENSOR_MM
    sensor_height: float = 24.0
    shift_x: float = 0.0
    shift_y: float = 0.0
    clip_start: float = 0.1
    clip_end: float = 1000.0


OpticsReader = Callable[[Depsgraph], Optics]
_read = attrgetter(*Optics._fields)


def read_optics(camera: Object) -> Optics:
    data: Any = camera.data
    if camera.type != "CAMERA":
        raise CameraiError(f"{camera.name!r} is not a camera")
    if data.type != "PERSP":
        raise CameraiError(f"{camera.name!r} is not a perspective camera, and CamerAI knows no other kind")
    optics = Optics(*_read(data))
    for name, value in zip(Optics._fields, optics, strict=True):
        if isinstance(value, float) and not isfinite(value):
            raise not_a_number(data.bl_rna.properties[name].name.lower(), camera.name)
    return optics


def picture_of(optics: Sequence[Optics], scene: Scene) -> Lens:
    """The picture at each frame, in the scene's render format."""
    render = scene.render
    shape = np.array([render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y])
    millimetres, fit, width, height, *shift = (np.array(column) for column in list(zip(*optics, strict=True))[:6])
    fitted_side = np.select([fit == "HORIZONTAL", fit == "VERTICAL"], shape.tolist(), shape.max())
    fitted_size = np.where(fit == "VERTICAL", height, width) / millimetres
    return Lens(np.outer(fitted_size / fitted_side / 2, shape), np.transpose(shift) * fitted_size[:, None])


def rendered_size(render: Any) -> tuple[int, int]:
    percentage = render.resolution_percentage
    return render.resolution_x * percentage // 100, render.resolution_y * percentage // 100
