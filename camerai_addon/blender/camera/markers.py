"""The timeline markers that cut between cameras, and the shots that they make.

Blender reads markers in the animation's time. Under Time Stretching that differs from the rendered frames, which are
what every frame and range here is in.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object, Scene

from ...scene.frame_runs import merged, overlap, uncovered
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ..data.curves import find_curve, key_times
from ..saved.callbacks import shot_name
from ..saved.shot import in_scene


class MarkedShot(NamedTuple):
    """A camera marker, and the first and last frame at which it is in force. A shot outside the cut has None."""

    marker: Any
    camera: Any
    first: int
    last: int

    @property
    def frames(self) -> range:
        return range(self.first, self.last + 1)

    def overlaps(self, first: int, last: int) -> bool:
        return self.first <= last and self.last >= first


def shots_of(scene: Scene) -> list[Object]:
    """The cameras that hold a shot, in order of time."""
    return sorted(shot_cameras(scene), key=lambda camera: (listed_frames(scene, camera)[0], camera.name))


def shot_cameras(scene: Scene) -> list[Object]:
    """The cameras that hold a shot, in any order. Takes that are yet to be chosen from count as one."""
    cameras: list[Any] = [obj for obj in scene.objects if obj.type == "CAMERA"]
    saved = [one for one in cameras if one.camerai.version and not one.library]
    shown = {scene.camerai.camera, *(marker.camera for marker in scene.timeline_markers)}  # type: ignore[attr-defined]
    shots = {shot_name(one): one for one in sorted(saved, key=lambda one: (one in shown, -one.camerai.rank))}
    return list(shots.values())


def listed_frames(scene: Scene, camera: Any) -> tuple[int, int]:
    """The first and last frame of a camera's saved shot, without spare frames."""
    settings = camera.camerai
    own = (camera.camerai.frame_start, camera.camerai.frame_end)
    return own if settings.use_range else marked_frames(scene, camera) or (scene.frame_start, scene.frame_end)


def range_to_save(scene: Scene, shot: Shot, camera: Object | None) -> tuple[int, int] | None:
    """The shot's own range. Where binding it cuts back to the camera, that takes in the camera's other shots."""
    if not (shot.bind and shot.frames) or shot.rebake:
        return shot.frames
    others = shots_apart_from(scene, camera, *shot.frames)
    ends = [*shot.frames, *(one.first for one in others), *(one.last for one in others)]
    return min(ends), max(ends)


def shots_apart_from(scene: Scene, camera: Object | None, first: int, last: int) -> list[MarkedShot]:
    """The camera's shots that lie outside a range, with another camera's marker in between."""
    shots = marked_shots(scene)
    cuts_away = [frame_of(scene, one.marker) for one in shots if one.camera != camera]
    start = frame_of_cut(scene, first)

    def is_apart(shot: MarkedShot) -> bool:
        earlier, later = sorted([frame_of(scene, shot.marker), start])
        return not shot.overlaps(first, last) and any(earlier < cut < later for cut in cuts_away)

    return [one for one in shots if one.camera == camera and is_apart(one)]


def marked_shots(scene: Scene, frames: range | None = None) -> list[MarkedShot]:
    """The shots that the markers make, in order. They reach at least over the scene's range, or over some frames.

    As in Blender, a camera that does not render is passed over, and of two markers on one frame the older counts.
    """
    frames = frames or range(scene.frame_start, scene.frame_end + 1)
    markers = [marker for marker in scene.timeline_markers if marker.camera]
    cuts = _cuts_at(scene, markers, frames.start)
    for switch in switch_frames(scene, {marker.camera for marker in markers}, frames):
        if later := _cuts_at(scene, markers, switch):  # with no camera enabled, the last shot goes on
            cuts = _joined(cuts, later, switch, frames.start)
    if not cuts:
        return []
    stops = [*list(cuts)[1:], max(frames[-1], *cuts) + 1]
    spans = zip(cuts.items(), stops, strict=True)
    return [MarkedShot(marker, marker.camera, first, stop - 1) for (first, marker), stop in spans]


