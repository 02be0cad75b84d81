"""An audit frame by frame, for drawing it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Ints, split, transform
from ..geometry.rays.tree import MISS
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import rows_between
from ..shot.zones import NO_ZONE
from .findings import Findings
from .problems import Case
from .report import Problem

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


def trace_of(case: Case, problems: Sequence[Problem]) -> np.ndarray:
    excerpt = case.excerpt
    findings = case.findings
    trace: Any = np.zeros(len(excerpt.frames), RECORD)
    trace["frame"] = excerpt.frames
    trace["eye"] = transform(excerpt.to_world, case.footage.eyes)
    trace["block"] = transform(excerpt.to_world, _blocks(case))
    trace["seen"] = findings.corners_seen
    trace["grade"] = _grades(findings, problems, excerpt.frames)
    trace["collides"] = findings.touched != MISS
    trace["zone"] = case.objective.each_frame(lambda scoring: scoring.phase.period.zone) if case.objective else NO_ZONE
    return trace


def face_trace_of(excerpt: Excerpt) -> Floats:
    """At each frame (n, 2, 3), in the world: the target's eyes, and a head's length along its gaze. It may be empty."""
    face = excerpt.target.face if excerpt.target.has_face else None
    if not face:
        return np.empty((0, 2, 3), "<f4")
    return transform(excerpt.to_world, np.stack([face.eyes, face.eyes + face.size * face.gaze], axis=1)).astype("<f4")


def _grades(findings: Findings, problems: Sequence[Problem], frames: Sequence[int]) -> Ints:
    """Each frame's place in GRADES."""
    is_unsafe = findings.in_contact
    is_faceless = np.zeros(len(is_unsafe), bool)
    for problem in problems:
        rows = rows_between(frames, problem.first, problem.last)
        is_unsafe[rows] |= problem.kind in ("out_of_bounds", "too_fast")
        is_faceless[rows] |= problem.kind in ("face_hidden", "face_turned_away")
    seen = findings.corners_seen
    gravest_first = [is_unsafe, findings.hidden | (seen == 0) | is_faceless, findings.covered_in_part, seen < 8]
    return np.select(gravest_first, [4, 3, 2, 1])


def _blocks(case: Case) -> Floats:
    """Where (n, 3) the line to the first hidden point meets what hides it, or NaN."""
    frames = np.flatnonzero(case.findings.covered_in_part)
    is_blocked = np.hstack([case.findings.before_body, case.findings.before_corners])[frames] != MISS
    points = np.hstack([case.subject.body[frames], case.subject.corners[frames]])
    eyes = case.footage.eyes[frames]
    sights, reach = split(points[np.arange(len(frames)), is_blocked.argmax(axis=1)] - eyes)
    hits = case.casters.bulk.cast(eyes, sights, reach, case.excerpt.times[frames], case.subject.number[frames])
    blocks = np.full(case.footage.eyes.shape, np.nan)
    blocks[frames] = eyes + sights * hits.distance[:, None]
    return blocks
