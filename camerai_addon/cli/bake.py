"""`camerai bake` bakes a chase or a composed shot, and `camerai frame` poses a camera for one frame of the latter."""

from typing import Any

from ..blender import bake as baking
from ..blender.bake import bake_synchronised, synchronised_shots
from ..blender.camera.choice import camera_for
from ..blender.camera.timing import timing_of
from ..blender.data.timeline import frame_range
from ..blender.saved.shot import load_shot
from ..shot.shot import Shot
from ..support.errors import CameraiError
from ..support.progress import finish
from .delivering import deliver, write_results
from .flags import Arguments
from .reports import conclude
from .scenes import check_roles, open_scene


def bake(arguments: Arguments) -> int:
    """What is exported or rendered is the whole of the camera's bake or, for all shots, the scene's range."""
    scene = open_scene(arguments)
    if arguments.all:
        shots = baking.saved_shots(**arguments.settings)
        frames = range(scene.frame_start, scene.frame_end + 1)
        return deliver(baking.bake_all(shots), frames, lambda: shots[0], arguments)
    shot = _shot_to_write(scene, arguments)
    if arguments.cameras:
        ring = synchronised_shots(shot, arguments.cameras)
        return deliver(bake_synchronised(ring), frame_range(scene, ring[0].frames), lambda: ring[0], arguments)
    return deliver(baking.bake(shot), timing_of(scene, shot, camera_for(scene, shot)).frames, lambda: shot, arguments)


def frame(arguments: Arguments) -> int:
    scene = open_scene(arguments)
    shot = _shot_to_write(scene, arguments)
    if not shot.profile:
        raise CameraiError("no --profile was given, and none is saved with the camera")
    report = finish(baking.frame_shot(shot, scene.frame_current if arguments.frame is None else arguments.frame))
    scene.frame_set(report.frames[0])
    write_results([report], arguments)
    return conclude([report], arguments)


def _shot_to_write(scene: Any, arguments: Arguments) -> Shot:
    """The shot that is saved on the camera, with the given settings in place of its own."""
    shot = load_shot(scene, camera_for(scene, Shot(**arguments.settings)), **arguments.settings)
    check_roles(shot, arguments)
    return shot
