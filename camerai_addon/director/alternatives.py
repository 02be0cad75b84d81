"""The other ways to shoot one shot of an edit, which keep to the shots beside it."""

from collections.abc import Sequence

import numpy as np

from ..audit.continuity import is_alike
from ..geometry.arrays import dot, steady_runs
from ..support.errors import CameraiError
from ..visibility.actors import framed_by
from .blocking import Location
from .coverage import Coverage
from .demands import Demand
from .director import Directed, Instructions, clips_of, editor_for
from .edit import Pick
from .faults import faults_of
from .reels import reels_of, shown_cameras
from .setups import Setup, cameras_of
from .steps import Steps
from .weights import WEIGHTS

_MOST = 10  # alternatives
_ALIKE = 0.6  # of the angle and the change of size that a cut needs: two setups that differ by less are one choice


def alternative(location: Location, coverage: Coverage, asked: Instructions, shot: Demand, step: int) -> Directed:
    """The edit with one shot swapped for the next best, or for the one before it with a `step` of -1.

    The `shot` has its present camera, and the instructions lock every other. After the last comes the best again.
    """
    editor, beats = editor_for(location, coverage, asked)
    steps = editor.steps
    first, stop = np.searchsorted(steps.edges, [shot.start, shot.stop]).tolist()
    assert shot.camera is not None
    ranked = [setup for setup in editor.ranked_for(first, stop) if isinstance(coverage.setups[setup], Setup)]
    choices, place = _distinct(location, coverage, steps, Pick(shot.camera, first, stop), ranked)
    if place is None:
        order = choices[::step]
    else:
        order = [*choices[place + 1 :], *choices[:place]][::step]

    for setup in order:
        chosen = steps.setup[steps.firsts[:-1]]
        chosen[first:stop] = setup
        picks = [Pick(int(chosen[start]), start, end) for start, end in steady_runs(chosen)]
        clips = clips_of(coverage, steps, picks)
        reels = reels_of(clips, asked.spare, {})
        faults = faults_of(location, steps, picks, clips, shown_cameras(clips, reels))
        gravest = max(faults.in_shots.max(), faults.at_cuts[np.isin(steps.step, [first, stop])].max())
        if gravest < WEIGHTS.unusable / 10:
            return Directed(clips, reels, beats)
    raise CameraiError("no other camera can take this shot and cut with the ones beside it; move a cut, or add a note")


def _distinct(
    location: Location, coverage: Coverage, steps: Steps, present: Pick, ranked: Sequence[int]
) -> tuple[list[int], int | None]:
    """The best setups that look different from each other, and the place of the one that looks like the present one."""
    setups = np.array([*ranked, present.setup])
    middle = (present.first + present.stop) // 2
    options = np.array([steps.options_of(setup, middle, middle + 1)[0] for setup in setups])
    frames = np.full(len(setups), steps.edges[middle])
    framed = framed_by(cameras_of(coverage.setups, setups, frames), location.blocking.principals, frames)
    leads = steps.pictures.lead[options]
    shown = steps.pictures.shown[options]

    def look_alike(first: int, second: int) -> bool:
        lead = leads[first]
        cosine = dot(framed.ways[first, lead], framed.ways[second, lead])
        ratio = framed.spans[first, lead] / framed.spans[second, lead]
        return bool(shown[second] >> lead & 1 and is_alike(cosine, ratio, _ALIKE))

    kept: list[int] = []
    for row in range(len(ranked)):
        if len(kept) < _MOST and not any(look_alike(row, other) for other in kept):
            kept.append(row)
    place = next((place for place, row in enumerate(kept) if look_alike(row, len(ranked))), None)
    return [ranked[row] for row in kept], place
