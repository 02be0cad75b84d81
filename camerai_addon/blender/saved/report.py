"""The last audit of a camera, in the properties that the panel and the overlay show."""

import base64
from typing import Any

import numpy as np

from ...audit.judge import Audit
from ...audit.report import headline
from ...audit.trace import RECORD
from ...audit.violations import frames_in_breach

_MET = 0.95  # the satisfaction below which the panel says that a constraint gave way


def store_audit(camera: Any, audit: Audit) -> None:
    """Saves an audit on its camera. The panel shows the whole shot, also after a bake of a part of it."""
    settings = camera.camerai
    whole = audit.whole
    trace = audit.trace
    settings.outcomes.clear()
    for span in whole.profiles:
        if span.choice:
            line = settings.outcomes.add()
            line.name = str(span)
            line.kind = "choice"
    for outcome in whole.constraints:
        line = settings.outcomes.add()
        line.name = str(outcome)
        line.kind = "met" if outcome.satisfaction >= _MET else "gave_way"
    settings.verdict = headline(whole.fully_in_view, whole.collisions)
    if breaches := frames_in_breach(whole.problems):
        settings.verdict += ", 1 frame not as directed" if breaches == 1 else f", {breaches} frames not as directed"
    settings.trace = base64.b64encode(trace.tobytes()).decode()
    settings.problem = -1
    settings.notes.clear()
    for note in audit.report.notes:
        settings.notes.add().name = note
    settings.problems.clear()
    for problem in whole.problems:
        row = settings.problems.add()
        row.name = str(problem)
        row.first = problem.first
        row.last = problem.last
        row.kind = problem.kind
        row.obstacle = problem.obstacle or ""


def clear_audit(camera: Any) -> None:
    settings = camera.camerai
    settings.verdict = ""
    settings.trace = ""
    settings.fingerprint = ""
    for rows in (settings.notes, settings.problems, settings.outcomes):
        rows.clear()


def decoded(trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(trace), RECORD)
