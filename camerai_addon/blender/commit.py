"""Puts a rehearsed shot in the scene. It takes no time to speak of, and is never left half done by a cancel."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import bpy

from ..audit.report import Report
from .camera.choice import camera_to_write
from .camera.fingerprint import fingerprint
from .camera.keys import baked_frames, focus_is_the_users, remove_focus, write_focus, write_keys, write_pose
from .camera.shot_list import bind, marker_advice
from .data.curves import has_linked_action
from .rehearsal import Rehearsal
from .saved.pins import follow_anchors
from .saved.report import store_audit
from .saved.shot import store_shot


def commit(rehearsal: Rehearsal) -> Report:
    """Writes the camera, makes it the scene's, and saves the shot and the report on it."""
    scene: Any = bpy.context.scene
    shot, chosen, excerpt, intent, direction, track, audit, keying, _ = rehearsal
    if shot.repair and chosen.name == shot.repair and not intent.free.any():
        scene.camera = chosen
        note = f"{chosen.name} is clear as it is, so no copy was made."
        return replace(audit.report, camera=chosen.name, notes=(note, *audit.report.notes))
    camera, notes = camera_to_write(scene, chosen, shot, excerpt, direction, track, bool(keying))
    if keying:
        write_keys(camera, excerpt, track, keying, scene)
        notes += _put_focus(camera, rehearsal)
    else:
        write_pose(camera, excerpt, track)
    store_shot(scene, camera, shot)
    follow_anchors(camera.camerai, direction.anchors)
    camera.camerai.fingerprint = fingerprint(scene, camera.camerai.target) if keying else ""
    if not shot.rebake:
        camera.camerai.baked_lens = camera.data.lens
    if shot.bind and not shot.rebake:
        bind(scene, camera, excerpt.first_frame + shot.spare)
    bpy.context.view_layer.update()
    scene.camera = scene.camerai.camera = camera
    frames = baked_frames(camera, scene) if keying else range(excerpt.first_frame, excerpt.first_frame + 1)
    notes += marker_advice(scene, camera, frames)
    report = replace(audit.report, camera=camera.name, notes=(*notes, *audit.report.notes))
    store_audit(camera, audit._replace(report=report), is_part=bool(shot.rebake))
    return report


def _put_focus(camera: Any, rehearsal: Rehearsal) -> Iterator[str]:
    if rehearsal.focus and focus_is_the_users(camera):
        yield f"{camera.name} has a focus object or focus keys of its own, so those were kept."
    elif rehearsal.focus and has_linked_action(camera.data):
        yield f"The lens of {camera.name} has an action that is linked from another file, so its focus has no keys."
    elif rehearsal.focus:
        write_focus(camera, rehearsal.excerpt, *rehearsal.focus, bpy.context.scene)
    elif not rehearsal.shot.rebake:
        remove_focus(camera)
