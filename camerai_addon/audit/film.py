"""One report on a whole cut, from those on its shots and from its continuity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..picture.picture import Picture
from ..scene.excerpt import Excerpt
from .cuts import Continuity
from .footage import Footage, size_of
from .report import BAD, CLEAN, FLAWED, CutShot, Problem, Report

_MEANS = ("fully_in_view", "partly_in_view", "not_in_view", "body_hidden", "mostly_hidden", "off_brief", "score")
_ROOT_MEAN_SQUARES = ("acceleration", "jerk", "turn_acceleration", "whip")


class JudgedShot(NamedTuple):
    """The report on one shot of a cut, its subject's place in the cast if it has one, and why it was chosen."""

    report: Report
    actor: int | None
    why: str = ""


def film_report(
    excerpt: Excerpt,
    footage: Footage,
    shots: Sequence[JudgedShot],
    continuity: Continuity,
    unmet: Sequence[Problem] = (),
) -> Report:
    """The excerpt's subjects are the cast, the footage is the cut's, and the shots are in order."""
    reports = [shot.report for shot in shots]
    counts = np.array([report.frames[1] - report.frames[0] + 1 for report in reports])

    def mean(values: Sequence[float] | Floats, weights: Floats = counts) -> float:
        return round(float(np.average(values, weights=weights)), 4)

    figures = {name: mean([getattr(report, name) for report in reports]) for name in _MEANS}
    figures["score"] = round(figures["score"], 1)
    for name in _ROOT_MEAN_SQUARES:
        figures[name] = round(mean([getattr(report, name) ** 2 for report in reports]) ** 0.5, 3)
    faces = np.array([report.face_in_view for report in reports], float)
    has_face = ~np.isnan(faces)
    guessed = tuple(dict.fromkeys(name for report in reports for name in report.guessed))
    of_the_edit = [*continuity.problems, *unmet]
    problems = [*(problem for report in reports for problem in report.problems), *of_the_edit]
    listed = [cut_shot(excerpt, footage, continuity.seen, shot) for shot in shots]
    verdict, reason = _verdict(listed, of_the_edit)
    return Report(
        camera=", ".join(dict.fromkeys(report.camera for report in reports)),
        target=", ".join(subject.name for subject in excerpt.subjects),
        frames=(reports[0].frames[0], reports[-1].frames[1]),
        verdict=verdict,
        reason=reason,
        collisions=sum(report.collisions for report in reports),
        top_speed=max(report.top_speed for report in reports),
        face_in_view=mean(faces[has_face], counts[has_face]) if has_face.any() else None,
        guessed=guessed,
        cuts=tuple(sorted(cut for report in reports for cut in (report.frames[0], *report.cuts))[1:]),
        problems=tuple(sorted(problems, key=lambda problem: problem.first)),
        profiles=tuple(span for report in reports for span in report.profiles),
        edit=tuple(listed),
        speaker_in_view=continuity.speaker_in_view,
        **figures,  # type: ignore[arg-type]
    )


def lead_of(seen: Picture, rows: Ints | slice) -> int:
    """The principal whom some frames are most about: the one whose face they show most, and largest."""
    return int(seen.prominence[rows].mean(axis=0).argmax())


def cut_shot(excerpt: Excerpt, footage: Footage, seen: Picture, shot: JudgedShot) -> CutShot:
    """A shot as a report lists it, with the size and the lens that the cut's footage has there."""
    report = shot.report
    first, last = report.frames
    rows = slice(first - excerpt.frames[0], last - excerpt.frames[0] + 1)
    actor = excerpt.subjects[lead_of(seen, rows) if shot.actor is None else shot.actor]
    return CutShot(
        first=first,
        last=last,
        camera=report.camera,
        subject=report.target if shot.actor is None else actor.name,
        size=size_of(actor, footage, rows),
        lens=round(float(np.median(footage.millimetres[rows])), 2),
        mount=report.mount,
        verdict=report.verdict,
        reason=report.reason,
        why=shot.why,
    )


def _verdict(shots: Sequence[CutShot], of_the_edit: Sequence[Problem]) -> tuple[str, str]:
    """A cut is as good as its worst shot, and flawed by any fault of continuity."""
    reasons = [(shot.verdict, f"frames {shot.first}–{shot.last}: {shot.reason}") for shot in shots]
    reasons = [*((FLAWED, str(problem)) for problem in of_the_edit), *reasons]
    for verdict in (BAD, FLAWED):
        if own := [reason for level, reason in reasons if level == verdict]:
            return verdict, own[0] if len(own) == 1 else f"{own[0]}, and {len(own) - 1} more"
    return CLEAN, ""
