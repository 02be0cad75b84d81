"""How well footage meets the profiles of a composed shot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools
from ..geometry.lens import CameraStates
from ..geometry.rays.caster import RayCaster
from ..goals.composition.kinds import KINDS, Moment, Verdict, verdict_on
from ..goals.composition.objective import Objective
from ..goals.composition.outlines import Batch
from ..shot.constraints import Constraint
from ..shot.schedule import NO_ZONE
from .brief import Miss, misses
from .footage import Footage
from .report import Outcome, ProfileSpan


class Judged(NamedTuple):
    """One constraint of a profile, over the frames from `start` on in which it has the same members.

    It has a verdict for each of those.
    """

    profile: str
    constraint: Constraint
    start: int
    verdicts: list[Verdict]


def profile_spans(objective: Objective) -> Iterator[ProfileSpan]:
    frames = objective.excerpt.frames
    for start, stop, zone, stage in objective.periods:
        name = "" if zone == NO_ZONE else objective.zones[zone].name
        yield ProfileSpan(frames[start], frames[stop - 1], stage.profile.name, name, stage.category, stage.choice)


def judged_constraints(
    objective: Objective, footage: Footage, rays: RayCaster
) -> tuple[list[Judged], dict[Miss, Bools]]:
    """Each constraint in each phase, and for each way of being off the brief the frames (n,) that are."""
    judged = []
    off_brief: dict[Miss, Bools] = defaultdict(lambda: np.zeros(len(footage.eyes), bool))
    for scoring in objective.scorings:
        frames = scoring.phase.frames
        profile = scoring.phase.period.stage.profile
        batch = Batch.of(CameraStates(footage.eyes[frames], objective.lens[frames], footage.axes[frames]), frames)
        moment = Moment(scoring.picture(batch), batch, scoring.all_clear(rays, batch), caution=0)
        for constraint in profile.constraints:
            verdicts = [verdict_on(term, moment) for term in scoring.terms if term.constraint is constraint]
            judged.append(Judged(profile.name, constraint, scoring.phase.start, verdicts))
        for miss, is_missed in misses(scoring, moment):
            if is_missed.any():
                off_brief[miss][frames] |= is_missed
    return judged, off_brief


def outcomes(judged: Sequence[Judged], indices: range) -> Iterator[Outcome]:
    """Each constraint's means over some frames, in the profiles' order. One whose subjects were absent is left out."""
    found: dict[tuple[str, Constraint], list[np.ndarray]] = defaultdict(list)
    for profile, constraint, start, verdicts in judged:
        rows = slice(max(indices.start - start, 0), max(indices.stop - start, 0))
        found[profile, constraint] += [np.array(verdict)[:, rows] for verdict in verdicts]
    for (profile, one), verdicts_in_range in found.items():
        if any(verdict.size for verdict in verdicts_in_range):
            satisfaction, error = np.concatenate(verdicts_in_range, axis=1).mean(axis=1).tolist()
            unit = KINDS[one.kind].unit
            yield Outcome(
                profile, one.kind, one.subject, one.part, one.weight, round(satisfaction, 4), round(error, 4), unit
            )