def _cuts_at(scene: Scene, markers: Sequence[Any], frame: int) -> dict[int, Any]:
    """By their first frames, the markers that count while cameras are switched as at a frame.

    The earliest also holds from that frame on.
    """
    enabled = {camera for camera in {marker.camera for marker in markers} if is_enabled(scene, camera, frame)}
    by_time: dict[int, Any] = {}
    for marker in markers:
        if marker.camera in enabled:
            by_time.setdefault(marker.frame, marker)
    cuts: dict[int, Any] = {}
    for time in sorted(by_time):
        first = _first_frame_at(scene, time)
        cuts[first if cuts else min(first, frame)] = by_time[time]
    return cuts


def _joined(earlier: dict[int, Any], later: dict[int, Any], switch: int, start: int) -> dict[int, Any]:
    """The `earlier` cuts up to a switch, and the `later` ones from there on, or from the `start` if there were none."""
    cuts = {frame: marker for frame, marker in earlier.items() if frame < switch}
    in_force = later[max(frame for frame in later if frame <= switch)]
    if not cuts:
        cuts[start] = in_force
    elif cuts[max(cuts)] != in_force:
        cuts[switch] = in_force
    return cuts | {frame: marker for frame, marker in later.items() if frame > switch}


def shots_over(scene: Scene, frames: range) -> list[MarkedShot]:
    """The shots that Blender would render over some frames, even beyond the scene's range, cut down to those frames."""
    runs = [(shot, overlap(shot.frames, frames)) for shot in marked_shots(scene, frames)]
    return [shot._replace(first=run[0], last=run[-1]) for shot, run in runs if run]


def rendered_shots(scene: Scene, frames: range) -> list[MarkedShot]:
    """The shots over some frames. Where there are no markers, the scene's camera makes one, if there is such."""
    unmarked = [MarkedShot(None, scene.camera, frames[0], frames[-1])] if scene.camera else []
    return shots_over(scene, frames) or unmarked


def check_cameras(scene: Scene, shots: Sequence[MarkedShot]) -> None:
    """Refuses a shot whose camera has been deleted, which its marker still holds on to."""
    for shot in shots:
        if shot.marker and not in_scene(scene, shot.camera):
            raise CameraiError(
                f"the marker at frame {shot.marker.frame} shows {shot.camera.name}, which is no longer in the scene; "
                "delete that marker, or bind another camera to it"
            )


def marked_shot_at(scene: Scene, frame: int) -> MarkedShot | None:
    return next((shot for shot in marked_shots(scene) if frame in shot.frames), None)


def shown_runs(scene: Scene, camera: Object | None) -> list[range]:
    """Each unbroken run of frames at which markers make this camera the scene's."""
    return merged(shot.frames for shot in marked_shots(scene) if shot.camera == camera)


def marked_frames(scene: Scene, camera: Object | None) -> tuple[int, int] | None:
    """The first and last frame at which markers make this camera the scene's."""
    runs = shown_runs(scene, camera)
    return (runs[0][0], runs[-1][-1]) if runs else None


def frame_of(scene: Scene, marker: Any) -> int:
    """The first frame at which a marker is in force."""
    return _first_frame_at(scene, marker.frame)


def possible_cut(scene: Scene, frame: int) -> int:
    """The nearest frame at which a marker can cut. Of two that are as near, it is the earlier."""
    time = _time_at(scene, frame)
    earlier = _first_frame_at(scene, time)
    later = _first_frame_at(scene, time + 1)
    return earlier if frame - earlier <= later - frame else later


def frame_of_cut(scene: Scene, frame: int) -> int:
    """Where a cut that is asked for at a frame takes effect. One at the scene's start never comes late."""
    if frame <= scene.frame_start:
        return _first_frame_at(scene, _time_at(scene, frame))
    return possible_cut(scene, frame)


def marker_at(scene: Scene, frame: int) -> Any:
    """The marker that makes a cut where one at a frame would fall, if any. One that Blender passes over makes none."""
    cut = frame_of_cut(scene, frame)
    there = [marker for marker in markers_at(scene, frame) if is_enabled(scene, marker.camera, cut)]
    return max(there, key=lambda marker: marker.frame, default=None)


