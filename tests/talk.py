"""Subtitles, sounds and lip sync for tests. Scenes run at 24 frames a second from frame 1."""

import wave

import bpy
import numpy as np
import pytest
from scenes import key

FLAPS = [0] * 24 + [0.5, 1, 0.5, 0] * 6 + [0] * 12 + [1] * 30  # speaks from 24 to 48, and then gapes
_RATE = 12_000  # samples a second

with_audio = pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this build has no audio")


def tone(path, seconds=4, start=1, length=1):
    """A stereo file that is silent but for a tone."""
    times = np.arange(seconds * _RATE) / _RATE
    samples = 9000 * np.sin(2000 * times) * ((times >= start) & (times < start + length))
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, _RATE, 0, "NONE", ""))
        file.writeframes(samples.repeat(2).astype("<i2").tobytes())
    return str(path)


def strips(scene):
    editor = scene.sequence_editor_create()
    return editor.strips if hasattr(editor, "strips") else editor.sequences


def speaker(name, path, frame):
    bpy.context.scene.frame_current = frame
    bpy.ops.object.speaker_add()
    made = bpy.context.object
    made.name = name
    made.data.sound = bpy.data.sounds.load(path)
    return made


def shape_key(obj, name, shift, values=FLAPS):
    """A keyed shape. `shift` gives how far it moves a vertex, from that vertex's place."""
    if not obj.data.shape_keys:
        obj.shape_key_add(name="Basis")
    block = obj.shape_key_add(name=name, from_mix=False)
    for point in block.data:
        point.co = np.add(point.co, shift(point.co))
    key(block, "value", values)
    return block


def chin(place):
    """Drops the lower front corners of a head that is a box."""
    return (0, 0, -0.02 * (place.y < 0 and place.z < 1.6))
