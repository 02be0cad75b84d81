"""The Live Preview and Preview Movie buttons."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..camerai_addon.blender.camera.markers import MarkedShot
from ..camerai_addon.blender.data.timeline import frame_range
from ..camerai_addon.blender.editorial.edit import read_edit
from ..camerai_addon.blender.output.preview_movie import preview_movie, preview_path
from ..camerai_addon.blender.output.used_files import sparing_used_files
from ..camerai_addon.blender.ui import live_preview
from ..camerai_addon.blender.ui.verdicts import chosen_shot, listed_shots
from ..camerai_addon.exports.edit import Event as EditEvent
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .stepwise import StepwiseOperator, redraw

_MOVIES = {
    "SHOT": "Render a small movie of this shot beside the .blend file, and play it",
    "CUT": "Render a small movie of the whole cut beside the .blend file, and play it",
}


class CAMERAI_OT_live_preview(Operator):
    bl_idname = "camerai.live_preview"
    bl_label = "Live Preview"
    bl_description = "Show each change through the camera at once. Nothing is keyed until you bake"
    bl_options = {"INTERNAL"}

    def execute(self, context: Context) -> set[Any]:
        if live_preview.current():
            live_preview.switch_off()
        else:
            live_preview.switch_on(context.space_data)
        redraw(context)
        return {"FINISHED"}


class CAMERAI_OT_preview_movie(StepwiseOperator):
    bl_idname = "camerai.preview_movie"
    bl_label = "Preview Movie"
    __annotations__ = {
        "of": EnumProperty(name="Of", items=[(name, name.title(), tip) for name, tip in _MOVIES.items()]),
        "filepath": StringProperty(description="An .mp4 file, in place of the usual one", options={"SKIP_SAVE"}),
        "burn_in": BoolProperty(description="Write the shot, the lens and the frame on it", options={"SKIP_SAVE"}),
    }
    _plays = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Bake a shot, or direct the scene")
        return bool(chosen_shot(context.scene))

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _MOVIES[properties.of]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self._plays = True
        return super().invoke(context, event)

    def work(self, context: Context) -> Work[list[str]]:
        scene = context.scene
        shot = chosen_shot(scene) if self.properties.of == "SHOT" else None
        path = preview_path(f"{shot.camera.name} {shot.first}" if shot else "cut")
        if self.properties.filepath:
            path = Path(bpy.path.abspath(self.properties.filepath)).absolute()
        if path.suffix.lower() != ".mp4":
            raise CameraiError(f"a preview movie is an .mp4 file, and {path.name} is not")
        asked = frame_range(scene, (shot.first, shot.last) if shot else None)
        burnt_in = _shots_to_burn_in(scene, shot, asked) if self.properties.burn_in else ()
        with sparing_used_files([path]) as kept:
            frames = yield from preview_movie(scene, asked, shot.camera if shot else None, path, burnt_in)
        if self._plays:
            _play(scene, path)
        return [*kept, f"Rendered frames {frames[0]} to {frames[-1]} to {path}"]


def _shots_to_burn_in(scene: Any, shot: MarkedShot | None, frames: range) -> Sequence[EditEvent]:
    """One shot has the number of its row in the shot list."""
    if not shot:
        return read_edit(scene, frames).events
    rows = listed_shots(scene)
    return [EditEvent(number=rows.index(shot) + 1 if shot in rows else 1, frames=frames, camera=shot.camera.name)]


def _play(scene: Any, movie: Path) -> None:
    """Opens Blender's own animation player."""
    rate = ["-f", str(scene.render.fps), str(scene.render.fps_base)]
    subprocess.Popen([bpy.app.binary_path, "-a", *rate, str(movie)])
