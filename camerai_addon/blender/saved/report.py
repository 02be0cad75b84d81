"""The last audit of a camera and what its bake put it on, in the properties that the panel and the overlay show."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...audit.judge import Audit
from ...audit.report import Problem, headline, percent
from ...audit.trace import RECORD
from ...geometry.arrays import Floats, transform
from ...geometry.track import EYES
from ...plan.planned import Planned
from ...scene.excerpt import Excerpt
from .row_properties import add_row

_MET = 0.95  # the satisfaction below which the panel says that a constraint gave way

# Places are in the world, and so is the shake's part of the camera's location.
_MOUNT_RECORD = np.dtype([("frame", "<i4"), ("mount", "S8"), ("marks", "<f4", (2, 3)), ("shake", "<f4", 6)])


def store_audit(camera: Any, audit: Audit) -> None:
    """Saves an audit on its camera. The panel shows the whole shot, also after a bake of a part of it."""
    settings = camera.camerai
    whole = audit.whole
    settings.outcomes.clear()
    for span in whole.profiles:
        if span.choice:
            add_row(settings.outcomes, name=str(span), kind="choice")
    for outcome in whole.constraints:
        add_row(settings.outcomes, name=str(outcome), kind="met" if outcome.satisfaction >= _MET else "gave_way")
    settings.verdict = headline(whole)
    settings.score = whole.score
    settings.found_size = audit.size
    settings.figures = f"{percent(whole.fully_in_view)} in view, {whole.acceleration:.1f} m/s²"
    settings.found_head = whole.head or ""
    settings.face_trace = base64.b64encode(audit.face_trace.tobytes()).decode()
    settings.trace = base64.b64encode(audit.trace.tobytes()).decode()
    settings.notes.clear()
    for note in audit.report.notes:
        settings.notes.add().name = note
    store_problems(settings, whole.problems)


def store_problems(settings: Any, problems: Sequence[Problem]) -> None:
    settings.problem = -1
    settings.problems.clear()
    for problem in problems:
        blamed = {"obstacle": problem.obstacle or "", "subject": problem.subject or ""}
        add_row(settings.problems, name=str(problem), **vars(problem) | blamed)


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


def decoded_mounts(mount_trace: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(mount_trace), _MOUNT_RECORD)


def store_mounts(camera: Any, excerpt: Excerpt, planned: Planned) -> None:
    """Frames that were not planned keep the mount that they had."""
    trace: Any = np.zeros(len(excerpt.frames), _MOUNT_RECORD)
    trace["frame"] = excerpt.frames
    trace["mount"] = planned.mounts
    trace["marks"] = transform(excerpt.to_world, planned.marks)
    trace["shake"] = planned.shake
    trace["shake"][:, EYES] = planned.shake[:, EYES] @ excerpt.to_world[:3, :3].T
    old = decoded_mounts(camera.camerai.mount_trace)
    if np.array_equal(old["frame"], trace["frame"]):
        trace = np.where(planned.mounts == "", old, trace)
    camera.camerai.mount_trace = base64.b64encode(trace.tobytes()).decode()


def load_shake(camera: Any, excerpt: Excerpt) -> Floats:
    """The part (n, 6) of the camera's baked poses that is shake, in an excerpt's space."""
    trace = decoded_mounts(camera.camerai.mount_trace)
    if not np.array_equal(trace["frame"], excerpt.frames):
        return np.zeros((len(excerpt.frames), 6))
    shake = trace["shake"].astype(float)
    shake[:, EYES] = shake[:, EYES] @ np.linalg.inv(excerpt.to_world)[:3, :3].T
    return shake
