"""Who speaks when, from a sound strip or a Speaker for each actor."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from ....speech.loudness import lines_from_loudness
from ....speech.names import HOW_TO_MAP, CastNames, words_of
from ....speech.speech import Speech
from ....support.errors import CameraiError
from ....support.progress import Work, part
from ...data.character import Character
from ...data.timeline import frame_rate
from .playbacks import Playback, playbacks_of

# Words that mark a sound as no voice, even where it is named after an actor.
_EFFECTS = {"ambience", "foley", "footstep", "footsteps", "fx", "music", "sfx", "steps", "theme"}


def speech_from_sounds(scene: Scene, cast: Sequence[Character], names: CastNames, frames: range) -> Work[Speech]:
    """The speech in the scene's sounds. One that matches no actor, or cannot be read, is left out with a note."""
    playbacks = [
        playback for playback in playbacks_of(scene) if playback.start < frames.stop and playback.stop > frames.start
    ]
    playbacks = [playback for playback in playbacks if not _is_effect(playback, names)]
    if not playbacks:
        return Speech()

    fps = frame_rate(scene)
    levels = np.full((len(cast), len(frames)), np.nan)
    sources = set()
    strangers = []
    notes = []
    for done, playback in enumerate(playbacks):
        actor = _actor_of(playback, cast, names)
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


_CHUNK = 20  # seconds of sound that are decoded at once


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
