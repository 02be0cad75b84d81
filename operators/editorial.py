"""The Export and To Sequencer buttons."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..camerai_addon.blender.capture.scene_advice import missing_data_advice
from ..camerai_addon.blender.data.timeline import frame_range
from ..camerai_addon.blender.editorial.edit import audited, handle_advice, read_edit, render_preview_clips, with_clips
from ..camerai_addon.blender.editorial.sequencer import lay_out
from ..camerai_addon.blender.editorial.storyboard import SUFFIXES, draw_storyboard
from ..camerai_addon.blender.output.used_files import files_used, sparing_used_files
from ..camerai_addon.exports.edit import HANDLE_LIMITS, HANDLES
from ..camerai_addon.exports.edit_files import FORMATS, writing_edit
from ..camerai_addon.support.destinations import FileUse, check_apart, check_writable
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work, part
from .stepwise import StepwiseOperator

_KINDS = [
    ("OTIO", "OpenTimelineIO", "A timeline for an editing program"),
    ("EDL", "EDL", "A CMX 3600 edit decision list"),
    ("CSV", "Shot Table", "A CSV file for a spreadsheet"),
    ("PNG", "Storyboard", "A picture of each shot, and a plan of the set"),
]
_SUFFIXES = (*FORMATS, *SUFFIXES)
_AUDIT = 0.1  # the share of the work, where there is something to render


def _has_a_camera(operator: Any, context: Context) -> bool:
    operator.poll_message_set("Bake a shot, or direct the scene")
    return bool(context.scene.camera or any(marker.camera for marker in context.scene.timeline_markers))


class CAMERAI_OT_export(StepwiseOperator):
    bl_idname = "camerai.export"
    bl_label = "Export"
    bl_description = "Write the cut as a timeline, an EDL, a shot table or a storyboard"
    __annotations__ = {
        "filepath": StringProperty(description="Its ending decides the format", options={"SKIP_SAVE"}),
        "filter_glob": StringProperty(default=";".join(f"*{suffix}" for suffix in _SUFFIXES), options={"HIDDEN"}),
        "check_existing": BoolProperty(default=True, options={"HIDDEN"}),
        "kind": EnumProperty(name="Format", items=_KINDS),
        "clips": BoolProperty(name="Preview Clips", description="Render a small movie of each shot for the edit"),
        "handles": IntProperty(
            name="Handles",
            description="Frames beyond each end of a clip's shot",
            default=HANDLES,
            min=HANDLE_LIMITS[0],
            max=HANDLE_LIMITS[1],
        ),
        "burn_in": BoolProperty(name="Burn In", description="Write the shot, the lens and the frame on the clips"),
    }
    _is_from_browser = False
    _last_kind = ""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _has_a_camera(cls, context)

    def invoke(self, context: Context, event: Event) -> set[Any]:
        options: Any = self.properties
        if options.filepath:
            return super().invoke(context, event)
        self._is_from_browser = True
        options.filepath = str(Path(bpy.data.filepath or "untitled").with_suffix(f".{options.kind.lower()}"))
        self._last_kind = options.kind
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Keeps the browser's file name and the format in step. Whichever was changed last holds."""
        options: Any = self.properties
        path = Path(options.filepath)
        typed = path.suffix.upper().removeprefix(".")
        if options.kind != self._last_kind and path.name:
            options.filepath = str(path.with_suffix(f".{options.kind.lower()}"))
        elif typed in [kind for kind, _, _ in _KINDS]:
            options.kind = typed
        elif not typed:
            options.filepath = bpy.path.ensure_ext(options.filepath, f".{options.kind.lower()}")
        self._last_kind = options.kind
        return Path(options.filepath) != path

    def draw(self, context: Context) -> None:
        options: Any = self.properties
        layout: Any = self.layout
        layout.use_property_split = True
        layout.prop(options, "kind")
        clips = layout.column()
        clips.enabled = options.kind != "PNG"
        clips.prop(options, "clips")
        details = clips.column()
        details.active = options.clips
        details.prop(options, "handles")
        details.prop(options, "burn_in")

    def execute(self, context: Context) -> set[Any]:
        """The browser ends in `execute`, which would block, so the work is started as a button starts it."""
        return self.start(context) if self._is_from_browser else super().execute(context)

    def work(self, context: Context) -> Work[list[str]]:
        options: Any = self.properties
        scene = context.scene
        path = Path(bpy.path.abspath(options.filepath)).absolute()
        if path.suffix.lower() not in _SUFFIXES:
            raise CameraiError(f"cannot export to {path}: end it in {', '.join(_SUFFIXES)}")
        check_writable(path)
        check_apart([FileUse("the export", path)], files_used())
        edit, notes = yield from part(audited(scene, read_edit(scene, frame_range(scene))), 0, _AUDIT)
        notes += missing_data_advice()
        if path.suffix.lower() in SUFFIXES:
            yield from part(draw_storyboard(scene, edit, path), _AUDIT, 1)
            return [*notes, f"Drew {edit}, to {path}"]
        if options.clips:
            edit = with_clips(
                scene, edit, path.with_name(f"{path.stem}_clips") / "####", options.handles, is_preview=True
            )
            notes += handle_advice(scene, edit)
        clips = [event.clip.files.path for event in edit.events if event.clip]
        with writing_edit(edit, [path]), sparing_used_files(clips) as kept:
            yield from part(render_preview_clips(scene, edit, options.burn_in), _AUDIT, 1)
        return [*notes, *kept, f"Wrote {edit}, to {path}"]


class CAMERAI_OT_to_sequencer(Operator):
    bl_idname = "camerai.to_sequencer"
    bl_label = "To Sequencer"
    bl_description = "Lay the cut out as scene strips, each with its camera, in a scene of their own"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _has_a_camera(cls, context)

    def execute(self, context: Context) -> set[Any]:
        try:
            holder, edit = lay_out(context.scene)
        except CameraiError as error:
            self.report({"ERROR"}, f"CamerAI: {error}")
            return {"CANCELLED"}
        workspace: Any = context.workspace
        if hasattr(workspace, "sequencer_scene") and not workspace.sequencer_scene:  # from Blender 5 on
            workspace.sequencer_scene = holder
        self.report({"INFO"}, f"Laid out {edit}. Open the scene {holder.name!r} in the Video Sequencer")
        return {"FINISHED"}