def markers_at(scene: Scene, frame: int) -> list[Any]:
    """All the camera markers that stand where a cut at a frame would fall."""
    cut = frame_of_cut(scene, frame)
    return [marker for marker in scene.timeline_markers if marker.camera and frame_of(scene, marker) == cut]


def cut_to(scene: Scene, camera: Object, frame: int) -> Any:
    """Cuts to the camera at that frame, and no longer to another. Returns the marker. Its others stay as they are."""
    own = (marker for marker in markers_at(scene, frame) if marker.camera == camera)
    marker = marker_at(scene, frame) or next(own, None)
    if not marker:
        marker = scene.timeline_markers.new(camera.name, frame=time_of_cut(scene, frame))
        marker.select = False  # or a drag of one cut would move them all
    elif marker.name == marker.camera.name:
        marker.name = camera.name
    marker.camera = camera
    return marker


def bind(scene: Scene, camera: Object, frame: int) -> None:
    """Cuts to the camera at that frame, and no longer to another. If it has just one marker, that moves there."""
    own = [marker for marker in scene.timeline_markers if marker.camera == camera]
    there = marker_at(scene, frame)
    if len(own) == 1 and not there:
        own[0].frame = time_of_cut(scene, frame)
    elif len(own) == 1 and own[0] != there:
        unbind(scene, camera)
    cut_to(scene, camera, frame)


def unbind(scene: Scene, camera: Object) -> None:
    """Removes the cuts to a camera."""
    for marker in [marker for marker in scene.timeline_markers if marker.camera == camera]:
        remove_cut(scene, marker)


def remove_cut(scene: Scene, marker: Any) -> None:
    """Removes a camera marker. One that the user named only loses its camera, since a zone may start at it."""
    is_named = marker.name != marker.camera.name
    marker.camera = None
    if not is_named:
        scene.timeline_markers.remove(marker)


def marker_advice(scene: Scene, camera: Object, baked: Sequence[range]) -> Iterator[str]:
    if shown := shown_runs(scene, camera):
        if beyond := [f"from frame {run[0]} to {run[-1]}" for run in uncovered(shown, baked)]:
            yield f"Markers show {camera.name} {' and '.join(beyond)}, which is beyond its bake."
        return
    for marker, other, first, last in marked_shots(scene):
        if any(first <= run[-1] and last >= run[0] for run in baked):
            yield f"The marker at frame {marker.frame} switches to {other.name}, and overrides {camera.name}."
            return


def time_of_cut(scene: Scene, frame: int) -> int:
    """Where on the timeline the marker for a cut at a frame stands."""
    return _time_at(scene, frame_of_cut(scene, frame))


def _time_at(scene: Scene, frame: int) -> int:
    """The time that Blender compares markers with. It works in single precision, and rounds towards zero."""
    frame_length = np.float32(scene.render.frame_map_old) / np.float32(scene.render.frame_map_new)
    return int(np.float32(frame) * frame_length)


def _first_frame_at(scene: Scene, time: int) -> int:
    """The first frame by which the animation has reached a time."""
    if scene.render.frame_map_old == scene.render.frame_map_new:
        return time
    too_early = (time - 1) * scene.render.frame_map_new // scene.render.frame_map_old - 1
    return next(frame for frame in count(too_early) if _time_at(scene, frame) >= time)


def is_enabled(scene: Any, camera: Any, frame: int) -> bool:
    if curve := switch_keys(camera):
        return bool(curve.evaluate(key_times(scene, frame)) < 1)
    return not camera.hide_render


def switch_frames(scene: Any, cameras: Iterable[Any], frames: range) -> list[int]:
    """Those of some frames, after the first, at which any of the cameras is switched on or off."""
    switches = set()
    for camera in filter(switch_keys, cameras):
        states = [is_enabled(scene, camera, frame) for frame in frames]
        switches |= {frame for frame, (old, new) in zip(frames[1:], pairwise(states), strict=True) if old != new}
    return sorted(switches)


def switch_keys(camera: Any) -> Any:
    """The F-curve that switches a camera, if it has one."""
    curve = find_curve(camera, "hide_render")
    return curve if curve and not curve.mute and not curve.is_empty else None
