"""From footage to a report."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, dot, runs, split
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts
from ..goals.composition.objective import Objective
from ..scene.excerpt import Excerpt
from ..shot.intent import Intent
from ..shot.schedule import NO_ZONE
from ..support.progress import Work
from .advice import composition_advice, lens_advice, speed_advice, zone_advice
from .findings import Findings, examine
from .footage import Footage
from .outcomes import outcomes, profile_spans
from .report import Problem, Report
from .trace import trace_of
from .violations import breaches


class Audit(NamedTuple):
    report: Report
    trace: np.ndarray
    findings: Findings


def judge(
    excerpt: Excerpt,
    intent: Intent,
    footage: Footage,
    rays: RayCaster,
    bulk: RayCaster,
    objective: Objective | None = None,
) -> Work[Audit]:
    """The excerpt is unburied. A composed shot is judged on its lead subject, and on each constraint."""
    cuts = tuple(sorted({*excerpt.cuts, *footage.switches}))
    subject = objective.lead if objective else excerpt.target
    findings = yield from examine(subject, excerpt.times, footage, rays, bulk, cuts)
    seen, parts = findings.corners_seen, between_cuts(cuts, len(excerpt.times))
    places, turns = [footage.eyes[part] for part in parts], [_turns(footage.axes[part]) for part in parts]
    speeds = footage.speeds_about_target(excerpt)
    constraints = tuple(outcomes(objective, footage, bulk)) if objective else ()
    if objective:
        notes = [*zone_advice(objective), *composition_advice(constraints), *speed_advice(objective, speeds)]
    else:
        notes = [*lens_advice(excerpt, footage, findings, bulk)]
    broken = list(breaches(excerpt, intent, footage, rays, cuts))
    report = Report(
        camera=footage.camera,
        target=subject.name,
        frames=(excerpt.first_frame, excerpt.first_frame + len(seen) - 1),
        fully_in_view=_share(seen == 8),
        partly_in_view=_share((seen > 0) & (seen < 8)),
        not_in_view=_share(seen == 0),
        body_hidden=_share(findings.covered),
        mostly_hidden=_share(findings.mostly_hidden),
        collisions=int((findings.touched != MISS).sum()),
        acceleration=_rms_change(places, 2, excerpt.fps**2),
        jerk=_rms_change(places, 3, excerpt.fps**3),
        turn_acceleration=_rms_change(turns, 1, np.degrees(excerpt.fps**2)),
        top_speed=round(float(speeds.max()), 3),
        cuts=tuple(excerpt.first_frame + cut for cut in cuts),
        problems=tuple(
            sorted([*_problems(findings, rays, excerpt.first_frame), *broken], key=lambda problem: problem.first)
        ),
        profiles=tuple(profile_spans(objective)) if objective else (),
        constraints=constraints,
        notes=tuple(notes),
    )
    trespass = np.zeros(len(seen), bool)
    for one in broken:
        trespass[one.first - excerpt.first_frame : one.last - excerpt.first_frame + 1] |= one.kind != "missed_pin"
    zones = objective.each_frame(lambda scoring: scoring.phase.span.zone) if objective else np.array(NO_ZONE)
    return Audit(report, trace_of(excerpt, subject, footage, findings, trespass, zones, bulk), findings)


def _share(flags: Bools | Floats) -> float:
    return round(100 * float(flags.mean()), 4)


def _rms_change(series: list[Floats], order: int, scale: float) -> float:
    changes = np.concatenate([np.diff(values, order, axis=0) for values in series])
    return round(float(scale * np.sqrt(dot(changes, changes).mean())), 3) if len(changes) else 0.0


def _turns(axes: Floats) -> Floats:
    """The rotation from each frame to the next, as its axis times its angle."""
    axis, twice_sine = split(np.cross(axes[:-1], axes[1:]).sum(axis=1))
    return axis * np.arctan2(twice_sine, dot(axes[:-1], axes[1:]).sum(axis=1) - 1)[:, None]


def _problems(findings: Findings, rays: RayCaster, first_frame: int) -> Iterator[Problem]:
    """One span for each unbroken run of a fault. It takes the graver name if any frame in it deserves that."""
    blockers = np.concatenate([findings.before_corners, findings.before_body], axis=1)
    contacts = np.column_stack([findings.touched, findings.clipped])
    faults = [
        (findings.in_contact, "clipping", findings.touched != MISS, "collision", contacts),
        (findings.covered_in_part, "partly_hidden", findings.hidden, "hidden", blockers),
        (~findings.framed.all(axis=1), "cropped", ~findings.framed.any(axis=1), "out_of_frame", contacts[:, :0]),
    ]
    for flags, mild, grave_flags, grave, faces in faults:
        for start, stop in runs(flags):
            kind = grave if grave_flags[start:stop].any() else mild
            yield Problem(first_frame + start, first_frame + stop - 1, kind, _culprit(faces[start:stop], rays))


def _culprit(faces: Ints, rays: RayCaster) -> str | None:
    blame: Counter[str] = Counter()
    for face, count in zip(*np.unique(faces[faces != MISS], return_counts=True), strict=True):
        blame[rays.name_of(face)] += count
    return blame.most_common(1)[0][0] if blame else None
