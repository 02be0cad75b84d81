"""Reads the edit that the scene's markers make, whoever set them, and gives its shots their clips."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...exports.edit import Edit, Event, Rate, described
from ...exports.render_paths import RenderFiles, part_path, pattern_of
from ...scene.frame_runs import divided, overlap, uncovered
from ...support.errors import CameraiError
from ...support.progress import Work, finish, part
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.markers import check_cameras, rendered_shots
from ..capture.cameras import keyed_cuts
from ..data.timeline import frame_rate, visiting
from ..directing.cut_audit import audit_cut
from ..output.preview_movie import preview_movie
from ..output.render_settings import render_files
from ..saved.film import load_treatment
from ..saved.shot import in_scene


def read_edit(scene: Any, frames: range) -> Edit:
    """The shots that Blender would render over some frames. Markers cut between them, and so do a camera's own keys.

    They are numbered from the scene's start, so that a part of the edit has the numbers that it has in the whole.
    """
    check_cameras(scene, rendered_shots(scene, frames))
    shots = rendered_shots(scene, range(min(scene.frame_start, frames.start), frames.stop))
    if not shots:
        raise CameraiError("the scene has no camera; bake a shot, or direct the scene")
    jumps = {shot: finish(keyed_cuts(shot.camera, shot.frames)) for shot in shots if in_scene(scene, shot.camera)}
    runs = [(shot.camera, run) for shot in shots for run in divided(shot.frames, jumps.get(shot, ()))]
    events = [
        Event(number=number, frames=shown, camera=camera.name)
        for number, (camera, run) in enumerate(runs, 1)
        if (shown := overlap(run, frames))
    ]
    title = Path(bpy.data.filepath).stem or scene.name
    keyed = tuple((shot.camera.name, frame) for shot, own in jumps.items() for frame in own)
    return Edit(title, Rate.nearest(frame_rate(scene)), tuple(events), keyed)


def audited(scene: Any, edit: Edit) -> Work[tuple[Edit, list[str]]]:
    """The edit with what an audit finds of its shots, and notes. If the audit is refused, it still has its lenses."""
    first, last = edit.frames[0], edit.frames[-1]
    try:
        report = yield from audit_cut(load_treatment(scene, frames=(first, last), notes=[]))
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
    with visiting(scene):
        for event in edit.events:
            scene.frame_set(event.middle)
            camera: Any = bpy.data.objects[event.camera]
            has_lens = camera.type == "CAMERA" and camera.data.type == "PERSP"
            events.append(replace(event, lens=round(camera.data.lens, 2) if has_lens else None))
    return replace(edit, events=tuple(events))


def with_clips(scene: Any, edit: Edit, path: Path, handles: int, is_preview: bool) -> Edit:
    """The edit with its clips, which are yet to be rendered. The path is as a render's.

    A folder gets a movie of each shot if it is a preview or the scene renders movies, and else a folder of frames.
    """
    pattern = pattern_of(path)
    is_a_folder = pattern.name == "####"

    def files_of(event: Event) -> RenderFiles:
        if is_a_folder and is_preview:
            return RenderFiles(pattern.with_name(f"{event.clip_name}.mp4"), is_movie=True)
        files = render_files(scene, part_path(path, event.clip_name), is_whole=True)
        if is_a_folder and files.is_movie:
            return RenderFiles(pattern.with_name(event.clip_name + files.path.suffix), is_movie=True)
        if files.path.stem == "####":  # an editing program shows a clip's name, and not its folder's
            return RenderFiles(files.path.with_stem(f"{event.clip_name}_####"), is_movie=False)
        return files

    return edit.with_clips(files_of, handles)


def render_preview_clips(scene: Any, edit: Edit, burn_in: bool) -> Work[None]:
    """Renders those clips that the edit has, as preview movies. The scene stays as it is."""
    share = 1 / len(edit.events)
    for done, event in enumerate(edit.events):
        if clip := event.clip:
            camera = bpy.data.objects[event.camera]
            rendering = preview_movie(scene, clip.frames, camera, clip.files.path, [event] if burn_in else ())
            yield from part(rendering, done * share, (done + 1) * share)
