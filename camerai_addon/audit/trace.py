"""An audit frame by frame, for drawing it."""

from typing import Any

import numpy as np

from ..geometry.arrays import Bools, Ints, split, transform
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from .findings import Findings
from .footage import Footage

# What each grade means, and its colour as red, green and blue. These stay apart for colour-blind eyes.
GRADES = {
    "in view": (0.0, 0.62, 0.45),
    "cropped": (0.34, 0.71, 0.91),
    "partly hidden": (0.94, 0.89, 0.26),
    "lost": (0.9, 0.45, 0.0),
    "collides or out of bounds": (0.85, 0.1, 0.45),
}
# A trace has one of these for each frame, and is saved with the settings. Places are in the world. `block` is where
# the view is blocked, or NaN, `seen` counts the corners in view, and `zone` is the index of the one that rules, or -1.
RECORD = np.dtype(
    [
        ("frame", "<i4"),
        ("eye", "<f4", 3),
        ("block", "<f4", 3),
        ("seen", "u1"),
        ("grade", "u1"),
        ("collides", "?"),
        ("zone", "<i2"),
    ]
)


def trace_of(
    excerpt: Excerpt,
    subject: Subject,
    footage: Footage,
    findings: Findings,
    trespass: Bools,
    zones: Ints,
    rays: RayCaster,
) -> np.ndarray:
    trace: Any = np.zeros(len(excerpt.times), RECORD)
    trace["frame"], trace["zone"] = excerpt.first_frame + np.arange(len(trace)), zones
    trace["eye"], trace["block"] = transform(excerpt.to_world, footage.eyes), np.nan
    trace["seen"], trace["collides"] = findings.corners_seen, findings.touched != MISS
    lost = findings.hidden | (trace["seen"] == 0)
    for grade, flags in enumerate(
        [trace["seen"] < 8, findings.covered_in_part, lost, findings.in_contact | trespass], 1
    ):
        trace["grade"][flags] = grade

    frames = np.flatnonzero(findings.covered_in_part)
    blocked = np.hstack([findings.before_body, findings.before_corners])[frames] != MISS
    points = np.hstack([subject.body[frames], subject.corners[frames]])[np.arange(len(frames)), blocked.argmax(axis=1)]
    eyes, (sights, reach) = footage.eyes[frames], split(points - footage.eyes[frames])
    distances = rays.cast(eyes, sights, reach, excerpt.times[frames], subject.number[frames]).distance
    trace["block"][frames] = transform(excerpt.to_world, eyes + sights * distances[:, None])
    return trace
