"""The rows of the panel's list of shots, and the verdict on each and on the cut, or why none holds."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from ...audit.report import BAD, CLEAN, FLAWED, OF_A_CUT, OF_THE_EDIT
from ..camera.basis import cast_digest, present_basis, why_outdated, why_stale
from ..camera.keys import has_bake
from ..camera.markers import MarkedShot, listed_frames, marked_shots, shot_cameras
from ..saved.callbacks import show_camera
from ..saved.shot import in_scene, shown_camera

OUTDATED = "out of date"
UNBAKED = "not baked"
UNCHECKED = "not audited"
CUT_UNCHECKED = "cut unchecked"  # for a clean shot, where the audit of the cut to it does not hold
DELETED = "deleted"


def listed_shots(scene: Any) -> list[MarkedShot]:
    """The shots in the cut, and then the others, which have no marker."""
    marked = shots_in_the_cut(scene)
    others = set(shot_cameras(scene)) - {shot.camera for shot in marked}
    unmarked = [unmarked_shot(scene, camera) for camera in others]
    return [*marked, *sorted(unmarked, key=lambda shot: (shot.first, shot.camera.name))]


def shots_in_the_cut(scene: Any) -> list[MarkedShot]:
    return [shot for shot in marked_shots(scene) if shot.camera.type == "CAMERA"]


def unmarked_shot(scene: Any, camera: Any) -> MarkedShot:
    return MarkedShot(None, camera, *listed_frames(scene, camera))


def chosen_row(scene: Any, shots: list[MarkedShot]) -> int:
    """The row of the panel's camera that is nearest to the playhead, or -1 where it has none."""
    camera = scene.camerai.camera  # even a deleted one, which a marker may still show
    frame = scene.frame_current
    own = [row for row, shot in enumerate(shots) if shot.camera == camera]
    return min(own, key=lambda row: max(shots[row].first - frame, frame - shots[row].last), default=-1)


def chosen_shot(scene: Any) -> MarkedShot | None:
    """The shot that the panel is about. Where it has no camera of its own, that is the scene's."""
    for listing in (shots_in_the_cut, listed_shots):  # the second goes through all the scene's objects
        shots = listing(scene)
        if (row := chosen_row(scene, shots)) >= 0:
            return shots[row]
    camera = shown_camera(scene)
    return unmarked_shot(scene, camera) if camera and camera.type == "CAMERA" else None


def go_to(scene: Any, shot: MarkedShot) -> None:
    """Makes a shot the panel's and the scene's. The playhead goes to its start, unless it is in it."""
    if scene.frame_current not in shot.frames:
        scene.frame_set(shot.first)
    show_camera(scene, shot.camera)


class Verdict(NamedTuple):
    """What the panel says of a shot. `level` is an audit's word or one of those above. `problems` are saved rows."""

    level: str
    reason: str = ""
    subject: str = ""
    size: str = ""
    problems: Sequence[Any] = ()
    notes: Sequence[str] = ()
    why: str = ""

    @property
    def holds(self) -> bool:
        return self.level in (CLEAN, FLAWED, BAD, CUT_UNCHECKED)

    @property
    def cause(self) -> Any:
        """The problem that the reason names, or else the gravest. The shot's own come before those of the edit."""

        def gravity(problem: Any) -> tuple[bool, bool, bool, int]:
            is_named = problem.name == self.reason
            is_unsafe = problem.kind in ("collision", "clipping")
            return is_named, is_unsafe, problem.kind not in OF_THE_EDIT, problem.last - problem.first

        return max(self.problems, key=gravity)

    def __str__(self) -> str:
        return f"{self.level.capitalize()}: {self.reason}" if self.reason else self.level.capitalize()


def verdict_on(scene: Any, shot: MarkedShot) -> Verdict:
    """The verdict on a shot. The cut's audit comes first, since a camera's own also covers its other shots."""
    if not in_scene(scene, shot.camera):
        target = shot.camera.camerai.target
        return Verdict(DELETED, "its camera is gone; direct again, or delete its marker", target.name if target else "")
    verdict = _own_verdict(scene, shot)
    row = _judged(scene, shot)
    is_cut_judged = bool(row) and _shot_before_holds(scene, shot)
    if row:
        verdict = _from_the_cut(scene, shot, row, verdict, is_cut_judged)
    elif verdict.level == UNCHECKED and _row_of(scene, shot):
        return verdict._replace(level=OUTDATED, reason="the camera or the scene has changed since the cut's audit")
    if verdict.level == CLEAN and shot.marker and not is_cut_judged and len(marked_shots(scene)) > 1:
        return verdict._replace(level=CUT_UNCHECKED, reason="the shot is clean, but how it cuts is not known")
    return verdict


