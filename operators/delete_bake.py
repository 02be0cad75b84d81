"""The Delete Bake button."""

from typing import Any

from bpy.types import Context, Operator

from ..camerai_addon.blender.camera.keys import has_bake, remove_keys
from ..camerai_addon.blender.camera.optic_keys import remove_focus, remove_zoom
from ..camerai_addon.blender.data.curves import has_linked_action
from ..camerai_addon.blender.saved.report import clear_audit
from ..camerai_addon.blender.saved.shot import current_camera


class CAMERAI_OT_delete_bake(Operator):
    bl_idname = "camerai.delete_bake"
    bl_label = "Delete Bake"
    bl_description = "Remove the baked keys. The camera, its settings and your own keys stay"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        camera = current_camera(context.scene)
        if camera and has_linked_action(camera):
            cls.poll_message_set("This camera's action is linked from another file")
            return False
        cls.poll_message_set("This camera has no bake")
        return bool(camera and has_bake(camera))

    def execute(self, context: Context) -> set[Any]:
        camera = current_camera(context.scene)
        remove_keys(camera)
        remove_focus(camera)
        remove_zoom(camera)
        clear_audit(camera)
        return {"FINISHED"}
