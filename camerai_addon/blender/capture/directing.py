"""Reads what the animator has laid down for a shot: pins, keyframed settings and bounds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Euler, Matrix

from ...geometry.arrays import Floats, length, transform
from ...geometry.bounds import Bounds
from ...geometry.lens import Lens
from ...geometry.pose import angles_of
from ...shot.direction import KEYABLE, Direction
from ...shot.shot import Shot
from ..data.character import Character
from ..data.curves import is_animated
from ..data.finite import check_finite
from ..data.timeline import frame_rate
from ..saved.pins import place_and_turn
from .facing import front_of_hips, front_of_object, headings, left_and_right
from .volumes import VolumeRecorder


class DirectionRecorder:
    """Made at the first frame, and then told of every frame, that one included.

    `settings` are the saved ones, which may have keys.
    """

    def __init__(self, scene: Scene, shot: Shot, target: Character, frames: range, settings: Any) -> None:
        self._shot, self._target, self._settings, self._fps = shot, target, settings, frame_rate(scene)
        self._pins, self._index = {pin.frame - frames[0]: pin for pin in shot.pins}, 0
        self._placed: dict[int, Any] = {}
        self._anchors: dict[int, tuple[float, ...]] = {}
        self._keyed: dict[str, list[Any]] = {name: [] for name in KEYABLE if settings and is_animated(settings, name)}
        self._keep_out = [VolumeRecorder(scene, name, "keep-out volume") for name in shot.keep_out]
        self._stay_inside = [VolumeRecorder(scene, shot.stay_inside, "stay-inside volume")] if shot.stay_inside else []

    @property
    def volumes(self) -> set[Object]:
        return {volume.object for volume in self._keep_out + self._stay_inside}

    def record(self, graph: Depsgraph) -> None:
        if pin := self._pins.get(self._index):
            space = anchor(self._target, graph, self._shot.forward) if pin.relative else Matrix()
            self._placed[self._index] = space @ Matrix.LocRotScale(pin.location, Euler(pin.rotation), None)
            self._anchors[pin.frame] = place_and_turn(space)
        for name, values in self._keyed.items():
            values.append(self._settings.id_data.evaluated_get(graph).path_resolve(self._settings.path_from_id(name)))
            if isinstance(values[-1], float):
                check_finite(values[-1], name.title(), self._settings.id_data.name)
        for volume in self._keep_out + self._stay_inside:
            volume.record(graph)
        self._index += 1

    def direction(self, graph: Depsgraph, to_world: Floats, lens: Lens) -> Direction:
        from_world, unit, shot = np.linalg.inv(to_world), float(length(to_world[:3, 0])), self._shot
        bounds = Bounds(
            tuple(volume.obstacle(graph, from_world) for volume in self._keep_out),
            tuple(volume.obstacle(graph, from_world) for volume in self._stay_inside),
            -np.inf if shot.lowest is None else (shot.lowest - to_world[2, 3]) / unit,
            np.inf if shot.highest is None else (shot.highest - to_world[2, 3]) / unit,
            (shot.speed_limit or np.inf) / unit / self._fps,
        )
        pins = {index: _pose(np.array(matrix), from_world, unit) for index, matrix in self._placed.items()}
        keyed = {name: np.array(values) for name, values in self._keyed.items()}
        return Direction(lens, pins, keyed, bounds, anchors=self._anchors)

    def notes(self) -> Iterator[str]:
        for name in sorted(obj.name for obj in self.volumes if obj.type == "MESH" and not obj.hide_render):
            yield f"{name} only marks out space, and was no obstacle, but it shows in renders."


def anchor(target: Character, graph: Depsgraph, forward: str) -> Any:
    """The space of relative pins: level, at the target's bone, hips or origin, and with its front along -Y."""
    place, turn, _ = target.root.evaluated_get(graph).matrix_world.decompose()
    front = front_of_object(np.array([turn.to_matrix()]), forward)
    if target.rig:
        bones, matrix = target.rig.evaluated_get(graph).pose.bones, target.rig_matrix(graph)
        if hips := [matrix @ bones[bone].head for bone in left_and_right(target.rig) or ()]:
            place = (hips[0] + hips[1]) / 2
            front = front_of_hips(*np.array(hips)[:, None]) if forward == "auto" else front
        place = matrix @ bones[target.bone].head if target.bone else place
    return Matrix.LocRotScale(place, Euler((0, 0, headings(front)[0] + np.pi / 2)), None)


def _pose(matrix: Floats, from_world: Floats, unit: float) -> Floats:
    axes = (unit * from_world[:3, :3] @ matrix[:3, :3]).T * [[1], [1], [-1]]  # a Blender camera looks down its -Z
    return np.append(transform(from_world, matrix[:3, 3]), angles_of(axes[None]))
