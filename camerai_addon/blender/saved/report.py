"""The last audit of a camera, in the properties that the panel and the overlay show."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...audit.judge import Audit
from ...audit.report import Problem, headline, percent
from ...audit.trace import RECORD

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
    settings.verdict = headline(whole)
    settings.score = whole.score
    settings.found_size = audit.size
    settings.figures = f"{percent(whole.fully_in_view)} in view, {whole.acceleration:.1f} m/s²"
    settings.found_head = whole.head or ""
    settings.face_trace = base64.b64encode(audit.face_trace.tobytes()).decode()
    settings.trace = base64.b64encode(trace.tobytes()).decode()
    settings.notes.clear()
    for note in audit.report.notes:
        settings.notes.add().name = note
    store_problems(settings, whole.problems)


def store_problems(settings: Any, problems: Sequence[Problem]) -> None:
    settings.problem = -1
    settings.problems.clear()
    for problem in problems:
        row = settings.problems.add()
        row.name = str(problem)
        row.first = problem.first
        row.last = problem.last
        row.kind = problem.kind
        row.obstacle = problem.obstacle or ""
        row.subject = problem.subject or ""


def clear_audit(camera: Any) -> None:
    settings = camera.camerai
    settings.verdict = ""
    settings.basis = ""
    settings.found_size = ""
    settings.figures = ""
    settings.trace = ""
    settings.face_trace = ""
    settings.found_head = ""
    settings.found_mount = ""
    settings.mount_trace = ""
    settings.fingerprint = ""
    for rows in (settings.notes, settings.problems, settings.outcomes):
        rows.clear()


def decoded(trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(trace), RECORD)


def decoded_face(face_trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(face_trace), "<f4").reshape(-1, 2, 3)
