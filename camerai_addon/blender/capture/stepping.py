"""Steps through the timeline, but only for what the capture does not have yet."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import bpy
from bpy.types import Depsgraph, Object

from ...support.progress import Work, part
from ..camera.reading import CameraReader
from ..data.as_rendered import instanced_objects
from ..data.dependence import frame_handlers
from ..data.overrides import Overrides
from .cache import Capture, watching_handlers
from .facing import telling_bones
from .motion import Motion, MotionRecorder, Needs
from .stage import Stage

_MOST_SPARE_POSES = 2_000_000  # that are recorded in case another shot wants them, which is about 100 MB


class Recorder(Protocol):
    """Reads something from the evaluated scene at each frame. Two with the same key would read the same."""

    @property
    def key(self) -> Hashable: ...

    @property
    def size(self) -> int:
        """Its bytes, roughly, once it has every frame."""

    @property
    def rests_on(self) -> Iterable[Object] | None:
        """The objects that it reads, or None where that cannot be told."""

    def record(self, graph: Depsgraph) -> None: ...


class Request(NamedTuple):
    """What a shot needs of the timeline. The `idle` objects may be hidden while it is stepped through."""

    needs: Needs
    recorders: Sequence[Recorder]
    camera: CameraReader
    idle: set[Object]


def recorded(capture: Capture, stage: Stage, request: Request) -> Work[tuple[Motion, dict[Hashable, Any]]]:
    """The shot's motion, and under each recorder's key one that has every frame. The camera is read too."""
    request = request._replace(needs=replace(request.needs, blinking=stage.blinking))
    motion = _kept_motion(capture, request.needs)
    done = {recorder.key: capture.get(recorder.key) for recorder in request.recorders}
    missing: list[Recorder] = [recorder for recorder in request.recorders if done[recorder.key] is None]
    if not motion:
        motion = MotionRecorder(_with_spares(stage, request))
        missing.append(motion)

    is_played = request.camera.is_self_contained and not (missing and frame_handlers())
    if is_played:
        yield from part(request.camera.read_alone(stage.frames), 0, 0)
    if missing or not is_played:
        yield from _step(stage, request, missing, None if is_played else request.camera)
    for recorder in missing:
        capture.put(recorder.key, recorder, recorder.size, recorder.rests_on)
        done[recorder.key] = recorder
    return Motion(motion, stage.frames, stage.graph, stage.changing.moving), done


def _kept_motion(capture: Capture, needs: Needs) -> MotionRecorder | None:
    """A kept recording that covers the needs. With an unbaked simulation, it must start at the same frame."""
    physics = bpy.context.scene.rigidbody_world
    is_simulated = bool(physics and physics.enabled and not physics.point_cache.is_baked)
    for key in capture:
        if isinstance(key, Needs) and key.covers(needs) and (key.frames[0] == needs.frames[0] or not is_simulated):
            return capture.get(key)
    return None


def _with_spares(stage: Stage, request: Request) -> Needs:
    """The shot's needs and, if they are not too many, those of a shot of any other subject."""
    needs = request.needs
    objects = {obj for obj in stage.changing.moving - request.idle if obj.type != "CAMERA"}
    rigs = [obj for obj in bpy.context.view_layer.objects if obj.type == "ARMATURE"]
    bones = {(rig, bone) for rig in rigs for bone in telling_bones(rig)}
    everything = replace(needs, objects=needs.objects | objects, bones=needs.bones | bones)
    return everything if everything.poses - needs.poses <= _MOST_SPARE_POSES else needs


def _step(stage: Stage, request: Request, recorders: Sequence[Recorder], camera: CameraReader | None) -> Work[None]:
    scene = bpy.context.scene
    with Overrides() as overrides:
        if request.idle:
            for obj in request.idle - instanced_objects():
                overrides.put(obj, "hide_viewport", True)
        overrides.enter_context(watching_handlers())
        for done, frame in enumerate(stage.frames):
            scene.frame_set(frame)
            for recorder in recorders:
                recorder.record(stage.graph)
            if camera:
                camera.record(scene, stage.graph)
            yield done / len(stage.frames)
    stage.graph.update()
