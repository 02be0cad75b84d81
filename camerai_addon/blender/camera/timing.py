"""Which frames a shot is baked or audited at, and which of them a bake of a part may change."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object, Scene

from ...geometry.arrays import Bools, length
from ...scene.frame_runs import merged, overlap, runs_of
from ...shot.shot import Shot, lens_of
from ...support.errors import CameraiError
from ..data.curves import key_times, keyed_values
from ..data.timeline import frame_range
from ..saved.pins import last_seen
from .choice import lens_has_changed, why_not_free
from .keys import baked_curves, baked_runs, has_whole_bake
from .markers import marked_frames, range_to_save, shots_apart_from, shown_runs

_MET = 0.002  # of the scene's units


class Timing(NamedTuple):
    """The frames that a shot has keys for, and those among them that the edit shows.

    Each range goes from the first such frame to the last. Where there are gaps in it, its runs say what is left.
    """

    frames: range
    shown: range
    planned_runs: Sequence[range] = ()
    shown_runs: Sequence[range] = ()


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


def _runs_shown(scene: Scene, shot: Shot, camera: Object | None, asked: range) -> list[range]:
    """The frames that were asked for. With Only Where Shown it is those that markers show, if they show any."""
    if not (shot.shown_only and camera):
        return [asked]
    shown = shown_runs(scene, camera)
    if not shown and shot.repair:  # a repair's copy stands in for its original
        shown = shown_runs(scene, scene.objects.get(shot.repair))
    return merged(overlap(run, asked) for run in shown) or [asked]


def shown_by_the_edit(scene: Scene, shot: Shot, camera: Any, frames: Sequence[int]) -> list[range]:
    """Those of some frames that the edit shows of a directed shot. Any other shot is judged on all, and has none."""
    if not (shot.placement and shot.shown_only and camera):
        return []
    shown = shown_runs(scene, camera)
    return merged(overlap(run, own) for run in shown for own in runs_of(frames))


def _timing(scene: Scene, planned: Sequence[range], shown: Sequence[range]) -> Timing:
    frames = frame_range(scene, (planned[0][0], planned[-1][-1]))
    return Timing(frames, range(shown[0].start, shown[-1].stop), planned, shown)


def timing_of(scene: Scene, shot: Shot, camera: Any) -> Timing:
    """The frames that the camera has keys for once the shot is baked, though a re-bake plans only a part of them."""
    if not shot.rebake:
        return timing_to_bake(scene, shot, camera)
    baked = _runs_to_rebake(scene, shot, camera)
    marked = marked_frames(scene, camera)
    shown = _runs_shown(scene, shot, camera, frame_range(scene, shot.frames or marked)) if marked else baked
    return _timing(scene, baked, shown)


def _runs_to_rebake(scene: Scene, shot: Shot, camera: Any) -> list[range]:
    """The frames of the whole bake that is there."""
    if not camera or not has_whole_bake(camera):
        raise CameraiError(f"{camera.name if camera else 'a new camera'} has no bake, so bake the whole shot first")
    if reason := why_not_free(camera):
        raise CameraiError(f"{camera.name} {reason}, so it cannot be baked again in part")
    runs = baked_runs(camera, scene)
    first, last = shot.rebake
    if not any(overlap(run, range(first, last + 1)) for run in runs):
        baked = " and ".join(f"{run[0]} to {run[-1]}" for run in runs)
        raise CameraiError(f"{first}:{last} is outside the bake of {camera.name}, which has frames {baked}")
    return runs


def free_frames(shot: Shot, whole: Sequence[int]) -> Bools:
    """Which frames of a bake a re-bake may change. The ends of its range stay, except at the ends of the bake."""
    first, last = shot.rebake
    numbers = np.array(whole)
    return ((numbers > first) | (first <= whole[0])) & ((numbers < last) | (last >= whole[-1]))


def joins_of(shot: Shot, whole: Sequence[int]) -> tuple[list[int], tuple[bool, bool] | None]:
    """The indices of the first and last key to write and, for a part, whether they join keys that stay.

    An end that falls in a gap goes on to the frame beyond that, which is the nearest to stay.
    """
    if not shot.rebake:
        return [0, len(whole) - 1], None
    first, last = shot.rebake
    ends = [max(bisect_right(whole, first) - 1, 0), min(bisect_left(whole, last), len(whole) - 1)]
    return ends, (first > whole[0], last < whole[-1])


def part_advice(scene: Scene, camera: Any, shot: Shot, whole: Sequence[int]) -> Iterator[str]:
    """Notes on what a re-bake was asked for that only a whole bake can give."""
    first, last = shot.rebake
    waiting = []
    places = {row.frame: last_seen(row).translation for row in camera.camerai.pins}
    for pin in shot.pins:
        if pin.frame in whole and not free_frames(shot, whole)[whole.index(pin.frame)]:
            keyed = [keyed_values(curve, key_times(scene, np.array([pin.frame])))[0] for curve in baked_curves(camera)]
            place = places.get(pin.frame, pin.location) if pin.relative else pin.location
            if length(np.subtract(keyed[:3], place)) > _MET:
                waiting.append(str(pin.frame))
    if waiting:
        yield f"Pins that are not between frames {first} and {last} are yet to be met: frame {', '.join(waiting)}."
    if max(first, scene.frame_start) < whole[0] or min(last, scene.frame_end) > whole[-1]:
        yield f"The bake still has only frames {whole[0]} to {whole[-1]}. To lengthen it, bake the whole shot."
    if lens_has_changed(camera, lens_of(shot)):
        yield "The lens has changed at every frame, but the rest of the shot was planned for the old one."
    elif shot.profile and shot.profile.lens and not shot.lens and lens_has_changed(camera, shot.profile.lens):
        yield "The camera kept its lens. To give it the profile's, bake the whole shot."
    if shot.focus != camera.camerai.keys_focus:
        yield "Follow Focus is switched on or off only by a bake of the whole shot."
