"""The kinds of problem that an audit reports, and the spans of frames that have each.

To add a kind, give it its words in `PROBLEM_WORDS` of report.py, and add a finder to `problems_in` here. It is
then in every report and in the panel. verdict.py says what it means for the shot as a whole.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length, widened
from ..geometry.bounds import Fence
from ..geometry.pose import banked_axes
from ..geometry.rays.caster import Casters
from ..geometry.rays.tree import MISS
from ..geometry.track import ANGLES, EYES, between_cuts, runs_between
from ..goals.composition.objective import Objective
from ..goals.composition.scoring import Scoring
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from ..shot.intent import Intent
from .composition import (
    Framed,
    in_the_foreground,
    is_a_speck,
    is_at_the_edge,
    is_beyond_clip_end,
    is_cluttered,
    is_out_of_focus,
    is_overturned,
    is_under_a_post,
)
from .faces import FaceView
from .findings import Findings
from .footage import Footage, whips
from .outcomes import Judged, Miss, asks_for_a_size, asks_for_an_edge
from .report import Problem
from .showing import Showing

SPEEDING = 1.02  # times the speed that is allowed
_SLACK = 0.002  # metres, and radians, that count as no miss: Blender's keys are single precision
_ONE_WHIP = 0.25  # seconds on either side of a jerk, within which another belongs to it
_TO_A_PIN = 6.0  # seconds
_A_WHILE = 1.0  # seconds for which a shot may be off its brief


class Case(NamedTuple):
    """All that is known of each frame. Problems are found in it, and a report on any of the frames is summed up.

    `subject` is the one that is audited, and `cuts` are the indices of the frames that start with one. `speeds` (n,)
    are relative to the target, and `whips` (n,) are the aim's accelerations. `off_brief` has the frames (n,) for each
    of those kinds of problem. A camera that `is_evident` has no brief, and is judged by what it is seen to be of.
    At some frames (n,), that may be another actor. At others, the subject `is_awaited`: yet to enter, or gone.
    """

    excerpt: Excerpt
    intent: Intent
    objective: Objective | None
    casters: Casters
    subject: Subject
    footage: Footage
    cuts: tuple[int, ...]
    findings: Findings
    showing: Showing
    is_evident: bool
    is_of_another: Bools
    is_awaited: Bools
    faces: Sequence[FaceView]
    speeds: Floats
    whips: Floats
    constraints: Judged
    off_brief: Mapping[Miss, Bools]

    def runs(self, flags: Bools, start: int = 0) -> list[tuple[int, int]]:
        """The start and stop of each run of flags that spans no gap or wait. They are from the index `start` on."""
        joins = [join - start for join in self.excerpt.joins if 0 < join - start < len(flags)]
        return runs_between(joins, flags & ~self.is_awaited[start : start + len(flags)])

    def problem(
        self, start: int, stop: int, kind: str, obstacle: str | None = None, whose: str | None = None
    ) -> Problem:
        """A problem over the frame indices from `start` to before `stop`."""
        return Problem(self.excerpt.frames[start], self.excerpt.frames[stop - 1], kind, obstacle, whose)


def problems_in(case: Case) -> list[Problem]:
    """Every problem, in order of time."""
    in_a_wait_too = case._replace(is_awaited=np.zeros_like(case.is_awaited))
    of_the_camera = [one for finder in (_contacts, _whips, _breaches) for one in finder(in_a_wait_too)]
    finders = (_occlusions, _croppings, _missing_faces, _composition, _off_brief)
    of_the_subject = [one for finder in finders for one in finder(case)]
    return sorted([*of_the_camera, *of_the_subject], key=lambda problem: problem.first)


def _contacts(case: Case) -> Iterator[Problem]:
    findings = case.findings
    faces = np.column_stack([findings.touched, findings.clipped])
    for start, stop, kind in _graded(case, findings.in_contact, "clipping", findings.touched != MISS, "collision"):
        yield case.problem(start, stop, kind, _culprit(case, faces[start:stop]))


def _occlusions(case: Case) -> Iterator[Problem]:
    findings = case.findings
    faces = np.hstack([findings.before_corners, findings.before_body])
    is_told = np.zeros(len(faces), bool)  # as a hidden face
    for face in case.faces:
        if face.matters and face.leads:
            is_told[face.rows] = face.is_covered
    is_covered = (case.showing.covered | case.showing.hidden) & findings.rendered
    for start, stop, kind in _graded(case, is_covered, "partly_hidden", case.showing.hidden, "hidden"):
        if not is_told[start:stop].any() or (case.is_evident and kind == "hidden"):
            yield case.problem(start, stop, kind, _culprit(case, faces[start:stop]))


def _croppings(case: Case) -> Iterator[Problem]:
    is_too_far = np.concatenate([is_beyond_clip_end(framed) for framed, _ in _framed(case)])
    for start, stop in case.runs(is_too_far):
        yield case.problem(start, stop, "beyond_clip_end")
    is_cropped = case.showing.cropped & case.findings.rendered & ~is_too_far
    mild = "head_cut_off" if case.is_evident and case.subject.face.head else "cropped"
    for start, stop, kind in _graded(case, is_cropped, mild, case.showing.outside, "out_of_frame"):
        yield case.problem(start, stop, kind)
    for start, stop in case.runs(~case.findings.rendered):
        yield case.problem(start, stop, "not_rendered")


def _missing_faces(case: Case) -> Iterator[Problem]:
    """The findings already say where the audited face is out of the picture, so that is only for the others."""
    unframed = "head_cut_off" if case.is_evident else "out_of_frame"
    for face in [face for face in case.faces if face.matters]:
        first = face.rows.start
        whose = None if face.leads else face.subject
        for start, stop in case.runs(face.is_covered, first):
            if not (case.is_evident and face.leads and case.showing.hidden[start:stop].any()):  # as all of it is
                culprit = _culprit(case, face.blockers[start:stop])
                yield case.problem(first + start, first + stop, "face_hidden", culprit, whose)
        for start, stop in case.runs(face.looks_away, first):
            yield case.problem(first + start, first + stop, "face_turned_away", whose=whose)
        for start, stop in case.runs(~face.framed, first) if whose else ():
            yield case.problem(first + start, first + stop, unframed, whose=whose)


def _composition(case: Case) -> Iterator[Problem]:
    """Faults that last for a while, or for a whole shot. A chase has only its roll and focus judged."""
    rays = case.casters.bulk
    fps = case.excerpt.fps
    for framed, scoring in _framed(case):
        faults = {"overturned": is_overturned(framed, fps), "out_of_focus": is_out_of_focus(framed, rays)}
        if scoring or case.is_evident:
            is_its_own = case.findings.in_view[framed.rows] & ~case.is_of_another[framed.rows]
            faults["cluttered"] = is_cluttered(framed, rays, fps) & is_its_own
            faults["post_behind_head"] = is_under_a_post(framed, rays) & is_its_own
            if not (scoring and asks_for_an_edge(scoring)):
                faults["at_the_edge"] = is_at_the_edge(framed, rays) & is_its_own
            if not (scoring and asks_for_a_size(scoring)):
                faults["too_small"] = is_a_speck(framed) & is_its_own
        first = int(framed.rows[0])
        cuts = framed.footage.cuts
        shots = runs_between(cuts, np.ones(len(framed.rows), bool))
        for kind, is_faulty in faults.items():
            for start, stop in runs_between(cuts, is_faulty):
                if stop - start >= _A_WHILE * fps or (start, stop) in shots:
                    middle = np.array([(start + stop) // 2])
                    culprit = _culprit(case, in_the_foreground(framed, middle, rays)) if kind == "cluttered" else None
                    yield case.problem(first + start, first + stop, kind, culprit)


def _framed(case: Case) -> Iterator[tuple[Framed, Scoring | None]]:
    """The whole of the audited subject, in each phase of a composed shot or else throughout."""
    excerpt = case.excerpt
    if not case.objective:
        yield Framed.of(case.subject, case.footage, excerpt, np.arange(len(excerpt.times))), None
        return
    for scoring in case.objective.scorings:
        whole = excerpt.numbered(scoring.phase.subjects[scoring.lead.subject].number[0])
        yield Framed.of(whole, case.footage, excerpt, scoring.phase.frames), scoring


def _whips(case: Case) -> Iterator[Problem]:
    is_whipping = whips(case.footage, case.cuts, case.excerpt.fps)
    for start, stop in case.runs(_near(case, is_whipping, _ONE_WHIP)):
        frames = start + np.flatnonzero(is_whipping[start:stop])
        yield case.problem(int(frames[0]), int(frames[-1]) + 1, "whip")


def _off_brief(case: Case) -> Iterator[Problem]:
    """Round a pin, the pin is the brief."""
    is_pinned = np.isin(np.arange(len(case.excerpt.times)), list(case.intent.pins))
    is_free = ~_near(case, is_pinned, _TO_A_PIN)
    whole_runs = case.runs(np.ones(len(is_free), bool))
    for miss, is_missed in case.off_brief.items():
        for start, stop in case.runs(is_missed & is_free):
            if stop - start >= _A_WHILE * case.excerpt.fps or (start, stop) in whole_runs:
                yield case.problem(start, stop, miss.kind, whose=miss.subject)


def _breaches(case: Case) -> Iterator[Problem]:
    """Where the camera misses a pin, or breaks a bound or its speed limit."""
    for frame in missed_pins(case.excerpt, case.intent, case.footage):
        yield case.problem(frame, frame + 1, "missed_pin")
    if case.intent.bounds:
        fence = Fence(case.intent.bounds, case.casters.exact)
        for name, is_broken in fence.broken(case.footage.eyes, case.excerpt.times, _SLACK).items():
            for start, stop in case.runs(is_broken):
                yield case.problem(start, stop, "out_of_bounds", name)
    steps = length(np.diff(case.footage.eyes, axis=0))
    is_too_fast = np.append(False, steps > SPEEDING * case.intent.bounds.stride)
    is_too_fast[list(case.cuts)] = False
    for start, stop in case.runs(is_too_fast):
        yield case.problem(start, stop, "too_fast")


def missed_pins(excerpt: Excerpt, intent: Intent, footage: Footage) -> Iterator[int]:
    """The indices of the frames at which the camera is not on its pin."""
    rounding = np.spacing(np.float32(abs(excerpt.to_world[:3, 3]).max())) / excerpt.unit
    for frame, pose in intent.pins.items():
        turned = abs(banked_axes(pose[None, ANGLES]) - footage.axes[frame]).max()
        if turned > _SLACK or length(pose[EYES] - footage.eyes[frame]) > _SLACK + 2 * rounding:
            yield frame


def _near(case: Case, flags: Bools, seconds: float) -> Bools:
    """The frames (n,) within some seconds of a flagged one, with no gap in between."""
    reach = round(seconds * case.excerpt.fps)
    return np.concatenate([widened(flags[rows], reach) for rows in between_cuts(case.excerpt.joins, len(flags))])


def _graded(case: Case, faulty: Bools, mild: str, is_grave: Bools, grave: str) -> Iterator[tuple[int, int, str]]:
    """Each unbroken run of faulty frames. It takes the graver name if any frame in it deserves that."""
    for start, stop in case.runs(faulty):
        yield start, stop, grave if is_grave[start:stop].any() else mild


def _culprit(case: Case, faces: Ints) -> str | None:
    """The name of the obstacle that most of the faces belong to."""
    blame: Counter[str] = Counter()
    for face, count in zip(*np.unique(faces[faces != MISS], return_counts=True), strict=True):
        blame[case.casters.exact.name_of(face)] += count
    return blame.most_common(1)[0][0] if blame else None
