"""From footage to a report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..geometry.arrays import Bools, Floats, dot, split
from ..geometry.rays.caster import Casters
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts, runs_between
from ..goals.composition.objective import Objective
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import rows_between
from ..shot.intent import Intent
from ..support.errors import CameraiError
from ..support.progress import Work
from .advice import composition_advice, lens_advice
from .faces import FaceView, face_views
from .findings import Findings, examine
from .footage import Footage, aim_changes, size_of
from .outcomes import judged_constraints, outcomes, profile_periods
from .problems import Case, problems_in
from .report import OFF_BRIEF, Problem, ProfilePeriod, Report, frames_with
from .trace import face_trace_of, trace_of
from .verdict import with_verdict

_IN_PASSING = 0.25  # seconds
_MOST_PARDONED = 0.2  # of a shot
_Span = TypeVar("_Span", Problem, ProfilePeriod)


class Audit(NamedTuple):
    """`report` is on the frames that were asked about, and `whole` on all. The traces and findings have all too.

    `size` is the shot size at the target. `parts` has a report on each run of frames that was asked about by itself.
    """

    report: Report
    whole: Report
    trace: np.ndarray
    findings: Findings
    face_trace: Floats
    size: str
    parts: tuple[Report, ...] = ()


def judge(
    excerpt: Excerpt,
    intent: Intent,
    footage: Footage,
    casters: Casters,
    objective: Objective | None = None,
    reported: slice = slice(None),
    parts: Sequence[range] = (),
) -> Work[Audit]:
    """The excerpt is unburied. A composed shot is judged on its lead subject, and on each constraint.

    `reported` indexes the excerpt's frames, and the `parts` are runs of the scene's.
    """
    rows_of_parts = [_rows_of(excerpt, frames) for frames in parts]
    cuts = tuple(sorted({*excerpt.cuts, *footage.cuts}))
    subject = objective.audited if objective else excerpt.target
    findings = yield from examine(subject, excerpt.times, footage, casters, cuts)
    faces = list(face_views(excerpt, objective, footage, casters.bulk))
    judged, off_brief = judged_constraints(objective, footage, casters.bulk) if objective else ({}, {})
    speeds = footage.speeds_about_target(excerpt)
    whips = aim_changes(footage, cuts, excerpt.fps, 2)
    case = Case(
        excerpt, intent, objective, casters, subject, footage, cuts, findings, faces, speeds, whips, judged, off_brief
    )
    problems = problems_in(case)

    all_rows = range(len(speeds))
    whole = _report(case, problems, all_rows)
    report = whole if all_rows[reported] == all_rows else _report(case, problems, all_rows[reported])
    notes = composition_advice(objective, whole, speeds) if objective else lens_advice(case)
    report = replace(report, notes=tuple(notes))
    on_parts = tuple(_report(case, problems, rows, is_in_a_cut=True) for rows in rows_of_parts)
    size = size_of(excerpt.target, footage)
    return Audit(report, whole, trace_of(case, problems), findings, face_trace_of(excerpt), size, on_parts)


def with_notes(audit: Audit, notes: Iterable[str]) -> Audit:
    """The audit with more notes, before those that it has."""
    return audit._replace(report=replace(audit.report, notes=(*notes, *audit.report.notes)))


def _rows_of(excerpt: Excerpt, frames: range) -> range:
    """The indices of those of some frames that the excerpt has."""
    rows = rows_between(excerpt.frames, frames.start, frames.stop - 1)
    if rows.start >= rows.stop:
        raise CameraiError(f"frames {frames.start} to {frames.stop - 1} are not among those that are audited")
    return range(rows.start, rows.stop)


def _report(case: Case, all_problems: Sequence[Problem], indices: range, is_in_a_cut: bool = False) -> Report:
    excerpt = case.excerpt
    footage = case.footage
    findings = case.findings
    rows = slice(indices.start, indices.stop)
    frames = excerpt.frames[rows]
    seen = findings.corners_seen[rows]
    cuts = [cut - indices.start for cut in case.cuts if cut in indices[1:]]
    shots = between_cuts(cuts, len(indices))
    places = [footage.eyes[rows][shot] for shot in shots]
    turns = [_turns(footage.axes[rows][shot]) for shot in shots]
    problems = _within(all_problems, frames)
    whips = case.whips[rows]
    whips = whips[~np.isnan(whips)]
    face_in_view, is_faceless = _faces_in(case.faces, len(excerpt.times), rows)
    joins = [join - indices.start for join in excerpt.joins if join in indices[1:]]
    is_lacking = is_faceless | (seen == 0) | findings.mostly_hidden[rows]
    gaps = [stop - start for start, stop in runs_between(joins, is_lacking)]
    report = Report(
        camera=footage.camera,
        target=case.subject.name,
        frames=(frames[0], frames[-1]),
        fully_in_view=_share(seen == 8),
        partly_in_view=_share((seen > 0) & (seen < 8)),
        not_in_view=_share(seen == 0),
        body_hidden=_share(findings.covered[rows]),
        mostly_hidden=_share(findings.mostly_hidden[rows]),
        collisions=int((findings.touched[rows] != MISS).sum()),
        acceleration=_rms_change(places, 2, excerpt.fps**2),
        jerk=_rms_change(places, 3, excerpt.fps**3),
        turn_acceleration=_rms_change(turns, 1, np.degrees(excerpt.fps**2)),
        top_speed=round(float(case.speeds[rows].max()), 3),
        head=next((face.head for face in case.faces if face.leads and face.head), None),
        face_in_view=face_in_view,
        off_brief=round(100 * frames_with(problems, OFF_BRIEF) / len(frames), 4),
        whip=round(float(np.sqrt(np.mean(whips**2))), 3) if len(whips) else 0.0,
        cuts=tuple(frames[cut] for cut in cuts),
        problems=problems,
        profiles=_within(profile_periods(case.objective), frames) if case.objective else (),
        constraints=tuple(outcomes(case.constraints, indices)),
    )
    # A passing hand may take a little of a shot in a cut, where one frame can be several per cent. A subject that is
    # out of the picture is the camera's own fault.
    may_pardon = is_in_a_cut and not any(problem.kind == "out_of_frame" for problem in problems)
    pardoned = 100 * min(_IN_PASSING * excerpt.fps / len(frames), _MOST_PARDONED) if may_pardon else 0.0
    return with_verdict(report, _share(is_faceless), max(gaps, default=0) / excerpt.fps, pardoned)


def _faces_in(faces: Sequence[FaceView], count: int, rows: slice) -> tuple[float | None, Bools]:
    """The per cent of some frames that show the lead's face, if it has one, and which lack a face that matters."""
    has_face = np.zeros(count, bool)
    is_seen = np.zeros(count, bool)
    is_lacking = np.zeros(count, bool)
    for face in faces:
        if face.leads:
            has_face[face.rows] = True
            is_seen[face.rows] = face.seen
        if face.matters:
            is_lacking[face.rows] |= ~face.framed | face.hidden | face.looks_away
    return _share(is_seen[rows]) if has_face[rows].any() else None, is_lacking[rows]


def _within(spans: Iterable[_Span], frames: Sequence[int]) -> tuple[_Span, ...]:
    """The spans that reach into some frames, cut down to those."""
    cut_down = (replace(span, first=max(span.first, frames[0]), last=min(span.last, frames[-1])) for span in spans)
    return tuple(span for span in cut_down if span.first <= span.last)


def _share(flags: Bools | Floats) -> float:
    return round(100 * float(flags.mean()), 4)


def _rms_change(series: list[Floats], order: int, scale: float) -> float:
    """The root mean square of a difference of some order, over several series (n, 3)."""
    changes = np.concatenate([np.diff(values, order, axis=0) for values in series])
    return round(float(scale * np.sqrt(dot(changes, changes).mean())), 3) if len(changes) else 0.0


def _turns(axes: Floats) -> Floats:
    """The rotation from each frame to the next, as its axis times its angle."""
    axis, twice_sine = split(np.cross(axes[:-1], axes[1:]).sum(axis=1))
    twice_cosine = dot(axes[:-1], axes[1:]).sum(axis=1) - 1
    return axis * np.arctan2(twice_sine, twice_cosine)[:, None]
