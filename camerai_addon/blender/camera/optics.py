"""A Blender camera's lens, sensor, shift and clipping."""

from collections.abc import Sequence
from math import isfinite
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...geometry.lens import SENSOR_MM, Lens
from ...scene.limits import not_a_number
from ...shot.shot import DEFAULT_LENS
from ...support.errors import CameraiError
from ..data.curves import played


class Optics(NamedTuple):
    """The settings of a camera at one frame, under Blender's own names. The defaults are a new camera's."""

    lens: float = DEFAULT_LENS
    sensor_fit: str = "AUTO"
    sensor_width: float = SENSOR_MM
    sensor_height: float = 24.0
    shift_x: float = 0.0
    shift_y: float = 0.0
    clip_start: float = 0.1
    clip_end: float = 1000.0


_read = attrgetter(*Optics._fields)


class PlannedOptics(NamedTuple):
    """What a bake's camera will have: the optics of a camera or of a new one, and any other lens.

    Where it `zooms`, that lens is the one that the bake's own keys start from.
    """

    camera: Object | None
    lens: float | None
    zooms: bool = False

    def read(self, graph: Depsgraph, frame: int) -> Optics:
        optics = read_optics(self.camera.evaluated_get(graph), frame) if self.camera else Optics()
        return optics._replace(lens=self.lens or optics.lens)

    def play(self, frames: Sequence[int]) -> list[Optics]:
        """The planned optics at some frames, from the camera's F-curves."""
        optics = played_optics(self.camera, frames) if self.camera else [Optics()] * len(frames)
        return [one._replace(lens=self.lens or one.lens) for one in optics]


def read_optics(camera: Object, frame: int) -> Optics:
    """A camera's settings as they are now. `frame` is only for a message."""
    data: Any = camera.data
    if camera.type != "CAMERA":
        raise CameraiError(f"{camera.name!r} is not a camera")
    if data.type != "PERSP":
        raise CameraiError(f"{camera.name!r} is not a perspective camera, and CamerAI knows no other kind")
    return _checked(Optics(*_read(data)), camera, frame)


def played_optics(camera: Object, frames: Sequence[int]) -> list[Optics]:
    """A camera's settings at some frames, from its F-curves."""
    read_optics(camera, frames[0])  # refuses what is no perspective camera
    columns = [played(camera.data, name, frames) for name in Optics._fields]
    return [_checked(Optics(*row), camera, frame) for frame, *row in zip(frames, *columns, strict=True)]


def read_focus(camera: Any) -> tuple[float, float]:
    """An evaluated camera's focus distance, and its F-Stop, which is infinite with no depth of field."""
    dof = camera.data.dof
    distance = dof.focus_distance
    if holder := dof.focus_object:
        bone = holder.pose.bones.get(dof.focus_subtarget) if holder.pose else None
        point = holder.matrix_world @ bone.head if bone else holder.matrix_world.translation
        distance = abs((point - camera.matrix_world.translation).dot(camera.matrix_world.col[2].xyz.normalized()))
    return distance, dof.aperture_fstop if dof.use_dof else np.inf


def played_focus(camera: Any, frames: Sequence[int]) -> list[tuple[float, float]]:
    """The same at some frames, from the F-curves of a camera with no focus object."""
    columns = [played(camera.data.dof, name, frames) for name in ("focus_distance", "aperture_fstop", "use_dof")]
    return [(distance, stop if is_on else np.inf) for distance, stop, is_on in zip(*columns, strict=True)]


def _checked(optics: Optics, camera: Any, frame: int) -> Optics:
    if not isfinite(optics.lens + sum(optics[2:])):
        name = next(name for name, value in optics._asdict().items() if name != "sensor_fit" and not isfinite(value))
        raise not_a_number(camera.data.bl_rna.properties[name].name.lower(), camera.name, frame)
    return optics


def picture_of(optics: Sequence[Optics], scene: Scene) -> Lens:
    """The picture at each frame, in the scene's render format."""
    render = scene.render
    shape = np.array([render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y])
    millimetres, fit, width, height, shift_x, shift_y, *_ = map(np.array, zip(*optics, strict=True))
    fitted_side = np.select([fit == "HORIZONTAL", fit == "VERTICAL"], shape.tolist(), shape.max())
    fitted_size = np.where(fit == "VERTICAL", height, width) / millimetres
    return Lens(
        np.outer(fitted_size / fitted_side / 2, shape), np.column_stack([shift_x, shift_y]) * fitted_size[:, None]
    )


def rendered_size(render: Any) -> tuple[int, int]:
    percentage = render.resolution_percentage
    return render.resolution_x * percentage // 100, render.resolution_y * percentage // 100
