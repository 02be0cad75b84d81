"""Which frames a shot is baked or audited at."""

from collections.abc import Sequence

from bpy.types import Object, Scene

from ...scene.frame_runs import merged, overlap
from ...shot.shot import Shot
from ..data.timeline import frame_range
from .shot_list import Timing, marked_frames, range_to_save, shots_apart_from, shown_runs


def timing_to_bake(scene: Scene, shot: Shot, camera: Object | None) -> Timing:
    """The frames to bake. A shot that a marker cuts to has spare frames at both ends."""
    marked = marked_frames(scene, camera)
    asked = frame_range(scene, range_to_save(scene, shot, camera) or marked)
    if shot.shown_only and shot.bind and shot.frames:  # its marker is yet to be made
        others = shots_apart_from(scene, camera, *shot.frames)
        shown = merged([frame_range(scene, shot.frames), *(one.frames for one in others)])
    else:
        shown = _runs_shown(scene, shot, camera, asked)
    spare = shot.spare if marked or shot.bind or len(shown) > 1 else 0
    planned = merged(range(run.start - spare, run.stop + spare) for run in shown)
    return _timing(scene, planned, shown)


def timing_to_bake_again(scene: Scene, shot: Shot, camera: Object, baked: Sequence[range]) -> Timing:
    """For a bake of a part, which keeps to the runs of frames that are `baked`."""
    marked = marked_frames(scene, camera)
    shown = _runs_shown(scene, shot, camera, frame_range(scene, shot.frames or marked)) if marked else baked
    return _timing(scene, baked, shown)


def timing_to_audit(scene: Scene, shot: Shot, camera: Object | None) -> Timing:
    """Without a camera, it is for whatever the scene would render."""
    asked = frame_range(scene, shot.frames or marked_frames(scene, camera))
    shown = _runs_shown(scene, shot, camera, asked)
    return _timing(scene, shown, shown)


def _runs_shown(scene: Scene, shot: Shot, camera: Object | None, asked: range) -> list[range]:
    """The frames that were asked for. With Only Where Shown it is those that markers show, if they show any."""
    if not (shot.shown_only and camera):
        return [asked]
    shown = shown_runs(scene, camera)
    if not shown and shot.repair:  # a repair's copy stands in for its original
        shown = shown_runs(scene, scene.objects.get(shot.repair))
    return merged(overlap(run, asked) for run in shown) or [asked]


def _timing(scene: Scene, planned: Sequence[range], shown: Sequence[range]) -> Timing:
    frames = frame_range(scene, (planned[0][0], planned[-1][-1]))
    return Timing(frames, range(shown[0].start, shown[-1].stop), planned, shown)
