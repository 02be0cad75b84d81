"""The settings of the shot."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.saved_shot import current_camera, settings_of
from .sidebar import SubPanel


class CAMERAI_PT_shot(SubPanel):
    bl_label = "Shot"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout, camera = self.form(), current_camera(scene)
        settings = settings_of(scene, camera)
        layout.prop(settings, "use_range")
        if settings.use_range:
            frames = layout.column(align=True)
            frames.prop(settings, "frame_start")
            frames.prop(settings, "frame_end")
        if camera:
            layout.prop(camera.data, "lens", text="Lens")
        else:
            layout.prop(scene.camerai, "new_lens")
        for name in ("distance", "height", "smoothing"):
            layout.prop(settings, name)
        refined = layout.column()
        refined.active = settings.refine
        refined.prop(settings, "side")
        refined.row().prop(settings, "quality", expand=True)


class CAMERAI_PT_advanced(SubPanel):
    bl_label = "Advanced"

    def draw(self, context: Context) -> None:
        layout, settings = self.form(), settings_of(context.scene, current_camera(context.scene))
        for name in ("refine", "seed", "forward", "size"):
            layout.prop(settings, name)
        layout.prop(settings, "model", placeholder="Shipped")
