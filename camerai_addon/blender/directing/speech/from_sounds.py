"""Who speaks when, from the sounds that a scene plays: its strips, its Speakers, and the edits that show it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....scene.frame_runs import overlap
from ....speech.loudness import lines_from_loudness
from ....speech.names import HOW_TO_MAP, CastNames, words_of
from ....speech.speech import Speech
from ....support.errors import CameraiError
from ....support.progress import Work, part
from ...data.character import Character
from ...data.curves import is_animated, strips_of
from ...data.strips import renamed, shown_frames, strips_in
from ...data.timeline import frame_rate

_RETIMED = "it is retimed, and Blender does not tell add-ons how"

# Words that mark a sound as no voice, even where it is named after an actor.
_EFFECTS = {"ambience", "foley", "footstep", "footsteps", "fx", "music", "sfx", "steps", "theme"}

_CHUNK = 20  # seconds of sound that are decoded at once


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
    """The playbacks of a scene's strips. Strips of the scenes that it is `within` are not followed."""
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
    """The playbacks of the scene that a strip shows, in that scene's frames."""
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


def speech_from_sounds(scene: Scene, cast: Sequence[Character], names: CastNames, frames: range) -> Work[Speech]:
    """The speech in the scene's sounds. One that matches no actor, or cannot be read, is left out with a note."""
    playbacks = voices_in(scene, cast, names, frames)
    if not playbacks:
        return Speech()

    fps = frame_rate(scene)
    levels = np.full((len(cast), len(frames)), np.nan)
    sources = set()
    strangers = []
    notes = []
    for done, (playback, actor) in enumerate(playbacks):
        if actor is None:
            strangers.append(playback.titles[0])
            continue
        try:
            level = yield from part(
                loudness_of(playback, frames, fps), done / len(playbacks), (done + 1) / len(playbacks)
            )
        except CameraiError as error:
            notes.append(f"The sound {playback.titles[0]!r} is left out: {error}.")
            continue
        levels[actor] = np.fmax(levels[actor], level)
        sources.add("Speaker objects" if playback.speaker else "sound strips")
    if strangers:
        notes.append(f"The {names.unmatched('sound', strangers)}. Is it one actor's voice? {HOW_TO_MAP}.")
    lines = lines_from_loudness(levels, fps)
    return Speech(tuple(lines), " and ".join(sorted(sources)), tuple(dict.fromkeys(notes)))


def voices_in(
    scene: Scene, cast: Sequence[Character], names: CastNames, frames: range
) -> list[tuple[Playback, int | None]]:
    """The playbacks in some frames that may be voices, each with its actor if it has one."""
    playbacks = [one for one in playbacks_of(scene) if one.start < frames.stop and one.stop > frames.start]
    return [(one, _actor_of(one, cast, names)) for one in playbacks if not _is_effect(one, names)]


def _is_effect(playback: Playback, names: CastNames) -> bool:
    if names.is_mapped(playback.titles[0]):
        return False
    return any(word in _EFFECTS and not names.called(word) for title in playback.titles for word in words_of(title))


def _actor_of(playback: Playback, cast: Sequence[Character], names: CastNames) -> int | None:
    """The actor that a Speaker is part of, or else the one in the first of the playback's titles that names one."""
    owners = [actor for actor, character in enumerate(cast) if playback.speaker in character.parts]
    if len(owners) == 1 and not names.is_mapped(playback.titles[0]):
        return owners[0]
    named = (names.mentioned_in(title) for title in playback.titles)
    return next((actor for actor in named if actor is not None), None)


def loudness_of(playback: Playback, frames: range, fps: float) -> Work[np.ndarray]:
    """(n,): the root mean square of the playback in each of the frames, and NaN where it does not play."""
    if not bpy.app.build_options.audaspace:
        raise CameraiError("this build of Blender has no audio")
    if playback.obstacle:
        raise CameraiError(playback.obstacle)
    aud: Any = import_module("aud")  # its stubs have no constructors

    levels = np.full(len(frames), np.nan)
    start = math.ceil(max(playback.start, playback.origin, frames.start))
    stop = math.ceil(min(playback.stop, frames.stop))
    step = math.ceil(_CHUNK * fps)
    with _file_of(playback.sound) as path:
        for first in range(start, stop, step):
            borders = np.arange(first, min(first + step, stop) + 1)
            try:
                chunk = _levels(aud.Sound(str(path)), (borders - playback.origin) * playback.speed / fps)
            except aud.error as error:
                raise CameraiError(f"Blender cannot read {playback.sound.filepath}") from error
            if not len(chunk):
                break
            offset = first - frames.start
            levels[offset : offset + len(chunk)] = chunk * playback.volume
            yield (first - start) / (stop - start)
    return levels


def _levels(sound: Any, borders: np.ndarray) -> np.ndarray:
    """The root mean square between each of some times in seconds and the next, as far as the sound lasts."""
    rate, _ = sound.specs
    if 0 <= sound.length <= borders[0] * rate:  # a length below 0 is unknown
        return np.empty(0)
    samples = sound.limit(borders[0], borders[-1]).data()
    energy = np.cumsum(np.square(samples, dtype=float).mean(axis=1))
    energy = np.concatenate([[0], energy])
    indices = np.round((borders - borders[0]) * rate).astype(int)
    indices = np.minimum(indices, len(samples))
    playing = indices[:-1] < len(samples)
    power = np.diff(energy[indices]) / np.maximum(np.diff(indices), 1)
    return np.sqrt(power[playing])


@contextmanager
def _file_of(sound: Any) -> Iterator[Path]:
    """A sound's file. A packed sound gets a temporary one, since `aud` cannot decode bytes."""
    if sound.packed_file:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "sound")
            path.write_bytes(sound.packed_file.data)
            yield path
        return
    path = Path(bpy.path.abspath(sound.filepath, library=sound.library))
    if not path.is_file():
        raise CameraiError(f"its file {sound.filepath} is missing")
    yield path
