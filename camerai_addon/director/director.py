"""The order of directing, once a scene is covered: beats, the edit, the shoot, and another edit where that failed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..speech.speech import Line
from ..support.progress import Work, part
from .beats import Beats, beats_of
from .blocking import Location
from .coverage import Coverage
from .cuts import Cuts
from .edit import Editor, Pick
from .faults import faults_of
from .pace import Rhythm
from .quotas import quotas_of
from .reels import Clip, Reel, film_of, reels_of
from .setups import Setup
from .steps import Demand, Steps
from .styles import DirectingStyle
from .weights import WEIGHTS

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
    beats = beats_of(blocking, asked.lines, rhythm, asked.style, rng)
    steps = Steps.of(blocking, coverage, beats, asked.demands, asked.cuts)
    whims = rng.normal(0, WEIGHTS.whim, len(coverage.setups))
    cuts = Cuts(blocking, coverage.setups, steps)
    return Editor(steps, cuts, rhythm, quotas_of(steps, beats, blocking.fps), blocking.fps, whims), beats


def direct(location: Location, coverage: Coverage, asked: Instructions) -> Work[Directed]:
    """The coverage was rated at samples, so each edit is checked at every frame, and made again without its faults."""
    editor, beats = editor_for(location, coverage, asked)
    picks = yield from part(editor.best(), 0.1, 0.7)
    known: dict[tuple[Setup, int, int], Floats] = {}
    tried = []
    for done in range(_RETAKES + 1):
        clips = clips_of(coverage, editor.steps, picks)
        reels = reels_of(clips, asked.spare, known)
        faults = faults_of(location, editor.steps, picks, clips, film_of(clips, reels), asked.lines)
        gravity = faults.in_shots[editor.options_of(picks)].sum() + faults.at_cuts.sum()
        tried.append((gravity + editor.review(picks).cost, Directed(clips, reels, beats)))
        if not gravity or done == _RETAKES:
            break
        yield 0.7 + 0.3 * done / _RETAKES
        earlier = picks
        picks = editor.again(picks, faults.in_shots, faults.at_cuts)
        if picks == earlier:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def clips_of(coverage: Coverage, steps: Steps, picks: Sequence[Pick]) -> list[Clip]:
    edges = steps.edges.tolist()
    return [Clip(coverage.setups[pick.setup], edges[pick.first], edges[pick.stop]) for pick in picks]