def _own_verdict(scene: Any, shot: MarkedShot) -> Verdict:
    camera = shot.camera
    settings = camera.camerai
    blank = Verdict(UNCHECKED, subject=settings.target.name if settings.target else "", size=settings.found_size)
    if not settings.verdict:
        return blank._replace(level=UNBAKED) if settings.version and not has_bake(camera) else blank
    if reason := why_outdated(scene, camera):
        return blank._replace(level=OUTDATED, reason=reason[0].lower() + reason[1:].rstrip("."))
    level, _, reason = settings.verdict.partition(": ")
    notes = [*filter(None, [why_stale(scene, camera)]), *(note.name for note in settings.notes)]
    return blank._replace(level=level.lower(), reason=reason, problems=_within(settings.problems, shot), notes=notes)


def verdict_on_cut(scene: Any) -> Verdict:
    film = scene.camerai.film
    if not film.verdict:
        return Verdict(UNCHECKED)
    if not _cut_holds(scene):
        return Verdict(OUTDATED, "a shot, a cut or the scene has changed")
    level, _, reason = film.verdict.partition(": ")
    return Verdict(level.lower(), reason, problems=list(film.problems), notes=[row.name for row in film.remarks])


def _from_the_cut(scene: Any, shot: MarkedShot, row: Any, own: Verdict, is_cut_judged: bool) -> Verdict:
    problems = _within(scene.camerai.film.problems, shot)
    if not is_cut_judged:
        problems = [problem for problem in problems if problem.kind not in OF_A_CUT]
    level = row.kind
    reason = row.reason
    if level == CLEAN and (breaks := [problem for problem in problems if problem.kind in OF_THE_EDIT]):
        level = FLAWED
        reason = breaks[0].name
    return Verdict(level, reason, own.subject or row.subject, row.size, problems, own.notes, row.name)


def _judged(scene: Any, shot: MarkedShot) -> Any:
    """What the cut's audit found of a shot, if that still holds."""
    film = scene.camerai.film
    row = _row_of(scene, shot) if in_scene(scene, shot.camera) else None
    return (
        row if row and film.basis == cast_digest(film) and row.basis == present_basis(scene, shot.camera).text else None
    )


def _row_of(scene: Any, shot: MarkedShot) -> Any:
    """The row of the cut's audit that has a shot's frames. That audit may have stopped short of its ends.

    A camera that cuts by its own keys has several rows, and this is the worst of them.
    """
    rows = scene.camerai.film.shots
    start, stop = (bisect_left(rows, frame, key=attrgetter("first")) for frame in (shot.first, shot.last + 1))
    if not shot.marker or start == stop:
        return None
    own = rows[start:stop]
    starts_alike = own[0].first == shot.first or start == 0
    ends_alike = own[-1].last == shot.last or (stop == len(rows) and own[-1].last in shot.frames)
    is_of_one_camera = len({row.basis for row in own}) == 1
    if starts_alike and ends_alike and is_of_one_camera:
        return max(own, key=lambda row: (row.kind == BAD, row.kind == FLAWED))
    return None


def _shot_before_holds(scene: Any, shot: MarkedShot) -> bool:
    first_judged = scene.camerai.film.shots[0].first
    before = [one for one in shots_in_the_cut(scene) if one.last + 1 == shot.first and one.last >= first_judged]
    return all(_judged(scene, one) for one in before)


def _cut_holds(scene: Any) -> bool:
    rows = scene.camerai.film.shots
    shots = [one for one in shots_in_the_cut(scene) if rows and one.overlaps(rows[0].first, rows[-1].last)]
    return bool(shots) and all(_judged(scene, shot) for shot in shots)


def _within(problems: Any, shot: MarkedShot) -> list[Any]:
    """The problems in a shot's frames. A camera that is not in the cut has all its own."""
    return [problem for problem in problems if not shot.marker or shot.overlaps(problem.first, problem.last)]
