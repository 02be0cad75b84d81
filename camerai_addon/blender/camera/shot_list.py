"""The scene's shots, and the timeline markers that cut between them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bpy.types import Object, Scene

from ...shot.shot import Shot
from ..data.timeline import frame_range
from ..saved.callbacks import shot_name


class Timing(NamedTuple):
    """The frames that a shot has keys for, and those among them that the edit shows."""

    frames: range
    shown: range


def shots_of(scene: Scene) -> list[Object]:
    """The cameras that hold a shot, in order of time. Takes that are yet to be chosen from count as one."""
    cameras: list[Any] = [obj for obj in scene.objects if obj.type == "CAMERA"]
    saved = [one for one in cameras if one.camerai.version and not one.library]
    shown = [scene.camerai.camera, *(marker.camera for marker in scene.timeline_markers)]  # type: ignore[attr-defined]
    shots = {shot_name(one): one for one in sorted(saved, key=lambda one: (one in shown, -one.camerai.rank))}
    return sorted(shots.values(), key=lambda camera: (listed_frames(scene, camera)[0], camera.name))


def listed_frames(scene: Scene, camera: Any) -> tuple[int, int]:
    """The first and last frame of a camera's saved shot, without spare frames."""
    settings = camera.camerai
    own = (camera.camerai.frame_start, camera.camerai.frame_end)
    return own if settings.use_range else marked_frames(scene, camera) or (scene.frame_start, scene.frame_end)


def timing_to_bake(scene: Scene, shot: Shot, camera: Object | None) -> Timing:
    """The frames to bake. A shot that a marker cuts to has spare frames at both ends."""
    marked = marked_frames(scene, camera)
    shown = frame_range(scene, shot.frames or marked)
    spare = shot.spare if marked or shot.bind else 0
    return Timing(frame_range(scene, (shown[0] - spare, shown[-1] + spare)), shown)


def marked_frames(scene: Scene, camera: Object | None) -> tuple[int, int] | None:
    """The first and last frame at which markers make this camera the scene's."""
    own = [(first, last) for marker, first, last in _marked_spans(scene) if marker.camera == camera]
    return (own[0][0], own[-1][1]) if own else None


def bind(scene: Scene, camera: Object, frame: int) -> None:
    """Cuts to the camera at that frame, and no longer to another. If it has just one marker, that moves there."""
    own = [marker for marker in scene.timeline_markers if marker.camera == camera]
    there = [marker for marker in scene.timeline_markers if marker.camera and marker.frame == frame]
    if len(own) == 1 and there and own[0] not in there:
        unbind(scene, camera)
    if there:
        marker = there[0]
    elif len(own) == 1:
        marker = own[0]
    else:
        marker = scene.timeline_markers.new(camera.name)
    if marker.camera and marker.name == marker.camera.name:
        marker.name = camera.name
    marker.frame = frame
    marker.camera = camera


def unbind(scene: Scene, camera: Object) -> None:
    """Removes the cuts to a camera. A marker that the user named stays, since a zone may start at it."""
    for marker in [marker for marker in scene.timeline_markers if marker.camera == camera]:
        marker.camera = None
        if marker.name == camera.name:
            scene.timeline_markers.remove(marker)


def marker_advice(scene: Scene, camera: Object, frames: range) -> Iterator[str]:
    if marked := marked_frames(scene, camera):
        if marked[0] < frames[0] or marked[1] > frames[-1]:
            yield f"Markers show {camera.name} from frame {marked[0]} to {marked[1]}, which is beyond its bake."
        return
    for marker, first, last in _marked_spans(scene):
        if first <= frames[-1] and last >= frames[0]:
            yield f"The marker at frame {marker.frame} switches to {marker.camera.name}, and overrides {camera.name}."
            return


def _marked_spans(scene: Scene) -> Iterator[tuple[Any, int, int]]:
    """Each camera marker, with the first and last frame that it is in force. The earliest also holds before it."""
    markers = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    markers.sort(key=lambda marker: marker.frame)
    stops = [*(marker.frame for marker in markers[1:]), scene.frame_end + 1]
    for marker, stop in zip(markers, stops, strict=False):
        first = min(marker.frame, scene.frame_start) if marker == markers[0] else marker.frame
        yield marker, first, max(stop - 1, first)
