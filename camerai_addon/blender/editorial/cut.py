"""Reads the scene's cut as an edit, whoever made it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...exports.edit.edit import Edit, Event, described
from ...exports.edit.timecode import Rate
from ...scene.frame_runs import uncovered
from ...support.errors import CameraiError
from ...support.progress import Work
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.markers import MarkedShot, check_cameras, shots_over
from ..data.timeline import frame_rate, visiting
from ..directing.cut_audit import audit_shots
from ..saved.film import load_treatment


def read_cut(scene: Any, frames: range) -> Edit:
    """The shots that Blender would render over some frames. A scene with no markers is one shot.

    They are numbered from the scene's start, so that a part of the cut has the numbers that it has in the whole.
    """
    shots = shots_over(scene, frames)
    check_cameras(scene, shots)
    if shots:
        first = len(shots_over(scene, range(min(scene.frame_start, frames.start), frames.start + 1)))
        events = [Event(number=n, frames=shot.frames, camera=shot.camera.name) for n, shot in enumerate(shots, first)]
    elif scene.camera:
        events = [Event(number=1, frames=frames, camera=scene.camera.name)]
    else:
        raise CameraiError("the scene has no camera; bake a shot, or direct the scene")
    title = Path(bpy.data.filepath).stem or scene.name
    return Edit(title, Rate.nearest(frame_rate(scene)), tuple(events))


def audited(scene: Any, edit: Edit) -> Work[tuple[Edit, list[str]]]:
    """The edit with what an audit finds of its shots, and notes. If the audit is refused, it still has its lenses."""
    first, last = edit.frames[0], edit.frames[-1]
    shots = shots_over(scene, edit.frames) or [MarkedShot(None, scene.camera, first, last)]
    try:
        report = yield from audit_shots(shots, load_treatment(scene, frames=(first, last), notes=[]))
    except CameraiError as error:
        return _with_lenses(scene, edit), [f"The shots have no subject, size or verdict: {error}."]
    return described(edit, report), []


def handle_advice(scene: Any, edit: Edit) -> Iterator[str]:
    """A note where clips have handles for which their cameras were not planned."""
    unplanned = []
    for event in edit.events:
        camera = scene.objects.get(event.camera)
        if camera and has_whole_bake(camera) and uncovered([event.clip.frames], baked_runs(camera, scene)):
            unplanned.append(str(event.number))
    if unplanned:
        yield (
            f"The clips reach beyond their cameras' bakes in shot {', '.join(unplanned)}, where nothing keeps the "
            "subject in view. Bake those with more Spare Frames, or use shorter handles."
        )


def _with_lenses(scene: Any, edit: Edit) -> Edit:
    """The edit with the focal length at the middle of each shot that has one."""
    events = []
    with visiting(scene, bpy.context.view_layer):
        for event in edit.events:
            scene.frame_set(event.middle)
            camera: Any = bpy.data.objects[event.camera]
            has_lens = camera.type == "CAMERA" and camera.data.type == "PERSP"
            events.append(replace(event, lens=round(camera.data.lens, 2) if has_lens else None))
    return replace(edit, events=tuple(events))
