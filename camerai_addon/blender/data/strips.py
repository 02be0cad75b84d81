"""The sequencer's strips, whose properties have other names from one version of Blender to the next."""

from typing import Any

from ...scene.frame_runs import overlap

TOP_CHANNEL = 128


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
