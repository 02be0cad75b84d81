"""The renders that --render or --clips asks for."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import bpy

from ..blender.editorial.edit import read_edit
from ..blender.output import render_settings, rendering
from ..blender.output.compositor import passes_in, passes_there
from ..blender.output.graphics import check_driver
from ..exports.edit import Edit, Event
from ..exports.render_paths import RenderFiles, camera_names, frames_to_render, part_path, render_home
from ..support.destinations import FileUse, check_apart, check_writable, footage_among
from .as_job import reserved
from .flags import Arguments
from .scenes import files_of_run

_LINES_IN_A_LOG = 10  # of progress, where standard error is no terminal


class Render(NamedTuple):
    """One render. Where a scene has several, the passes of each go in a `subfolder`. A clip has its shot as `event`."""

    path: Path
    files: RenderFiles
    frames: range
    subfolder: str
    event: Event | None = None


@dataclass(frozen=True)
class Renders:
    """A command's renders, which all have one format.

    They are `whole` where another file refers to them, and so needs one whole picture of each frame.
    """

    scene: Any
    arguments: Arguments
    each: Sequence[Render]
    whole: bool

    @classmethod
    def of_frames(cls, scene: Any, arguments: Arguments, frames: range) -> Self:
        """One render, or one for each of several synchronised cameras."""
        whole = bool(arguments.transforms or arguments.colmap)
        each = []
        for camera in camera_names(arguments.cameras):
            path = part_path(arguments.render, camera)
            files = render_settings.render_files(scene, path, whole)
            subfolder = "/".join(filter(None, [reserved().subfolder, camera]))
            each.append(Render(path, files, frames_to_render(frames), subfolder))
        return cls(scene, arguments, each, whole)

    @classmethod
    def of_clips(cls, scene: Any, arguments: Arguments, edit: Edit) -> Self:
        each = [Render(one.clip.files.path, *one.clip, one.clip_name, one) for one in edit.events if one.clip]
        return cls(scene, arguments, each, whole=True)

    def check(self) -> list[Path]:
        """Refuses renders that would fail, or replace a file that is used. Returns the footage that they replace."""
        is_preview = self.arguments.preview
        flag = "--clips" if self.arguments.clips else "--render"
        rendered = [FileUse(flag, path) for one in self.each for path in one.files.all(one.frames)]
        for use in rendered:
            if use.path.exists():
                check_writable(use.path)
        patterns = [FileUse(flag, one.files.path) for one in self.each]
        check_apart(dict.fromkeys([*patterns, *rendered]), reserved().written)
        if not is_preview:
            check_driver(self.scene)
            passes = [path for one in self.each for path in passes_there(self.scene, one.subfolder, one.frames)]
            rendered += [FileUse("a File Output node", path) for path in passes]
        if self.each[0].files.is_movie:
            rendering.check_encoder(self.scene, self.each[0].files, is_preview, self.whole)
        written, read = files_of_run(self.arguments)
        check_apart([*written, *rendered])
        return footage_among(rendered, read)

    def set_up(self) -> list[str]:
        """Sets the scene up for the renders, which is never undone. Returns notes for the user."""
        return render_settings.set_up(self.scene, self.each[0].files, self.arguments.preview, self.whole)

    def render(self, cameras: Sequence[str | None]) -> None:
        """Renders each through the camera of a name or, for None, as the scene cuts."""
        scene = self.scene
        for (path, files, frames, subfolder, event), camera in zip(self.each, cameras, strict=True):
            if camera:
                rendering.look_through(scene, bpy.data.objects[camera])
            shots: Sequence[Event] = ()
            if self.arguments.burn_in:
                shots = [event] if event else read_edit(scene, frames).events
            with render_settings.burning_in(scene, shots), passes_in(scene, subfolder):
                progress = partial(_show_progress, frames[:: scene.frame_step])
                rendering.render(scene, frames, files, render_home(path), progress)
            places = " and ".join(map(str, files.all(frames))) if files.is_movie else path
            print(f"Rendered frames {frames[0]} to {frames[-1]} to {places}")


def _show_progress(frames: range, frame: int) -> None:
    """Prints how far a render is, without tqdm, which Blender lacks. On a terminal, each line replaces the last."""
    done = frames.index(frame) + 1
    total = len(frames)
    line = f"Rendering: {done} of {total} frames"
    if sys.stderr.isatty():
        print(line, end="\n" if done == total else "\r", file=sys.stderr, flush=True)
    elif done in (1, total) or done % max(total // _LINES_IN_A_LOG, 1) == 0:
        print(line, file=sys.stderr, flush=True)
