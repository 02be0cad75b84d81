"""Lays the edit out as scene strips. They go in a scene of their own, since no scene can be a strip in itself."""

from itertools import count
from typing import Any

import bpy

from ...exports.edit import Edit
from ...scene.frame_runs import overlap
from ...support.errors import CameraiError
from ..data.strips import (
    TOP_CHANNEL,
    has_sound_strips,
    is_labelled,
    label,
    show_nothing,
    shown_frames,
    strips_in,
    trim,
    untouched,
)
from .edit import read_edit

_SOURCE = "camerai_cut_of"  # on the edit's scene: the scene whose edit it holds
_NAME = "camerai_name"  # on the edit's scene: its name, by which it is known from a copy
_FORMAT = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")
_COLOUR = ("view_transform", "look", "exposure", "gamma")


def lay_out(scene: Any) -> tuple[Any, Edit]:
    """Puts a strip for each shot in the edit's scene. Returns that scene, and the edit.

    The strips replace those from last time, but for any that the user has changed, copied or built on. They go
    under the user's pictures.
    """
    edit = read_edit(scene, range(scene.frame_start, scene.frame_end + 1))
    holder = _holder_of(scene)
    strips = strips_in(holder.sequence_editor_create())
    replaced = list(untouched(holder, scene))
    users = [one for one in strips if one not in replaced]
    _check_room(users)
    holder[_NAME] = holder.name
    laid = [shown_frames(strip) for strip in strips if is_labelled(strip)]
    # An end of the range that is not that of the strips from last time was set by the user.
    follows_start = not strips or any(frames[0] == holder.frame_start for frames in laid)
    if not strips or any(frames[-1] == holder.frame_end for frames in laid):
        holder.frame_end = scene.frame_end
    if follows_start:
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
        label(strip)
    if is_heard_apart:  # a strip of a camera has none of its scene's sound strips
        sound_channel = _channel_under(holder.sequence_editor, users, edit.frames)
        strip = _new_strip(strips, "Sound", scene, edit.frames, sound_channel)
        show_nothing(strip)
        label(strip)
    return holder, edit


def _holder_of(scene: Any) -> Any:
    """The scene that holds a scene's edit. A user's copy of it is told apart by the name that it has stored."""
    holders: list[Any] = [one for one in bpy.data.scenes if one.get(_SOURCE) == scene and not one.library]
    if len(holders) > 1:
        holders = [one for one in holders if one.name == one.get(_NAME, f"{scene.name} Edit")]
    return holders[0] if holders else _new_holder(scene)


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
    """A strip of some of a scene's frames. It is made on the top channel, since it starts as long as the scene."""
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
        upper.name = _NAME  # for now, since no two channels may have one name
        lower.name, upper.name = names
