"""Some figures who stand in a ring and talk in turn. Timeline markers say who speaks."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from .figure import build_figure

_COATS = ((0.75, 0.06, 0.03), (0.04, 0.2, 0.7), (0.08, 0.45, 0.1), (0.8, 0.5, 0.03), (0.4, 0.08, 0.5), (0.03, 0.5, 0.5))
_ELBOW_ROOM = 0.65  # metres of radius for two, which grows with their number
_TURNS = (4.0, 2.0, 3.0, 9.0, 2.5, 5.0, 1.5, 3.5)  # seconds for which one speaker after another has the floor
_POSE = 0.5  # seconds from one key to the next
_FURTHEST_LOOK = 0.9  # radians that a head turns towards the speaker


def build_conversation(names: Sequence[str], frames: int, fps: float, centre: Sequence[float] = (0, 0, 0)) -> list[Any]:
    """The figures' rigs, keyed from frame 1. The one who speaks moves an arm, and the others look that way."""
    bearings = 2 * np.pi * np.arange(len(names)) / len(names)
    radius = _ELBOW_ROOM * np.sqrt(len(names) / 2)
    places = np.add(centre, radius * np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(len(names))]))
    speakers = np.zeros(frames + 1, int)
    start = 1
    turn = 0
    while start <= frames:
        speakers[start:] = turn % len(names)
        bpy.context.scene.timeline_markers.new(names[turn % len(names)], frame=start)
        start += round(_TURNS[turn % len(_TURNS)] * fps)
        turn += 1

    rng = np.random.default_rng(len(names))
    rigs = []
    for number, name in enumerate(names):
        rig = build_figure(name, _COATS[number % len(_COATS)])
        rig.location = places[number]
        rig.rotation_euler.z = bearings[number] - np.pi / 2
        for frame in range(1, frames + 1, round(_POSE * fps)):
            x, y, _ = places[speakers[frame]] - places[number]
            is_speaking = speakers[frame] == number
            aside = 0 if is_speaking else (np.arctan2(y, x) - bearings[number]) % (2 * np.pi) - np.pi
            look = np.clip(aside, -_FURTHEST_LOOK, _FURTHEST_LOOK) + rng.normal(0, 0.06)
            _pose(rig, "head", frame, (rng.normal(0, 0.05), look, 0))
            _pose(rig, "chest", frame, rng.normal(0, 0.025, 3))
            _pose(rig, "forearm.R", frame, (-rng.uniform(0.7, 1.5) if is_speaking else -0.2, 0, 0))
        rigs.append(rig)
    return rigs


def _pose(rig: Any, bone: str, frame: int, angles: Any) -> None:
    posed = rig.pose.bones[bone]
    posed.rotation_mode = "XYZ"
    posed.rotation_euler = angles
    posed.keyframe_insert("rotation_euler", frame=frame)
