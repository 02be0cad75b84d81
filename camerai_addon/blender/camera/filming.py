"""Plays a track's keys on a stand-in camera, so that the audit judges what Blender will really show."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import Scene

from ...audit.footage import Footage
from ...geometry.track import Track
from ...scene.excerpt import Excerpt
from .key_tables import Keying
from .keys import write_keys
from .reading import FootageRecorder, scene_alone


def film(
    scene: Scene, like: Any, settings: Mapping[str, float], excerpt: Excerpt, track: Track, keying: Keying
) -> Footage:
    """The footage of a stand-in for the camera `like`, with some other settings. It leaves nothing behind."""
    data = like.data.copy() if like else bpy.data.cameras.new("CamerAI")
    camera: Any = bpy.data.objects.new("CamerAI", data)
    try:
        for name, value in settings.items():
            setattr(data, name, value)
        write_keys(camera, excerpt, track, keying, scene)
        recorder = FootageRecorder(scene, camera)
        with scene_alone(scene, [camera]) as alone:
            layer = alone.view_layers[0]
            for frame in excerpt.frames:
                alone.frame_set(frame)
                recorder.record(alone, layer.depsgraph)
        return recorder.footage(excerpt)
    finally:
        bpy.data.batch_remove([camera, data, *filter(None, [camera.camerai.action])])
