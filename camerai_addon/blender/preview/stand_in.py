"""The camera that viewports look through during a live preview.

It is in no scene, so it never renders, and nothing can depend on it. Each viewport has it as its local camera.
"""

from typing import Any

import bpy
from mathutils import Euler, Matrix

from ..camera.optics import Optics
from ..ui.viewports import all_viewports, open_viewports
from .drafting import Draft

_NAME = ".CamerAI Preview"  # Blender leaves a name with a dot out of its menus
_LOOKS = (*Optics._fields, "show_passepartout", "passepartout_alpha", "show_composition_thirds", "show_safe_areas")

# The addresses of the viewports that have it. Blender gives those another camera when their scene is switched.
_attached: set[int] = set()


def stand_in() -> Any:
    """The stand-in, if there is one."""
    return bpy.data.objects.get((_NAME, None))


def show(draft: Draft, like: Any, frame: int) -> None:
    """Has the open viewports look through a draft, but for those with a local camera of the user's.

    It has the sensor and the guides of the camera `like`, if that is given.
    """
    camera: Any = stand_in() or bpy.data.objects.new(_NAME, bpy.data.cameras.new(_NAME))
    for name in _LOOKS:
        setattr(camera.data, name, getattr(like.data, name) if like else camera.data.bl_rna.properties[name].default)
    for name, value in draft.optics.items():
        setattr(camera.data, name, value)
    pose(draft, frame)
    for space in viewports_to_attach():
        space.use_local_camera = True  # first, or the scene would get the camera too
        space.camera = camera
        _attached.add(space.as_pointer())


def viewports_to_attach() -> list[Any]:
    """The open viewports that do not have the stand-in yet, or no longer."""
    camera = stand_in()
    free = [space for space in open_viewports() if not space.use_local_camera or space.as_pointer() in _attached]
    return [space for space in free if not (camera and space.camera == camera and space.use_local_camera)]


def pose(draft: Draft, frame: int) -> None:
    """Puts the stand-in where the draft is at a frame, or at the nearest that it has."""
    if not (camera := stand_in()):
        return
    row = draft.row_at(frame)
    channels = draft.channels[row].tolist()
    camera.matrix_world = Matrix.LocRotScale(channels[:3], Euler(channels[3:]), None)
    camera.data.lens = draft.lenses[row]


def remove() -> None:
    """Gives the viewports back to the scene's camera, and deletes the stand-in."""
    camera = stand_in()
    for space in all_viewports() if camera or _attached else ():
        if space.as_pointer() in _attached or (camera and space.camera == camera):
            space.camera = bpy.context.scene.camera  # which Blender itself does only in a workspace that is open
            space.use_local_camera = False
    _attached.clear()
    if leftovers := [block for block in (camera, bpy.data.cameras.get((_NAME, None))) if block]:
        bpy.data.batch_remove(leftovers)
