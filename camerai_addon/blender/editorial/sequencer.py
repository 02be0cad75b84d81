"""Lays the cut out as scene strips. They go in a scene of their own, since no scene can be a strip in itself."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import bpy

from ...exports.edit.edit import Edit
from ...scene.frame_runs import overlap
from ...support.errors import CameraiError
from ..data.curves import all_curves
from ..data.strips import TOP_CHANNEL, has_sound_strips, shown_frames, strips_in, trim
from ..data.temporary import temporary
from .cut import read_cut

_SOURCE = "camerai_cut_of"  # on the edit's scene: the scene whose cut it holds
_AS_LAID = "camerai_as_laid"  # on a strip: text that starts with the frames and the name that it was given
_PLACED = "camerai_placed"  # on a strip: the channel and the volume that it was given
_CAMERA = "camerai_camera"  # on a strip: the camera that it was given, whatever that is called by now
# How the names start of the settings that are no edit, or that follow the strip's frames.
_NOT_COMPARED = ("select", "show_", "frame_", "content_", "right_handle", "left_handle", "duration")
_COMPARED_APART = ("name", "channel", "volume", "strobe")
_FORMAT = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")
_COLOUR = ("view_transform", "look", "exposure", "gamma")


def lay_out(scene: Any) -> tuple[Any, Edit]:
    """Returns the edit's scene, and the edit.

    The strips replace those from last time, but for any that the user has changed, copied or built on. They go
    under the user's pictures.
    """
    edit = read_cut(scene, range(scene.frame_start, scene.frame_end + 1))
    holder = next((one for one in bpy.data.scenes if one.get(_SOURCE) == scene and not one.library), None)
    holder = holder or _new_holder(scene)
    strips = strips_in(holder.sequence_editor_create())
    replaced = list(_untouched(holder, scene))
    users = [one for one in strips if one not in replaced]
    _check_room(users)
    if replaced or not len(strips):
        holder.frame_end = scene.frame_end
        holder.frame_start = scene.frame_start
    holder.render.fps = scene.render.fps
    holder.render.fps_base = scene.render.fps_base
    for strip in replaced:
        strips.remove(strip)
    picture_channel = _channel_under(holder.sequence_editor, users, edit.frames)

    is_heard_apart = has_sound_strips(scene)
    for event in edit.events:
        strip = _new_strip(strips, f"{event.number:03} {event.camera}", scene, event.frames, picture_channel)
        strip.scene_camera = bpy.data.objects[event.camera]
        strip.volume = 0 if is_heard_apart else 1  # or the scene's speakers would be heard twice
        strip[_CAMERA] = strip.scene_camera
        _label(strip)
    if is_heard_apart:  # a strip of a camera has none of its scene's sound strips
        sound_channel = _channel_under(holder.sequence_editor, users, edit.frames)
        strip = _new_strip(strips, "Sound", scene, edit.frames, sound_channel)
        _show_nothing(strip)
        _label(strip)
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


def _check_room(strips: list[Any]) -> None:
    taken = {strip.channel for strip in strips}
    if TOP_CHANNEL in taken or len(taken) > TOP_CHANNEL - 3:
        raise CameraiError("the edit's scene has too few free channels; clear its top channel and two more")


def _channel_under(editor: Any, users: list[Any], frames: range) -> int:
    """The lowest channel that is free in some frames. Where that is over a picture of the user's, strips move up."""
    strips = list(strips_in(editor))
    taken = {one.channel for one in strips if overlap(shown_frames(one), frames)}
    free = next(channel for channel in count(1) if channel not in taken)
    pictures = [one.channel for one in users if one.type != "SOUND" and overlap(shown_frames(one), frames)]
    if not pictures or free < min(pictures):
        return free
    _move_up(editor, strips, min(pictures))
    return min(pictures)


def _move_up(editor: Any, strips: list[Any], lowest: int) -> None:
    """Moves each channel one up, with its switches and its name, from the lowest to the first that is empty."""
    taken = {strip.channel for strip in strips}
    empty = next(channel for channel in count(lowest) if channel not in taken)
    for channel in reversed(range(lowest, empty)):
        for strip in strips:
            if strip.channel == channel:
                strip.channel += 1
        _swap_settings(editor.channels, channel)
    for strip in strips:
        if strip.type == "MULTICAM" and lowest <= strip.multicam_source < empty:
            strip.multicam_source += 1


def _swap_settings(channels: Any, number: int) -> None:
    """Swaps the switches of a channel and of the one above it, and any names that the user gave them."""
    lower = channels[number]
    upper = channels[number + 1]
    lower.mute, upper.mute = upper.mute, lower.mute
    lower.lock, upper.lock = upper.lock, lower.lock
    if not (lower.name.endswith(f" {number}") and upper.name.endswith(f" {number + 1}")):
        names = upper.name, lower.name
        upper.name = _AS_LAID  # for now, since no two channels may have one name
        lower.name, upper.name = names


def _show_nothing(strip: Any) -> None:
    """Makes a scene strip one that only plays its scene's sound strips."""
    strip.scene_input = "SEQUENCER"
    strip.blend_type = "ALPHA_OVER"
    strip.blend_alpha = 0


def _label(strip: Any) -> None:
    strip[_AS_LAID] = _place_of(strip)
    strip[_PLACED] = f"{strip.channel} {strip.volume}"


def _place_of(strip: Any) -> str:
    return f"[{shown_frames(strip)!r}, {len(strip.modifiers)}, {strip.name!r},"


def _untouched(holder: Any, scene: Any) -> Iterator[Any]:
    """The add-on's strips that are as they were laid, and have no keys. Removing one would take its effects too.

    Each version of Blender has its own settings, so a strip's are compared with those of one that is laid now.
    """
    with temporary(bpy.data.scenes.new, "CamerAI") as empty:
        new = strips_in(empty.sequence_editor_create()).new_scene("New", scene, 1, 1)
        of_a_picture = _state_of(new)
        _show_nothing(new)
        of_the_sound = _state_of(new)
    strips = strips_in(holder.sequence_editor)
    inputs = [getattr(strip, name, None) for strip in strips for name in ("input_1", "input_2")]
    keyed = [curve.data_path for curve in all_curves(holder)]
    for strip in strips:
        if strip.get(_AS_LAID, "").startswith(_place_of(strip)) and strip.get(_CAMERA) == strip.scene_camera:
            is_in_place = strip.get(_PLACED) in (None, f"{strip.channel} {strip.volume}")
            is_as_new = _state_of(strip) == (of_a_picture if _CAMERA in strip else of_the_sound)
            has_keys = any(path.startswith(strip.path_from_id()) for path in keyed)
            if is_in_place and is_as_new and not has_keys and strip not in inputs:
                yield strip


def _state_of(strip: Any) -> list[Any]:
    values = [value for part in (strip, strip.transform, strip.crop) for value in _settings_of(part)]
    return [*values, strip.strobe > 1]  # it is off at 0 and at 1, and versions differ in which they start with


def _settings_of(part: Any) -> Iterator[Any]:
    for setting in part.bl_rna.properties:
        is_plain = setting.type not in ("POINTER", "COLLECTION") and not getattr(setting, "is_deprecated", False)
        if is_plain and not setting.is_readonly and not setting.identifier.startswith(_NOT_COMPARED + _COMPARED_APART):
            value = getattr(part, setting.identifier)
            yield value[:] if getattr(setting, "is_array", False) else value
