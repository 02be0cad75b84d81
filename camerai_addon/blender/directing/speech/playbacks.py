"""Lists the sounds that a scene plays, from its sound strips and its Speaker objects."""

import math
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from bpy.types import Object, Scene

from ...data.curves import is_animated, strips_of
from ...data.strips import renamed, shown_frames, strips_in
from ...data.timeline import frame_rate


class Playback(NamedTuple):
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


def playbacks_of(scene: Scene) -> list[Playback]:
    """The playbacks that are not muted."""
    playbacks = list(_speakers_playbacks(scene))
    if scene.sequence_editor:
        playbacks += _strips_playbacks(scene.sequence_editor, frame_rate(scene))
    return [playback for playback in playbacks if playback.volume > 0]


def _strips_playbacks(holder: Any, fps: float) -> Iterator[Playback]:
    """The playbacks of the sequencer, or of a meta strip."""
    for strip in strips_in(holder):
        channel = holder.channels[strip.channel]
        if strip.mute or channel.mute:
            continue
        start = shown_frames(strip).start
        stop = shown_frames(strip).stop
        if strip.type == "META":
            for playback in _strips_playbacks(strip, fps):
                titles = (*playback.titles, strip.name, channel.name)
                yield playback._replace(titles=titles, start=max(playback.start, start), stop=min(playback.stop, stop))
        elif strip.type == "SOUND" and strip.sound:
            origin = renamed(strip, "content_start", "frame_start")
            origin -= renamed(strip, "content_trim_start", "animation_offset_start")
            origin += getattr(strip, "sound_offset", 0) * fps  # Blender 4.2 has none
            titles = (strip.name, _file_name(strip.sound), channel.name)
            is_retimed = len(strip.retiming_keys) > 0
            yield Playback(strip.sound, titles, origin, start, stop, _volume(strip), is_retimed=is_retimed)


def _speakers_playbacks(scene: Scene) -> Iterator[Playback]:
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
                yield Playback(speaker.sound, titles, start, start, math.inf, _volume(speaker), speaker.pitch, obj)


def _volume(player: Any) -> float:
    """A keyed volume counts as full, since its value at the current frame says nothing of the others."""
    return 1.0 if is_animated(player, "volume") else player.volume


def _file_name(sound: Any) -> str:
    return PureWindowsPath(sound.filepath.lstrip("/")).stem  # that kind of path takes either slash
