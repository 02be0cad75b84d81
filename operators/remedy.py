"""The buttons beside each problem."""

from typing import Any

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Operator

from ..camerai_addon.audit.report import Problem
from ..camerai_addon.blender.data.viewports import look_through
from ..camerai_addon.blender.saved.shot import shown_camera
from ..camerai_addon.blender.ui.remedies import Remedy, remedy_for
from ..camerai_addon.blender.ui.selection import shown_shot
from ..camerai_addon.blender.ui.verdicts import chosen_shot
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .stepwise import Outcome, StepwiseOperator


class CAMERAI_OT_remedy(StepwiseOperator):
    bl_idname = "camerai.remedy"
    bl_label = "Remedy"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "kind": StringProperty(description="The kind of problem"),
        "first": IntProperty(),
        "last": IntProperty(),
        "subject": StringProperty(description="Whom the problem is about, if not the shot's subject"),
    }

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(shown_camera(context.scene))

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        try:
            return panel_remedy(context, properties.kind).tip
        except CameraiError as error:
            return str(error)

    def work(self, context: Context) -> Work[Outcome]:
        asked = self.properties
        problem = Problem(asked.first, asked.last, asked.kind, None, asked.subject or None)
        return panel_remedy(context, problem.kind).work(shown_shot(context), problem)


class CAMERAI_OT_go_to_frame(Operator):
    bl_idname = "camerai.go_to_frame"
    bl_label = "Go To"
    bl_description = "Go to the first frame of this problem, and look through the camera"
    bl_options = {"INTERNAL"}
    __annotations__ = {"frame": IntProperty()}

    def execute(self, context: Context) -> set[Any]:
        scene = context.scene
        frame = self.properties.frame
        if (shot := chosen_shot(scene)) and shot.marker:  # a problem may start in its spare frames
            frame = max(frame, shot.first)
        scene.frame_set(frame)
        look_through(context.space_data)
        return {"FINISHED"}


def panel_remedy(context: Context, kind: str) -> Remedy:
    """The remedy for a kind of problem in the panel's shot."""
    return remedy_for(context.scene, shown_camera(context.scene), shown_shot(context), kind)
