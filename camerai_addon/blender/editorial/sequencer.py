"""Lays the cut out as scene strips. They go in a scene of their own, since no scene can be a strip in itself."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...exports.edit.edit import Edit
from ...scene.frame_runs import overlap
from ...support.errors import CameraiError
from ..data.curves import all_curves
from ..data.strips import TOP_CHANNEL, has_sound_strips, shown_frames, strips_in, trim
from .cut import read_cut

_SOURCE = "camerai_cut_of"  # on the edit's scene: the scene whose cut it holds
_AS_LAID = "camerai_as_laid"  # on a strip: how it was laid, by which it is known to be untouched
_CAMERA = "camerai_camera"  # on a strip: the camera that it was given, whatever that is called by now
_NO_EDITS = ("select", "show_", "frame_", "content_", "right_handle_")  # or they follow the scene's own length
_FORMAT = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")
_COLOUR = ("view_transform", "look", "exposure", "gamma")


def lay_out(scene: Any) -> tuple[Any, Edit]:
    """Returns the edit's scene, and the edit.

    The strips replace those from last time, but for any that the user has changed, copied or built on.
    """
    edit = read_cut(scene, range(scene.frame_start, scene.frame_end + 1))
    holder = next((one for one in bpy.data.scenes if one.get(_SOURCE) == scene and not one.library), None)
    holder = holder or _new_holder(scene)
    strips = strips_in(holder.sequence_editor_create())
    replaced = list(_untouched(holder))
    picture_channel, sound_channel = _free_channels([one for one in strips if one not in replaced], edit.frames)
    if replaced or not len(strips):
        holder.frame_end = scene.frame_end
        holder.frame_start = scene.frame_start
    holder.render.fps = scene.render.fps
    holder.render.fps_base = scene.render.fps_base
    for strip in replaced:
        strips.remove(strip)

    is_heard_apart = has_sound_strips(scene)
    for event in edit.events:
        strip = _new_strip(strips, f"{event.number:03} {event.camera}", scene, event.frames, picture_channel)
        strip.scene_camera = bpy.data.objects[event.camera]
        strip.volume = 0 if is_heard_apart else 1  # or the scene's speakers would be heard twice
        strip[_CAMERA] = strip.scene_camera
        strip[_AS_LAID] = _state_of(strip)
    if is_heard_apart:  # a strip of a camera has none of its scene's sound strips
        strip = _new_strip(strips, "Sound", scene, edit.frames, sound_channel)
        strip.scene_input = "SEQUENCER"
        strip.blend_type = "ALPHA_OVER"
        strip.blend_alpha = 0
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


def _new_strip(strips: Any, name: str, scene: Any, frames: range, channel: int) -> Any:
    """It starts out as long as the scene, so it waits on the top channel until it is trimmed."""
    strip = strips.new_scene(name, scene, TOP_CHANNEL, scene.frame_start)
    trim(strip, frames)
    strip.channel = channel
    return strip


def _free_channels(strips: list[Any], frames: range) -> list[int]:
    """The two lowest channels in which none of the strips shows any of the frames."""
    taken = {one.channel for one in strips if overlap(shown_frames(one), frames)}
    free = [channel for channel in range(1, TOP_CHANNEL) if channel not in taken]
    if len(free) < 2 or TOP_CHANNEL in taken:
        raise CameraiError("the edit's scene has too few free channels; clear its top channel and two more")
    return free[:2]


def _untouched(holder: Any) -> Iterator[Any]:
    """The add-on's strips that are as they were laid, and have no keys. Removing one would take its effects too."""
    strips = strips_in(holder.sequence_editor)
    inputs = [getattr(strip, name, None) for strip in strips for name in ("input_1", "input_2")]
    keyed = [curve.data_path for curve in all_curves(holder)]
    for strip in strips:
        if _AS_LAID in strip and strip not in inputs and strip.get(_CAMERA) == strip.scene_camera:
            has_keys = any(path.startswith(strip.path_from_id()) for path in keyed)
            if strip[_AS_LAID] == _state_of(strip) and not has_keys:
                yield strip


def _state_of(strip: Any) -> str:
    values = [value for part in (strip, strip.transform, strip.crop) for value in _settings_of(part)]
    return repr([shown_frames(strip), len(strip.modifiers), *values])


def _settings_of(part: Any) -> Iterator[Any]:
    for setting in part.bl_rna.properties:
        is_plain = setting.type not in ("POINTER", "COLLECTION") and not getattr(setting, "is_deprecated", False)
        if is_plain and not setting.is_readonly and not setting.identifier.startswith(_NO_EDITS):
            value = getattr(part, setting.identifier)
            yield value[:] if getattr(setting, "is_array", False) else value
