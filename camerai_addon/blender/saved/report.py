"""The last audit of a camera, in the properties that the panel and the overlay show."""

import base64
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...audit.judge import Audit
from ...audit.report import Problem, headline
from ...audit.trace import RECORD
from ...audit.violations import frames_in_breach

_MET = 0.95  # the satisfaction below which the panel says that a constraint gave way


def store_audit(camera: Any, audit: Audit, is_part: bool = False) -> None:
    """An audit of a part of the shot replaces only what was known of its frames."""
    settings, (report, trace, _) = camera.camerai, audit
    problems = list(report.problems)
    if is_part:
        old, (first, last) = decoded(settings.trace), report.frames
        trace = np.concatenate([old[old["frame"] < first], trace, old[old["frame"] > last]])
        problems = sorted([*problems, *_outside(settings.problems, first, last)], key=lambda problem: problem.first)
    else:
        settings.outcomes.clear()
    for span in [span for span in report.profiles if span.choice and not is_part]:
        line = settings.outcomes.add()
        line.name, line.kind = str(span), "choice"
    for outcome in () if is_part else report.constraints:
        line = settings.outcomes.add()
        line.name, line.kind = str(outcome), "met" if outcome.satisfaction >= _MET else "gave_way"
    settings.verdict = headline(100 * float(np.mean(trace["seen"] == 8)), int(trace["collides"].sum()))
    if breaches := frames_in_breach(problems):
        settings.verdict += f", {breaches} frame{'s' * (breaches > 1)} not as directed"
    settings.trace, settings.problem = base64.b64encode(trace.tobytes()).decode(), -1
    settings.notes.clear()
    for note in report.notes:
        settings.notes.add().name = note
    settings.problems.clear()
    for problem in problems:
        row = settings.problems.add()
        row.name, row.first, row.last = str(problem), problem.first, problem.last
        row.kind, row.obstacle = problem.kind, problem.obstacle or ""


def clear_audit(camera: Any) -> None:
    settings = camera.camerai
    settings.verdict = settings.trace = settings.fingerprint = ""
    for rows in (settings.notes, settings.problems, settings.outcomes):
        rows.clear()


def decoded(trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(trace), RECORD)


def _outside(rows: Any, first: int, last: int) -> Iterator[Problem]:
    for row in rows:
        problem = Problem(row.first, row.last, row.kind, row.obstacle or None)
        if row.first < first:
            yield replace(problem, last=min(row.last, first - 1))
        if row.last > last:
            yield replace(problem, first=max(row.first, last + 1))
