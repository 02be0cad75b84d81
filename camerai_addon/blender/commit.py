"""Puts a rehearsed shot in the scene. It takes no time to speak of, and is never left half done by a cancel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy

from ..audit.judge import Audit, with_notes
from ..audit.report import Report, mount_words
from ..scene.frame_runs import runs_of
from .camera.basis import Basis, store_basis
from .camera.choice import camera_to_write
from .camera.hand_keys import keep_hand_keys
from .camera.keys import baked_runs, key_digest, modifiers_on, write_keys, write_pose
from .camera.markers import bind, cut_to, marker_advice, range_to_save, shots_apart_from
from .camera.optic_keys import focus_is_the_users, remove_focus, write_focus, write_zoom
from .data import cache
from .data.curves import has_linked_action
from .rehearsal import Rehearsal
from .saved.pins import follow_anchors
from .saved.report import store_audit, store_mounts
from .saved.shot import store_look, store_shot


def commit(rehearsal: Rehearsal) -> Report:
    """Writes the camera, makes it the scene's, and saves the shot and the report on it."""
    with cache.camera_edits():
        if needs_no_repair(rehearsal):
            bpy.context.scene.camera = rehearsal.chosen
            audit = with_notes(rehearsal.audit, [f"{rehearsal.chosen.name} is clear as it is, so no copy was made."])
            return replace(audit.report, camera=rehearsal.chosen.name)
        scene: Any = bpy.context.scene
        camera, notes = write_camera(scene, rehearsal)
        scene.camera = camera  # before the update, since each change to the graph has Blender build all of it again
        bpy.context.view_layer.update()
        scene.camerai.camera = camera
        return conclude(scene, camera, rehearsal, notes)


def needs_no_repair(rehearsal: Rehearsal) -> bool:
    """Whether a rehearsal repairs a camera that has no fault, and no copy from an earlier repair."""
    repaired = rehearsal.shot.repair
    return bool(repaired) and rehearsal.chosen.name == repaired and not rehearsal.intent.free.any()


def write_camera(scene: Any, rehearsal: Rehearsal) -> tuple[Any, list[str]]:
    """Keys the camera and saves the shot on it. Returns it, and notes for the user."""
    shot = rehearsal.shot
    excerpt = rehearsal.excerpt
    track = rehearsal.track
    keying = rehearsal.keying
    zoom = rehearsal.direction.zoom
    camera, notes = camera_to_write(scene, rehearsal.chosen, shot, excerpt, rehearsal.direction, track, bool(keying))
    if keying:
        notes += keep_hand_keys(camera, replaces_all=not keying.joins)
        write_keys(camera, excerpt, track, keying, scene)
        notes += _write_focus(camera, rehearsal)
        notes += _write_mount(camera, rehearsal)
    else:
        write_pose(camera, excerpt, track)
        if zoom is not None:
            camera.data.lens = zoom[0]

    store_shot(scene, camera, replace(shot, frames=range_to_save(scene, shot, camera)))
    store_look(camera, rehearsal.intent.look)
    follow_anchors(camera.camerai, rehearsal.direction.anchors)
    camera.camerai.key_digest = key_digest(camera) if keying else ""
    if not shot.rebake:
        if keying and zoom is not None:
            write_zoom(camera, excerpt, zoom, keying, scene)
        if not (shot.repair and camera.camerai.zoom_digest):
            camera.camerai.baked_lens = camera.data.lens if zoom is None else zoom[0]
        camera.camerai.keys_shutter = scene.render.use_motion_blur
        if shot.bind:
            _bind(scene, camera, rehearsal)
    return camera, notes


def conclude(scene: Any, camera: Any, rehearsal: Rehearsal, notes: Sequence[str]) -> Report:
    """Saves the report on a camera that has been written, once the markers are as they will stay."""
    baked = baked_runs(camera, scene) if rehearsal.keying else runs_of(rehearsal.excerpt.frames)
    audit = with_notes(rehearsal.audit, [*notes, *marker_advice(scene, camera, baked)])
    basis = keep_audit(scene, camera, audit)
    camera.camerai.fingerprint = basis.subject if rehearsal.keying else ""
    camera.camerai.baked_settings = basis.settings
    return replace(audit.report, camera=camera.name)


def keep_audit(scene: Any, camera: Any, audit: Audit) -> Basis:
    """Saves an audit on its camera, with what it rests on. Returns that."""
    store_audit(camera, audit)
    return store_basis(scene, camera, runs_of(audit.trace["frame"].tolist()))


def _bind(scene: Any, camera: Any, rehearsal: Rehearsal) -> None:
    """Cuts to the camera where its range starts. A cut back to it leaves the markers of its other shots alone."""
    shot = rehearsal.shot
    if not shot.frames:
        bind(scene, camera, rehearsal.excerpt.frames[0] + shot.spare)
    elif shots_apart_from(scene, camera, *shot.frames):
        cut_to(scene, camera, shot.frames[0])
    else:
        bind(scene, camera, shot.frames[0])


def _write_mount(camera: Any, rehearsal: Rehearsal) -> Iterator[str]:
    """Saves what carries the camera. It yields a note on any modifiers that move the camera besides."""
    store_mounts(camera, rehearsal.excerpt, rehearsal.planned)
    report = rehearsal.audit.report
    camera.camerai.found_mount = mount_words(report) if report.mount else ""
    if kinds := modifiers_on(camera):
        yield (
            f"The F-curves of {camera.name} kept their modifiers ({', '.join(kinds)}). This report is for the keys "
            "alone; press Audit Camera to check both together."
        )


def _write_focus(camera: Any, rehearsal: Rehearsal) -> Iterator[str]:
    """Keys or clears the focus distance. Where the user's own focus is left alone, it yields a note."""
    if rehearsal.focus and focus_is_the_users(camera):
        yield f"{camera.name} has a focus object or focus keys of its own, so those were kept."
    elif rehearsal.focus and has_linked_action(camera.data):
        yield f"The lens of {camera.name} has an action that is linked from another file, so its focus has no keys."
    elif rehearsal.focus:
        write_focus(camera, rehearsal.excerpt, *rehearsal.focus, bpy.context.scene)
    elif not rehearsal.shot.rebake:
        remove_focus(camera)
