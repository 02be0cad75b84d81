"""What the timeline says of an excerpt: where its segments start, and its events."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from bpy.types import Scene

from ...geometry.arrays import Floats
from ...shot.shot import Shot
from ...shot.zones import Zone
from ...style.segments import category_of, event_of, read_events
from ...support.errors import CameraiError
from ..camera.shot_list import Timing, frame_of
from ..data.timeline import frame_rate


def starts_of(scene: Scene) -> list[tuple[int, str]]:
    """The frames and names of the markers that are no events, in order."""
    markers = [marker for marker in scene.timeline_markers if not event_of(marker.name)]
    return sorted((frame_of(scene, marker), marker.name) for marker in markers)


def marker_zones(scene: Scene) -> list[Zone]:
    """A zone for each marker's name, which is also its category."""
    names = dict.fromkeys(name for _, name in starts_of(scene) if name.strip())
    return [Zone(marker=name, category=category_of(name)) for name in names]


def breaks_of(scene: Scene, shot: Shot, timing: Timing, cut: str) -> tuple[int, ...]:
    """The frame indices at which a segment starts though the zone stays the same.

    A cut by time leaves no short piece at the end.
    """
    shown = timing.shown
    if cut == "time":
        step = max(round(shot.segment * frame_rate(scene)), 1)
        starts = set(range(shown[0] + step, shown.stop - step // 2, step))
    else:
        names = {zone.marker for zone in shot.zones}
        starts = {frame for frame, name in starts_of(scene) if name in names and frame in shown[1:]}
    return tuple(sorted(frame - timing.frames[0] for frame in starts))


def events_of(scene: Scene, shot: Shot, frames: range) -> dict[str, Floats]:
    """How many events of each kind there are at each frame (n,)."""
    events = [(name, frame_of(scene, marker)) for marker in scene.timeline_markers if (name := event_of(marker.name))]
    listed = list(read_events(Path(shot.events), scene.frame_start, frame_rate(scene))) if shot.events else []
    if listed and not any(scene.frame_start <= frame <= scene.frame_end or frame in frames for _, frame in listed):
        raise CameraiError(f"{shot.events}: none of its events is in the scene's frames; a time must be in seconds")
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(frames)))
    for name, frame in sorted(events + listed):
        if frame in frames:
            counts[name][frame - frames[0]] += 1
    return dict(counts)
