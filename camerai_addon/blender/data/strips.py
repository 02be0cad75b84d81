"""The sequencer's strips, in any version of Blender, and which of them are as To Sequencer laid them."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...scene.frame_runs import overlap
from .curves import all_curves
from .temporary import temporary

TOP_CHANNEL = 128

_AS_LAID = "camerai_as_laid"  # on a strip: text that starts with the frames and the name that it was given
_PLACED = "camerai_placed"  # on a strip: the channel and the volume that it was given
_CAMERA = "camerai_camera"  # on a strip: the camera that it was given, whatever that is called by now
# How the names start of the settings that are no edit, or that follow the strip's frames.
_NOT_COMPARED = ("select", "show_", "frame_", "content_", "right_handle", "left_handle", "duration")
_COMPARED_APART = ("name", "channel", "volume", "strobe")


def strips_in(holder: Any) -> Any:
    """The strips of a sequence editor, or of a meta strip."""
    return renamed(holder, "strips", "sequences")


def all_strips(scene: Any) -> Any:
    """A scene's strips, with those inside meta strips."""
    return renamed(scene.sequence_editor, "strips_all", "sequences_all") if scene.sequence_editor else ()


def shown_frames(strip: Any) -> range:
    return range(renamed(strip, "left_handle", "frame_final_start"), renamed(strip, "right_handle", "frame_final_end"))


def trim(strip: Any, frames: range) -> None:
    """Moves a strip's handles in to some of its frames."""
    setattr(strip, _name_on(strip, "right_handle", "frame_final_end"), frames.stop)
    setattr(strip, _name_on(strip, "left_handle", "frame_final_start"), frames.start)


def has_sound(scene: Any) -> bool:
    """Whether a scene has strips or speakers that may be heard."""
    return has_sound_strips(scene) or any(obj.type == "SPEAKER" and obj.data.sound for obj in scene.objects)


def has_sound_strips(scene: Any) -> bool:
    strips = strips_in(scene.sequence_editor) if scene.sequence_editor else ()
    return any(strip.type in ("SOUND", "META") for strip in strips)


def keep_only_sounds(scene: Any) -> None:
    """Removes the strips that would take the camera's place in a render, for good.

    Turning the sequencer off would silence it too.
    """
    editor = scene.sequence_editor
    while editor and (strip := next((one for one in strips_in(editor) if one.type != "SOUND"), None)):
        if strip.type == "META" and not (strip.mute or editor.channels[strip.channel].mute):
            _separate(strip)
        else:
            strips_in(editor).remove(strip)


def _separate(meta: Any) -> None:
    """Puts a meta strip's own strips in its place, with only the frames that it shows of them."""
    shown = shown_frames(meta)
    for strip in strips_in(meta):
        frames = overlap(shown_frames(strip), shown)
        if frames and not meta.channels[strip.channel].mute:
            trim(strip, frames)
        else:
            strip.mute = True
    meta.separate()


def renamed(holder: Any, name: str, older_name: str) -> Any:
    """A property that has another name in older versions of Blender."""
    return getattr(holder, _name_on(holder, name, older_name))


def _name_on(holder: Any, name: str, older_name: str) -> str:
    return name if hasattr(holder, name) else older_name


def show_nothing(strip: Any) -> None:
    """Makes a scene strip one that only plays its scene's sound strips."""
    strip.scene_input = "SEQUENCER"
    strip.blend_type = "ALPHA_OVER"
    strip.blend_alpha = 0


def label(strip: Any) -> None:
    """Marks a strip that has just been laid as the add-on's."""
    if strip.scene_camera:
        strip[_CAMERA] = strip.scene_camera
    strip[_AS_LAID] = _place_of(strip)
    strip[_PLACED] = f"{strip.channel} {strip.volume}"


def is_labelled(strip: Any) -> bool:
    return _AS_LAID in strip


def cameras_in_users_strips(scene: Any) -> set[Any]:
    """The cameras of all the file's scene strips, apart from the strips that To Sequencer would replace for a scene."""
    cameras: set[Any] = set()
    for holder in bpy.data.scenes:
        strips = [strip for strip in all_strips(holder) if strip.type == "SCENE" and strip.scene_camera]
        own = list(untouched(holder, scene)) if any(map(is_labelled, strips)) else []
        cameras.update(strip.scene_camera for strip in strips if strip not in own)
    return cameras


def _place_of(strip: Any) -> str:
    return f"[{shown_frames(strip)!r}, {len(strip.modifiers)}, {strip.name!r},"


def untouched(holder: Any, scene: Any) -> Iterator[Any]:
    """The add-on's strips that are as they were laid, and have no keys. Removing one would take its effects too.

    Each version of Blender has its own settings, so a strip's are compared with those of one that is laid now.
    """
    with temporary(bpy.data.scenes.new, "CamerAI") as empty:
        new = strips_in(empty.sequence_editor_create()).new_scene("New", scene, 1, 1)
        of_a_picture = _state_of(new)
        show_nothing(new)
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
