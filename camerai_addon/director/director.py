"""The order of directing, once a scene is covered: beats, the edit, the shoot, and another edit where that failed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..scene.frame_runs import overlap
from ..speech.speech import Line
from ..support.progress import Work, part
from .beats import Beats, beats_of
from .blocking import Location
from .coverage import Coverage
from .cuts import Cuts
from .demands import Demand, with_notes
from .edit import Editor, Pick
from .faults import faults_of
from .pace import Rhythm
from .quotas import as_filmed, quotas_of
from .reels import Clip, Reel, reels_of, shown_cameras
from .setups import Setup
from .steps import Steps
from .styles import DirectingStyle
from .weights import WEIGHTS

_SHORTER = 1.0  # seconds by which a line may be shorter than half the pace, and its speaker must still be shown
_MISSED = 0.5  # seconds that a quota may lose when an edit is made again
_RETAKES = 6  # times that the scene is edited again, at most


class Instructions(NamedTuple):
    """All that an edit goes by, beside the coverage. `cuts` is as for `Steps`, and `spare` as for a shot."""

    lines: Sequence[Line]
    demands: Sequence[Demand]
    pace: float
    style: DirectingStyle
    seed: int
    cuts: Ints
    spare: int


class Directed(NamedTuple):
    """The shots of a film, what each of the director's own cameras films, and the beats that they were chosen for."""

    clips: list[Clip]
    reels: list[Reel]
    beats: Beats


def editor_for(location: Location, coverage: Coverage, asked: Instructions) -> tuple[Editor, Beats]:
    blocking = location.blocking
    rng = np.random.default_rng(asked.seed)
    rhythm = Rhythm.drawn(blocking.count, blocking.fps, asked.pace, rng)
    for demand in asked.demands:
        if demand.actor is not None and demand.size:  # which leaves nothing to cut to
            rhythm = rhythm.held(slice(demand.start, demand.stop))
    opens = not any(demand.is_beside and not demand.start for demand in asked.demands)
    beats = with_notes(beats_of(blocking, asked.lines, rhythm, asked.style, opens, rng), asked.demands)
    steps = Steps.of(blocking, coverage, beats, asked.demands, asked.cuts)
    whims = rng.normal(0, WEIGHTS.whim, len(coverage.setups))
    cuts = Cuts(location, coverage.setups, steps)
    is_new = np.array([isinstance(setup, Setup) for setup in coverage.setups])
    return Editor(steps, cuts, rhythm, quotas_of(steps, beats, blocking), blocking.fps, whims, is_new), beats


def direct(location: Location, coverage: Coverage, asked: Instructions) -> Work[Directed]:
    """The coverage was rated at samples, so each edit is checked at every frame, and made again without its faults."""
    editor, beats = editor_for(location, coverage, asked)
    picks = yield from part(editor.best(), 0.1, 0.7)
    known: dict[tuple[Setup, int, int], Floats] = {}
    tried = []
    lines = _lines_to_show(asked, location.blocking.fps)
    lacking_at_first = editor.review(picks).lacking
    for done in range(_RETAKES + 1):
        clips = clips_of(coverage, editor.steps, picks)
        reels = reels_of(clips, asked.spare, known)
        faults = faults_of(location, editor.steps, picks, clips, shown_cameras(clips, reels), lines)
        options = editor.options_of(picks)
        gravity = faults.in_shots[options].sum() + faults.at_cuts.sum()
        editor.quotas = as_filmed(editor.quotas, editor.steps, beats, options, faults.faces, location.blocking.fps)
        review = editor.review(picks)
        cost = gravity + editor.steps.costs[options].sum() + review.cost
        tried.append((cost, Directed(clips, reels, beats)))
        neglected = review.lacking > lacking_at_first + _MISSED
        if not (gravity or neglected.any()) or done == _RETAKES:
            break
        yield 0.7 + 0.3 * done / _RETAKES
        earlier = picks
        picks = editor.again(picks, faults.in_shots, faults.at_cuts, neglected)
        if picks == earlier and not neglected.any():
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def clips_of(coverage: Coverage, steps: Steps, picks: Sequence[Pick]) -> list[Clip]:
    edges = steps.edges.tolist()
    return [Clip(coverage.setups[pick.setup], edges[pick.first], edges[pick.stop]) for pick in picks]


def _lines_to_show(asked: Instructions, fps: float) -> list[Line]:
    """Those that are long enough for the pace, and over which no note has asked for something else."""
    spans = [range(demand.start, demand.stop) for demand in asked.demands if not demand.cut]
    lasting = [line for line in asked.lines if line.stop - line.start >= (asked.pace / 2 - _SHORTER) * fps]
    return [line for line in lasting if not any(overlap(range(line.start, line.stop), span) for span in spans)]
