"""Plays a track's keys on a stand-in camera, so that the audit judges what Blender will really show."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from ...audit.footage import Footage
from ...geometry.arrays import Floats
from ...geometry.track import Track
from ...scene.excerpt import Excerpt
from .key_tables import Keying
from .keys import write_keys
from .reading import FootageRecorder, scene_alone


def film(
    scene: Scene,
    like: Any,
    settings: Mapping[str, float],
    zoom: Floats | None,
    excerpt: Excerpt,
    track: Track,
    keying: Keying,
) -> Footage:
    """The footage of a stand-in for the camera `like`, with other settings and any zoom. It leaves nothing behind."""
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
        if zoom is not None or "lens" in settings:  # the copy may still play an earlier zoom
            lenses = np.full(len(excerpt.frames), settings.get("lens")) if zoom is None else zoom
            recorder.optics = [one._replace(lens=lens) for one, lens in zip(recorder.optics, lenses, strict=True)]
        return recorder.footage(excerpt)
    finally:
        bpy.data.batch_remove([camera, data, *filter(None, [camera.camerai.action])])
