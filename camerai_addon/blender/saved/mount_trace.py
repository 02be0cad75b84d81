"""What a bake put the camera on, frame by frame: for the overlay, and for a bake of a part of it."""

import base64
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, transform
from ...geometry.track import EYES
from ...plan.planned import Planned
from ...scene.excerpt import Excerpt

# Places are in the world, and so is the shake's part of the camera's location.
RECORD = np.dtype([("frame", "<i4"), ("mount", "S8"), ("marks", "<f4", (2, 3)), ("shake", "<f4", 6)])


def decoded_mounts(mount_trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(mount_trace), RECORD)


def store_mounts(camera: Any, excerpt: Excerpt, planned: Planned) -> None:
    """Frames that were not planned keep the mount that they had."""
    trace: Any = np.zeros(len(excerpt.frames), RECORD)
    trace["frame"] = excerpt.frames
    trace["mount"] = planned.mounts
    trace["marks"] = transform(excerpt.to_world, planned.marks)
    trace["shake"] = planned.shake
    trace["shake"][:, EYES] = planned.shake[:, EYES] @ excerpt.to_world[:3, :3].T
    old = decoded_mounts(camera.camerai.mount_trace)
    if np.array_equal(old["frame"], trace["frame"]):
        trace = np.where(planned.mounts == "", old, trace)
    camera.camerai.mount_trace = base64.b64encode(trace.tobytes()).decode()


def load_shake(camera: Any, excerpt: Excerpt) -> Floats:
    """The part (n, 6) of the camera's baked poses that is shake, in an excerpt's space."""
    trace = decoded_mounts(camera.camerai.mount_trace)
    if not np.array_equal(trace["frame"], excerpt.frames):
        return np.zeros((len(excerpt.frames), 6))
    shake = trace["shake"].astype(float)
    shake[:, EYES] = shake[:, EYES] @ np.linalg.inv(excerpt.to_world)[:3, :3].T
    return shake
