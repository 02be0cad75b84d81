"""Lists the sounds that a scene plays, from its strips, its Speaker objects and the edits that show it."""

import math
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import bpy
from bpy.types import Object, Scene

from ....scene.frame_runs import overlap
from ...data.curves import is_animated, strips_of
from ...data.strips import renamed, shown_frames, strips_in
from ...data.timeline import frame_rate

_RETIMED = "it is retimed, and Blender does not tell add-ons how"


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
    obstacle: str = ""  # why it cannot be listened to


class _Window(NamedTuple):
    """Shows one scene's frames from `start` to `stop` of another, each at `scale` times itself plus `shift`."""

    scale: float
    shift: float
    start: float
    stop: float
    speed: float = 1.0  # of the sounds

    def shown(self, playback: Playback) -> Playback:
        origin, start, stop = (self.scale * at + self.shift for at in (playback.origin, playback.start, playback.stop))
        speed = playback.speed * self.speed
        return playback._replace(origin=origin, start=max(start, self.start), stop=min(stop, self.stop), speed=speed)


def playbacks_of(scene: Scene) -> list[Playback]:
    """The playbacks that are not muted."""
    playbacks = [*_speakers_playbacks(scene), *_sequencers_playbacks(scene, (scene,))]
    for edit in bpy.data.scenes:
        if edit != scene and (windows := list(_windows_from(edit, scene))):
            own = list(_sequencers_playbacks(edit, (scene, edit)))
            playbacks += [window.shown(playback) for window in windows for playback in own]
    return [playback for playback in playbacks if playback.volume > 0 and playback.start < playback.stop]


def _windows_from(edit: Any, scene: Scene) -> Iterator[_Window]:
    """Where another scene's sounds fall in this one: under each strip that shows it, or all along.

    From Blender 5 on, the sequencer edits a scene of its own. With no shots and no cast, that is this one's soundtrack.
    """
    shots = [(strip, shown) for strip, shown, _ in _playing(edit.sequence_editor) if strip.type == "SCENE"]
    ratio = frame_rate(scene) / frame_rate(edit)
    for strip, shown in shots:
        if strip.scene == scene:  # it shows one frame in each of the edit's, at any frame rate
            shift = scene.frame_start - _origin_of(strip)
            yield _Window(1, shift, shown.start + shift, shown.stop + shift, ratio)
    is_in_sequencer = any(getattr(workspace, "sequencer_scene", None) == edit for workspace in bpy.data.workspaces)
    if is_in_sequencer and not shots and not _has_own_rigs(edit, scene):
        yield _Window(ratio, 0, -math.inf, math.inf)


def _has_own_rigs(edit: Scene, scene: Scene) -> bool:
    return any(obj.type == "ARMATURE" and obj.name not in scene.objects for obj in edit.objects)


def _sequencers_playbacks(scene: Any, within: tuple[Scene, ...]) -> Iterator[Playback]:
    """Those of a scene's strips. Strips of the scenes that it is `within` are not followed."""
    for strip, shown, titles in _playing(scene.sequence_editor):
        if strip.type == "SOUND" and strip.sound:
            origin = _origin_of(strip) + getattr(strip, "sound_offset", 0) * frame_rate(scene)  # Blender 4.2 has none
            titles = (strip.name, _file_name(strip.sound), *titles[1:])
            obstacle = _RETIMED if len(strip.retiming_keys) else ""
            yield Playback(strip.sound, titles, origin, shown.start, shown.stop, _volume(strip), obstacle=obstacle)
        elif strip.type == "SCENE" and strip.scene and strip.scene not in within:
            scale = frame_rate(scene) / frame_rate(strip.scene)
            window = _Window(scale, _origin_of(strip) - strip.scene.frame_start, shown.start, shown.stop)
            for playback in _scene_strips_playbacks(strip, (*within, strip.scene)):
                volume = playback.volume * _volume(strip)
                yield window.shown(playback)._replace(titles=(*playback.titles, *titles), volume=volume)


def _scene_strips_playbacks(strip: Any, within: tuple[Scene, ...]) -> Iterator[Playback]:
    """In its scene's frames."""
    yield from _speakers_playbacks(strip.scene)
    for playback in _sequencers_playbacks(strip.scene, within):
        if strip.scene_input == "CAMERA":
            obstacle = f"Blender does not play it while the Input of the scene strip {strip.name!r} is Camera"
            yield playback._replace(obstacle=obstacle)
        else:
            yield playback._replace(obstacle=_RETIMED) if len(strip.retiming_keys) else playback


def _playing(holder: Any) -> Iterator[tuple[Any, range, tuple[str, ...]]]:
    """The strips of a sequencer or a meta strip that are not muted.

    Each comes with the frames that it plays in, and the names of itself, its channel and the meta strips that it is in.
    """
    for strip in strips_in(holder) if holder else ():
        channel = holder.channels[strip.channel]
        if strip.mute or channel.mute:
            continue
        titles = (strip.name, channel.name)
        if strip.type == "META":
            for inner, shown, own_titles in _playing(strip):
                yield inner, overlap(shown, shown_frames(strip)), (*own_titles, *titles)
        else:
            yield strip, shown_frames(strip), titles


def _origin_of(strip: Any) -> float:
    """The frame at which the start of a strip's source falls, even if that is trimmed off."""
    start = renamed(strip, "content_start", "frame_start")
    return start - renamed(strip, "content_trim_start", "animation_offset_start")


def _speakers_playbacks(scene: Scene) -> Iterator[Playback]:
    """A Speaker plays its whole sound from the start of each of its NLA sound strips, however short the strip is.

    Blender plays it even where that strip or its track is muted.
    """
    obj: Any
    for obj in scene.objects:
        if obj.type != "SPEAKER" or obj.data.muted or not obj.data.sound or not obj.animation_data:
            continue
        speaker = obj.data
        titles = (obj.name, speaker.name, _file_name(speaker.sound))
        for strip in strips_of(obj):
            if strip.type == "SOUND":
                start = strip.frame_start
                yield Playback(speaker.sound, titles, start, start, math.inf, _volume(speaker), speaker.pitch, obj)


def _volume(player: Any) -> float:
    """A keyed volume counts as full, since its value at the current frame says nothing of the others."""
    return 1.0 if is_animated(player, "volume") else player.volume


def _file_name(sound: Any) -> str:
    return PureWindowsPath(sound.filepath.lstrip("/")).stem  # that kind of path takes either slash
