"""The order of directing, once a scene is covered: edit, film that and audit it, and edit again where it failed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ..audit.report import BAD, CLEAN, OF_A_CUT, OF_THE_EDIT, CutShot, Problem, Report
from ..scene.frame_runs import overlap
from ..support.errors import CameraiError
from ..support.progress import Work, part
from .coverage.setups import OwnCamera, Setup
from .edit.editor import Editor
from .edit.options import NOTES, ChosenShot, Instructions
from .story.blocking import Blocking
from .weights import WEIGHTS

_RETAKES = 5  # times that the scene is edited again, at most
_REASONS = {
    "establish": "it establishes the place",
    "entrance": "{} comes or goes",
    "speech": "{} speaks",
    "reaction": "{} listens to a long speech",
    "action": "{} holds the attention",
    "note": "a note asks for it",
    "size": "a note asks for it",
}

Filming = Callable[[Sequence[ChosenShot]], Work[Report]]  # plans the cameras of an edit, and audits it


class Directed(NamedTuple):
    """An edit, the report on it, and why it has each of its shots."""

    shots: list[ChosenShot]
    report: Report
    reasons: list[str]


class _Retake(NamedTuple):
    """A problem that another edit could mend, the shot that has it, its frame indices there, and what it costs."""

    problem: Problem
    shot: ChosenShot
    frames: range
    cost: float


def direct(editor: Editor, film: Filming, accepted: Collection[Problem] = ()) -> Work[Directed]:
    """The coverage was rated at samples, so each edit is audited at every frame, and made again without its problems.

    The edit that stands was delivered with the `accepted` ones, which are no reason to change it.
    """
    shots = yield from part(editor.first_edit(), 0, 0.2)
    tried = []
    for done in range(_RETAKES + 1):
        report = yield from part(film(shots), 1 - 0.8 / (done + 1), 1 - 0.8 / (done + 2))
        retakes = [
            one for one in _retakes(report, shots, editor) if not _is_accepted(one, accepted, editor.asked.standing)
        ]
        tried.append((editor.cost_of(shots) + sum(one.cost for one in retakes), shots, report))
        if not retakes or done == _RETAKES:
            break
        for problem, shot, frames, cost in retakes:
            if problem.kind in OF_A_CUT:
                editor.avoid_cut(shot, cost)
            elif problem.kind == "speaker_unseen":
                names = [actor.name for actor in editor.blocking.principals]
                editor.insist_on_face(names.index(problem.subject or ""), frames, cost / 2)
            else:
                editor.avoid(shot, frames, cost)
        shots = editor.revised(shots)
        if any(shots == earlier for _, earlier, _ in tried):
            break
    _, shots, report = min(tried, key=lambda attempt: attempt[0])
    return Directed(shots, report, [_why(shot, editor) for shot in shots])


def swap(editor: Editor, film: Filming, shot: ChosenShot, step: int) -> Work[Directed]:
    """The edit with one shot swapped for the next best, or for the one before it with a `step` of -1.

    The instructions lock every other shot. After the last alternative comes the best again.
    """
    choices, place = editor.alternatives(shot)
    if place is not None:
        choices = [*choices[place + 1 :], *choices[:place]]
    for setup in choices[::step]:
        swapped = shot._replace(setup=setup)
        shots = sorted([*editor.asked.locked, swapped], key=lambda one: one.start)
        report = yield from part(film(shots), 0, 1)
        own = [one for one in _retakes(report, shots, editor) if shot.start <= one.shot.start <= shot.stop]
        if all(one.cost < WEIGHTS.broken_rule for one in own):
            return Directed(shots, report, [""] * len(shots))
    raise CameraiError("no other camera can take this shot and cut with the ones beside it; move a cut, or add a note")


def unmet_notes(asked: Instructions, blocking: Blocking, shots: Sequence[CutShot]) -> Iterator[Problem]:
    """The frames in which an edit lacks the actor, the size or the cut that a note asks for."""
    frames = blocking.frames
    cuts = {shot.first for shot in shots}
    missing = {frames[cut] for cut in asked.cuts if cut < len(frames)} - cuts
    locked_ends = {frames[0] + end for shot in asked.locked for end in (shot.start, shot.stop)}
    unmet = {range(frame, frame + 1) for frame in missing - locked_ends}
    for need in [need for need in asked.needs if need.purpose in NOTES]:
        actors = [blocking.principals[actor].name for actor in need.subjects]
        for shot in shots:
            if (actors and shot.subject not in actors) or need.size not in (None, shot.size):
                unmet.add(overlap(frames[need.start : need.stop], range(shot.first, shot.last + 1)))
    yield from (Problem(own[0], own[-1], "unmet_note", None) for own in unmet if own)


def unused_kinds(asked: Instructions, shots: Sequence[ChosenShot]) -> list[str]:
    """The labels of the kinds of shot that the style gives a share of this scene's needs, and that an edit lacks."""
    shares = [asked.style.purposes[purpose].shares for purpose in dict.fromkeys(need.purpose for need in asked.needs)]
    wanted = dict.fromkeys(kind for own in shares for kind, share in own.items() if share)
    used = {shot.setup.framing.kind.name for shot in shots if isinstance(shot.setup, Setup)}
    return [asked.style.shots[kind].label for kind in wanted if kind not in used]


