"""A clip for each shot of an edit."""

from pathlib import Path
from typing import Any

import bpy

from ...exports.edit.edit import Edit, Event
from ...exports.render_paths import RenderFiles, part_path, pattern_of
from ...support.progress import Work, part
from ..output.preview_movie import preview_movie
from ..output.render_settings import render_files


def with_clips(scene: Any, edit: Edit, path: Path, handles: int, is_preview: bool) -> Edit:
    """The edit with its clips, which are yet to be rendered. The path is as a render's.

    A folder gets a movie of each shot if it is a preview or the scene renders movies, and else a folder of frames.
    """
    pattern = pattern_of(path)
    is_a_folder = pattern.name == "####"
    if is_a_folder and is_preview:
        return with_preview_clips(edit, pattern.parent, handles)

    def files_of(event: Event) -> RenderFiles:
        files = render_files(scene, part_path(path, event.clip_name), is_whole=True)
        if is_a_folder and files.is_movie:
            return RenderFiles(pattern.with_name(event.clip_name + files.path.suffix), is_movie=True)
        if files.path.stem == "####":  # an editing program shows a clip's name, and not its folder's
            return RenderFiles(files.path.with_stem(f"{event.clip_name}_####"), is_movie=False)
        return files

    return edit.with_clips(files_of, handles)


def with_preview_clips(edit: Edit, folder: Path, handles: int) -> Edit:
    return edit.with_clips(lambda event: RenderFiles(folder / f"{event.clip_name}.mp4", is_movie=True), handles)


def render_preview_clips(scene: Any, edit: Edit, burn_in: bool) -> Work[None]:
    """Renders those clips that the edit has, as preview movies. The scene stays as it is."""
    share = 1 / len(edit.events)
    for done, event in enumerate(edit.events):
        if clip := event.clip:
            camera = bpy.data.objects[event.camera]
            rendering = preview_movie(scene, clip.frames, camera, clip.files.path, [event] if burn_in else ())
            yield from part(rendering, done * share, (done + 1) * share)
