"""From footage to a report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, dot, split
from ..geometry.rays.caster import Casters
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts, runs_between
from ..goals.composition.objective import Objective
from ..picture.sets import awaited
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import frames_in, rows_between, runs_of, starts_among
from ..shot.intent import Intent
from ..shot.treatment import MOST_PRINCIPALS
from ..support.errors import CameraiError
from ..support.progress import Work
from .advice import composition_advice, guess_advice, lens_advice
from .composition import Framed
from .cuts import broken_rules
from .faces import FaceView, evident_faces, face_views, frames_of_others
from .findings import Findings, examine
from .footage import Footage, aim_changes, size_of
from .outcomes import judged_constraints, outcomes, profile_periods
from .problems import Case, problems_in
from .report import A_GUESS, OFF_BRIEF, Problem, ProfilePeriod, Report, frames_with
from .showing import as_asked, as_evident, entrances_and_exits
from .trace import face_trace_of, trace_of
from .verdict import Lacks, with_verdict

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
    is_evident: bool = False,
    shown: Sequence[range] = (),
) -> Work[Audit]:
    """The excerpt is unburied. A composed shot is judged on its lead subject, and on each constraint.

    With no objective it is a chase, unless it `is_evident`: an animator's camera, whose shot may have any size.
    `reported` indexes the excerpt's frames, and the `parts` are runs of the scene's. So are those that are `shown`,
    where an edit leaves the others out.
    """
    rows_of_parts = [_rows_of(excerpt, frames) for frames in parts]
    all_rows = np.arange(len(excerpt.times))
    rays = casters.bulk
    cuts = tuple(sorted({*excerpt.cuts, *footage.cuts}))
    subject = objective.audited if objective else excerpt.target
    findings = yield from examine(subject, excerpt.times, footage, casters, cuts)
    is_evident = is_evident and not objective
    if is_evident:
        picture = footage.picture(excerpt.subjects, all_rows, excerpt.times, rays)
        is_of_another = frames_of_others(picture)
        faces = list(evident_faces(excerpt, footage, picture, is_of_another, rays))
        showing = as_evident(findings, picture, subject.face.has_body, is_of_another)
    else:
        is_of_another = np.zeros(len(all_rows), bool)
        faces = list(face_views(excerpt, objective, footage, rays))
        showing = as_asked(findings, faces, is_composed=bool(objective))
    judged, off_brief = judged_constraints(objective, footage, rays) if objective else ({}, {})
    may_wait = (objective or is_evident) and showing.is_lost.any()  # a chase goes wherever its target does
    is_awaited = awaited(excerpt, footage.eyes, cuts, rays) if may_wait else np.zeros(len(all_rows), bool)
    if is_evident:
        is_awaited |= entrances_and_exits(Framed.of(subject, footage, excerpt, all_rows), showing, excerpt.fps)
    case = Case(
        excerpt=excerpt,
        intent=intent,
        objective=objective,
        casters=casters,
        subject=subject,
        footage=footage,
        cuts=cuts,
        findings=findings,
        showing=showing,
        is_evident=is_evident,
        is_of_another=is_of_another,
        is_awaited=is_awaited,
        faces=faces,
        speeds=footage.speeds_about_target(excerpt),
        whips=aim_changes(footage, cuts, excerpt.fps, 2),
        constraints=judged,
        off_brief=off_brief,
    )
    problems = problems_in(case)
    on_parts = tuple(_report(case, problems, rows, is_in_a_cut=True) for rows in rows_of_parts)
    if not parts and set(footage.cuts) - set(excerpt.cuts):  # the audit of a whole cut has its own cast for this
        seen = footage.picture(excerpt.subjects[:MOST_PRINCIPALS], all_rows, excerpt.times, rays)
        problems = sorted([*problems, *broken_rules(excerpt, footage, seen, rays)], key=lambda problem: problem.first)

    counted = np.flatnonzero(np.isin(excerpt.frames, frames_in(shown))) if shown else all_rows
    whole = _report(case, problems, counted, is_in_a_cut=bool(shown))
    asked_about = np.intersect1d(counted, all_rows[reported])
    report = _report(case, problems, asked_about, bool(shown)) if 0 < len(asked_about) < len(counted) else whole
    if objective:
        notes = list(composition_advice(objective, whole, case.speeds))
    else:
        notes = [] if is_evident else list(lens_advice(case))
    report = replace(report, notes=(*notes, *guess_advice(report)))
    size = size_of(excerpt.target, footage)
    return Audit(report, whole, trace_of(case, problems), findings, face_trace_of(excerpt), size, on_parts)


def with_notes(audit: Audit, notes: Iterable[str]) -> Audit:
    """The audit with more notes, before those that it has."""
    return audit._replace(report=replace(audit.report, notes=(*notes, *audit.report.notes)))


def _rows_of(excerpt: Excerpt, frames: range) -> Ints:
    """The indices of those of some frames that the excerpt has."""
    rows = rows_between(excerpt.frames, frames.start, frames.stop - 1)
    if rows.start >= rows.stop:
        raise CameraiError(f"frames {frames.start} to {frames.stop - 1} are not among those that are audited")
    return np.arange(rows.start, rows.stop)


def _report(case: Case, all_problems: Sequence[Problem], rows: Ints, is_in_a_cut: bool = False) -> Report:
    excerpt = case.excerpt
    footage = case.footage
    findings = case.findings
    frames = (excerpt.first_frame + excerpt.elapsed[rows]).tolist()
    is_whole = findings.corners_seen[rows] == 8
    in_view = findings.in_view[rows]
    joins = (np.flatnonzero(np.diff(frames) > 1) + 1).tolist()
    cuts = sorted({*joins, *starts_among(rows, case.cuts)})
    shots = between_cuts(cuts, len(rows))
    places = [footage.eyes[rows][shot] for shot in shots]
    turns = [_turns(footage.axes[rows][shot]) for shot in shots]
    problems = _within(all_problems, frames)
    whips = case.whips[rows]
    whips = whips[~np.isnan(whips)]
    face_in_view, is_faceless = _faces_in(case.faces, len(excerpt.times), rows)
    guessed = [face.subject for face in case.faces if face.is_guess and face.leads and (face.matters or face.head)]
    if excerpt.target.is_bodiless:
        guessed.append(excerpt.target.name)
    report = Report(
        camera=footage.camera,
        target=case.subject.name,
        frames=(frames[0], frames[-1]),
        fully_in_view=_share(is_whole),
        partly_in_view=_share(in_view & ~is_whole),
        not_in_view=_share(~in_view),
        body_hidden=_share(findings.covered[rows]),
        mostly_hidden=_share(findings.mostly_hidden[rows]),
        collisions=int((findings.touched[rows] != MISS).sum()),
        acceleration=_rms_change(places, 2, excerpt.fps**2),
        jerk=_rms_change(places, 3, excerpt.fps**3),
        turn_acceleration=_rms_change(turns, 1, np.degrees(excerpt.fps**2)),
        top_speed=round(float(case.speeds[rows].max()), 3),
        head=next((face.head for face in case.faces if face.leads and face.head), None),
        face_in_view=face_in_view,
        guessed=tuple(dict.fromkeys(guessed)),
        off_brief=round(100 * frames_with(problems, OFF_BRIEF) / len(frames), 4),
        whip=round(float(np.sqrt(np.mean(whips**2))), 3) if len(whips) else 0.0,
        cuts=tuple(frames[cut] for cut in cuts),
        problems=problems,
        profiles=_within(profile_periods(case.objective), range(frames[0], frames[-1] + 1)) if case.objective else (),
        constraints=tuple(outcomes(case.constraints, rows)),
    )
    # A passing hand may take a little of a shot in a cut, or of an animator's, where one frame can be several per cent.
    # A subject that is out of the picture is the camera's own fault.
    is_misframed = any(problem.kind in ("out_of_frame", "head_cut_off") for problem in problems)
    may_pardon = (is_in_a_cut or case.is_evident) and not is_misframed
    pardoned = 100 * min(_IN_PASSING * excerpt.fps / len(frames), _MOST_PARDONED) if may_pardon else 0.0
    return with_verdict(report, _lacks(case, rows, joins, is_faceless), pardoned)


def _lacks(case: Case, rows: Ints, joins: Sequence[int], is_faceless: Bools) -> Lacks:
    """A subject is not lacking while the camera waits for it."""
    showing = case.showing
    is_due = ~case.is_awaited[rows]
    is_lost = (showing.is_lost | (~case.findings.rendered & ~case.is_of_another))[rows] & is_due
    is_faceless = is_faceless & is_due
    gaps = [stop - start for start, stop in runs_between(joins, is_lost | is_faceless)]
    return Lacks(
        lost=_share(is_lost),
        hidden=_share(showing.hidden[rows] & is_due),
        in_part=_share((showing.cropped | showing.covered)[rows] & is_due & ~is_lost),
        noticed=_share(showing.is_noticed[rows] & is_due & ~is_lost),
        faceless=_share(is_faceless),
        longest_gap=max(gaps, default=0) / case.excerpt.fps,
        frames=len(rows),
        fps=case.excerpt.fps,
    )


def _faces_in(faces: Sequence[FaceView], count: int, rows: Ints) -> tuple[float | None, Bools]:
    """The per cent of some frames that show the lead's face, if it has one, and which lack a face that matters."""
    has_face = np.zeros(count, bool)
    is_seen = np.zeros(count)
    is_lacking = np.zeros(count, bool)
    for face in faces:
        if face.leads:
            has_face[face.rows] = True
            is_seen[face.rows] = face.seen * (A_GUESS if face.is_guess else 1)
        if face.matters:
            is_lacking[face.rows] |= ~face.framed | face.hidden | face.looks_away
    return _share(is_seen[rows]) if has_face[rows].any() else None, is_lacking[rows]


def _within(spans: Iterable[_Span], frames: Sequence[int]) -> tuple[_Span, ...]:
    """The spans that reach into some frames, cut down to those."""
    runs = runs_of(frames)
    cut_down = (
        replace(one, first=max(one.first, run[0]), last=min(one.last, run[-1])) for one in spans for run in runs
    )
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