def _why(shot: ChosenShot, editor: Editor) -> str:
    """Says why the edit has a shot, by the need that it does most for."""
    asked = editor.asked
    for lock in asked.locked:
        if overlap(range(shot.start, shot.stop), range(lock.start, lock.stop)):
            return "it is locked" if {lock.start, lock.stop} <= set(asked.cuts) else "it reaches beyond the range"
    if isinstance(shot.setup, OwnCamera):
        return "it was there already, and shows this well"
    gains = {need: editor.gain(shot, need) for need in asked.needs if need.start < shot.stop and shot.start < need.stop}
    need = max(gains, key=gains.__getitem__, default=None)
    if not need or not gains[need]:
        return "it holds the action together"
    if need.purpose == "establish" and shot.start:
        return "it establishes the place again"
    return _REASONS[need.purpose].format(*(editor.blocking.principals[actor].name for actor in need.subjects))


def _retakes(report: Report, shots: Sequence[ChosenShot], editor: Editor) -> Iterator[_Retake]:
    """A shot that is locked or on an offered camera is taken as it is, but the cuts to it and from it count."""
    asked = editor.asked
    first = editor.blocking.frames[0]
    for shot, judged in zip(shots, report.edit, strict=True):
        for problem in report.problems:
            frames = overlap(range(problem.first - first, problem.last + 1 - first), range(shot.start, shot.stop))
            if not frames or problem.kind in ("flash_frames", "unmet_note"):
                continue
            if problem.kind in OF_A_CUT:
                yield _Retake(problem, shot, frames, WEIGHTS.broken_rule)
            elif _is_the_users(shot, asked):
                continue
            elif problem.kind in ("collision", "clipping"):
                yield _Retake(problem, shot, frames, WEIGHTS.unusable)
            elif problem.kind == "speaker_unseen":
                unasked = (~editor.is_noted[problem.first - first : problem.last + 1 - first]).sum()
                if unasked > max(asked.rhythm.pace / 2 - 1, 0) * editor.blocking.fps:
                    yield _Retake(problem, shot, frames, WEIGHTS.flawed)
            elif problem.kind in OF_THE_EDIT or judged.verdict != CLEAN:
                yield _Retake(problem, shot, frames, WEIGHTS.flawed * (2 if judged.verdict == BAD else 1))


def _is_the_users(shot: ChosenShot, asked: Instructions) -> bool:
    is_locked = any(overlap(range(shot.start, shot.stop), range(lock.start, lock.stop)) for lock in asked.locked)
    return is_locked or (isinstance(shot.setup, OwnCamera) and shot.setup.is_offered)


def _is_accepted(retake: _Retake, accepted: Collection[Problem], standing: Sequence[ChosenShot]) -> bool:
    problem = retake.problem
    is_known = any(
        one.kind == problem.kind and one.first <= problem.last and problem.first <= one.last for one in accepted
    )
    return is_known and retake.shot in standing
