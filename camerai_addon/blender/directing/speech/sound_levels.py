"""Measures how loud a playback is at each frame. `aud` is imported only then, since some builds of Blender lack it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

from ....support.errors import CameraiError
from ....support.progress import Work
from .playbacks import Playback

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
