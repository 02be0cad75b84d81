"""The buttons that take a bake away: Delete Bake and Restore Keys."""

from typing import Any

from bpy.types import Context, Operator

from ..camerai_addon.blender.camera.choice import why_not_free
from ..camerai_addon.blender.camera.hand_keys import keep_hand_keys, restore_hand_keys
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
        for note in keep_hand_keys(camera):
            self.report({"WARNING"}, note)
        remove_keys(camera)
        remove_focus(camera)
        remove_zoom(camera)
        clear_audit(camera)
        return {"FINISHED"}


class CAMERAI_OT_restore_keys(Operator):
    bl_idname = "camerai.restore_keys"
    bl_label = "Restore Keys"
    bl_description = "Bring back the keys that you had changed, in place of the bake that replaced them"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        camera: Any = current_camera(context.scene)
        if not (camera and camera.camerai.kept_action):
            cls.poll_message_set("No bake has replaced keys of yours on this camera")
            return False
        if reason := why_not_free(camera):
            cls.poll_message_set(f"This camera {reason}")
        return not reason

    def execute(self, context: Context) -> set[Any]:
        for note in restore_hand_keys(current_camera(context.scene)):
            self.report({"WARNING"}, note)
        return {"FINISHED"}
