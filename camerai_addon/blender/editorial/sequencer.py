"""Lays the cut out as scene strips. They go in a scene of their own, since no scene can be a strip in itself."""

from operator import attrgetter
from typing import Any

import bpy

from ...exports.edit.edit import Edit
from ...scene.frame_runs import overlap
from ...support.errors import CameraiError
from ..data.strips import TOP_CHANNEL, shown_frames, strips_in, trim
from .cut import read_cut

_SOURCE = "camerai_cut_of"  # on the edit's scene: the scene whose cut it holds
_AS_LAID = "camerai_as_laid"  # on a strip: how it was laid, by which it is known to be untouched
_CAMERA = "camerai_camera"  # on a strip: the camera that it was given, whatever that is called by now
_EDITABLE = (
    *("name", "channel", "mute", "lock", "blend_type", "blend_alpha", "volume"),
    *(f"transform.{name}" for name in ("offset_x", "offset_y", "scale_x", "scale_y", "rotation")),
    *(f"crop.{name}" for name in ("min_x", "max_x", "min_y", "max_y")),
)
_FORMAT = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")
_COLOUR = ("view_transform", "look", "exposure", "gamma")


def lay_out(scene: Any) -> tuple[Any, Edit]:
    """Returns the edit's scene, and the edit.

    The strips replace those from last time, but for any that the user has changed or copied.
    """
    edit = read_cut(scene, range(scene.frame_start, scene.frame_end + 1))
    holder = next((one for one in bpy.data.scenes if one.get(_SOURCE) == scene and not one.library), None)
    holder = holder or _new_holder(scene)
    strips = strips_in(holder.sequence_editor_create())
    replaced = [strip for strip in strips if _is_untouched(strip)]
    channel = _free_channel([strip for strip in strips if strip not in replaced], edit.frames)
    for strip in replaced:
        strips.remove(strip)

    holder.render.fps = scene.render.fps
    holder.render.fps_base = scene.render.fps_base
    if replaced or not len(strips):
        holder.frame_end = scene.frame_end
        holder.frame_start = scene.frame_start
    for event in edit.events:
        # A new strip spans the whole scene, so it waits on another channel until it is trimmed.
        strip = strips.new_scene(f"{event.number:03} {event.camera}", scene, TOP_CHANNEL, scene.frame_start)
        trim(strip, event.frames)
        strip.channel = channel
        strip.scene_camera = bpy.data.objects[event.camera]
        strip[_CAMERA] = strip.scene_camera
        strip[_AS_LAID] = _state_of(strip)
    return holder, edit


def _new_holder(scene: Any) -> Any:
    """A scene that renders its strips in the size and colours of their own scene."""
    holder: Any = bpy.data.scenes.new(f"{scene.name} Edit")
    holder[_SOURCE] = scene
    for name in _FORMAT:
        setattr(holder.render, name, getattr(scene.render, name))
    holder.display_settings.display_device = scene.display_settings.display_device
    for name in _COLOUR:
        setattr(holder.view_settings, name, getattr(scene.view_settings, name))
    return holder


def _free_channel(strips: list[Any], frames: range) -> int:
    """The lowest channel in which none of the strips shows any of the frames."""
    taken = {one.channel for one in strips if overlap(shown_frames(one), frames)}
    free = [channel for channel in range(1, TOP_CHANNEL) if channel not in taken]
    if not free or TOP_CHANNEL in taken:
        raise CameraiError("the edit's scene has no free channel; clear its top channel and one more")
    return free[0]


def _is_untouched(strip: Any) -> bool:
    return _AS_LAID in strip and strip[_AS_LAID] == _state_of(strip) and strip.get(_CAMERA) == strip.scene_camera


def _state_of(strip: Any) -> str:
    return repr([shown_frames(strip), len(strip.modifiers), *attrgetter(*_EDITABLE)(strip)])
