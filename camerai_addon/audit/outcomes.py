"""How well footage meets the profiles of a composed shot."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..geometry.camera_states import CameraStates
from ..geometry.rays.caster import RayCaster
from ..goals.composition.batch import Batch
from ..goals.composition.objective import Objective
from ..goals.composition.satisfaction import ERROR_UNITS, Verdict, verdict_on
from ..shot.constraints import Constraint
from ..shot.schedule import NO_ZONE
from .footage import Footage
from .report import Outcome, ProfileSpan


def profile_spans(objective: Objective) -> Iterator[ProfileSpan]:
    first = objective.excerpt.first_frame
    for start, stop, zone, stage in objective.spans:
        name = "" if zone == NO_ZONE else objective.zones[zone].name
        yield ProfileSpan(first + start, first + stop - 1, stage.profile.name, name, stage.category, stage.choice)


def outcomes(objective: Objective, footage: Footage, rays: RayCaster) -> Iterator[Outcome]:
    """In the order of each profile's constraints. One whose subjects were never there is left out."""
    verdicts: dict[tuple[str, Constraint], list[Verdict]] = defaultdict(list)
    for scoring in objective.scorings:
        frames = scoring.phase.frames
        profile = scoring.phase.span.stage.profile
        batch = Batch.of(CameraStates(footage.eyes[frames], objective.lens[frames], footage.axes[frames]), frames)
        moment = scoring.moment(scoring.picture(batch), batch, scoring.all_clear(rays, batch), caution=0)
        for constraint in profile.constraints:
            terms = [term for term in scoring.terms if term.constraint is constraint]
            verdicts[profile.name, constraint] += [verdict_on(term, moment) for term in terms]
    for (name, one), found in verdicts.items():
        if found:
            satisfaction, error = (round(float(mean), 4) for mean in np.concatenate(found, axis=1).mean(axis=1))
            yield Outcome(name, one.kind, one.subject, one.part, one.weight, satisfaction, error, ERROR_UNITS[one.kind])
