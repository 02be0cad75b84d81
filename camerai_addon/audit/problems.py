"""The kinds of problem that an audit reports, and the spans of frames that have each.

To add a kind, give it its words in `PROBLEM_WORDS` of report.py, and add a finder to `_FINDERS` here. It is
then in every report and in the panel. One that goes against what the animator directed also belongs in `BREACHES` of
violations.py, which makes it count in the ranking of takes.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Ints, length, runs
from ..geometry.bounds import fence_of
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import Excerpt
from ..shot.intent import Intent
from .findings import Findings
from .footage import Footage
from .report import Problem
from .violations import SLACK, missed_pins

_SPEEDING = 1.02  # times the speed limit


class _Case(NamedTuple):
    """What a finder has to go by. `cuts` are the indices of the frames that start with one."""

    excerpt: Excerpt
    intent: Intent
    footage: Footage
    findings: Findings
    rays: RayCaster
    cuts: tuple[int, ...]


class _Found(NamedTuple):
    """Frame indices from `start` to before `stop`, the kind of problem there, and what is to blame, if anything."""

    start: int
    stop: int
    kind: str
    obstacle: str | None = None


def problems_in(
    excerpt: Excerpt, intent: Intent, footage: Footage, findings: Findings, rays: RayCaster, cuts: tuple[int, ...]
) -> list[Problem]:
    """Every problem, in order of time."""
    case = _Case(excerpt, intent, footage, findings, rays, cuts)
    found = sorted((one for finder in _FINDERS for one in finder(case)), key=lambda one: one.start)
    frames = excerpt.frames
    return [Problem(frames[start], frames[stop - 1], kind, obstacle) for start, stop, kind, obstacle in found]


def _contacts(case: _Case) -> Iterator[_Found]:
    findings = case.findings
    faces = np.column_stack([findings.touched, findings.clipped])
    for start, stop, kind in _graded(findings.in_contact, "clipping", findings.touched != MISS, "collision"):
        yield _Found(start, stop, kind, _culprit(faces[start:stop], case.rays))


def _occlusions(case: _Case) -> Iterator[_Found]:
    findings = case.findings
    faces = np.hstack([findings.before_corners, findings.before_body])
    for start, stop, kind in _graded(findings.covered_in_part, "partly_hidden", findings.hidden, "hidden"):
        yield _Found(start, stop, kind, _culprit(faces[start:stop], case.rays))


def _croppings(case: _Case) -> Iterator[_Found]:
    framed = case.findings.framed
    for start, stop, kind in _graded(~framed.all(axis=1), "cropped", ~framed.any(axis=1), "out_of_frame"):
        yield _Found(start, stop, kind)


def _missed_pins(case: _Case) -> Iterator[_Found]:
    for frame in missed_pins(case.excerpt, case.intent, case.footage):
        yield _Found(frame, frame + 1, "missed_pin")


def _broken_bounds(case: _Case) -> Iterator[_Found]:
    if fence := fence_of(case.intent.bounds, case.rays):
        for name, is_broken in fence.broken(case.footage.eyes, case.excerpt.times, SLACK).items():
            for start, stop in runs(is_broken):
                yield _Found(start, stop, "out_of_bounds", name)


def _speeding(case: _Case) -> Iterator[_Found]:
    steps = length(np.diff(case.footage.eyes, axis=0))
    is_too_fast = np.append(False, steps > _SPEEDING * case.intent.bounds.stride)
    is_too_fast[list(case.cuts)] = False
    for start, stop in runs(is_too_fast):
        yield _Found(start, stop, "too_fast")


_FINDERS: tuple[Callable[[_Case], Iterator[_Found]], ...] = (
    _contacts,
    _occlusions,
    _croppings,
    _missed_pins,
    _broken_bounds,
    _speeding,
)


def _graded(faulty: Bools, mild: str, is_grave: Bools, grave: str) -> Iterator[tuple[int, int, str]]:
    """Each unbroken run of faulty frames. It takes the graver name if any frame in it deserves that."""
    for start, stop in runs(faulty):
        yield start, stop, grave if is_grave[start:stop].any() else mild


def _culprit(faces: Ints, rays: RayCaster) -> str | None:
    """The name of the obstacle that most of the faces belong to."""
    blame: Counter[str] = Counter()
    for face, count in zip(*np.unique(faces[faces != MISS], return_counts=True), strict=True):
        blame[rays.name_of(face)] += count
    return blame.most_common(1)[0][0] if blame else None
