"""Lists the sounds that a scene plays, from its sound strips and its Speaker objects."""

import math
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from bpy.types import Object, Scene

from ..data.curves import is_animated, strips_of
from ..data.strips import renamed, shown_frames, strips_in
from ..data.timeline import frame_rate


class Clip(NamedTuple):
    """One playing of a sound. Its times are rendered frames, since Time Stretching does not move sound."""

    sound: Any
    titles: tuple[str, ...]  # the names that may say whose voice it is, its own first
    origin: float  # where the sound's time 0 falls
    start: float  # where it is first heard
    stop: float
    volume: float
    speed: float = 1.0
    speaker: Object | None = None
    is_retimed: bool = False


def clips_of(scene: Scene) -> list[Clip]:
    """The clips that are not muted."""
    clips = list(_speakers_clips(scene))
    if scene.sequence_editor:
        clips += _strips_clips(scene.sequence_editor, frame_rate(scene))
    return [clip for clip in clips if clip.volume > 0]


def _strips_clips(holder: Any, fps: float) -> Iterator[Clip]:
    """The clips of the sequencer, or of a meta strip."""
    for strip in strips_in(holder):
        channel = holder.channels[strip.channel]
        if strip.mute or channel.mute:
            continue
        start = shown_frames(strip).start
        stop = shown_frames(strip).stop
        if strip.type == "META":
            for clip in _strips_clips(strip, fps):
                titles = (*clip.titles, strip.name, channel.name)
                yield clip._replace(titles=titles, start=max(clip.start, start), stop=min(clip.stop, stop))
        elif strip.type == "SOUND" and strip.sound:
            origin = renamed(strip, "content_start", "frame_start")
            origin -= renamed(strip, "content_trim_start", "animation_offset_start")
            origin += getattr(strip, "sound_offset", 0) * fps  # Blender 4.2 has none
            titles = (strip.name, _file_name(strip.sound), channel.name)
            is_retimed = len(strip.retiming_keys) > 0
            yield Clip(strip.sound, titles, origin, start, stop, _volume(strip), is_retimed=is_retimed)


def _speakers_clips(scene: Scene) -> Iterator[Clip]:
    """A Speaker plays its whole sound from the start of each of its NLA sound strips, however short the strip is."""
    obj: Any
    for obj in scene.objects:
        if obj.type != "SPEAKER" or obj.data.muted or not obj.data.sound or not obj.animation_data:
            continue
        speaker = obj.data
        titles = (obj.name, speaker.name, _file_name(speaker.sound))
        muted = [strip for track in obj.animation_data.nla_tracks if track.mute for strip in track.strips]
        for strip in strips_of(obj):
            if strip.type == "SOUND" and not strip.mute and strip not in muted:
                start = strip.frame_start
                yield Clip(speaker.sound, titles, start, start, math.inf, _volume(speaker), speaker.pitch, obj)


def _volume(player: Any) -> float:
    """A keyed volume counts as full, since its value at the current frame says nothing of the others."""
    return 1.0 if is_animated(player, "volume") else player.volume


def _file_name(sound: Any) -> str:
    return PureWindowsPath(sound.filepath.lstrip("/")).stem  # that kind of path takes either slash
