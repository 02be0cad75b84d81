"""The order of directing, once a scene is covered: beats, the edit, the shoot, and another edit where that failed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..audit.cuts import continuity_of
from ..geometry.arrays import Bools, Floats, Ints, length
from ..geometry.camera_states import CameraStates
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts
from ..scene.excerpt import CLEARANCE
from ..speech.speech import Line
from ..support.progress import Work, part
from ..visibility.actors import EYES, MOUTH, Sighting
from .beats import Beats, beats_of
from .blocking import Location
from .coverage import Coverage
from .cuts import Cuts
from .edit import Editor, Pick
from .pace import Rhythm
from .reels import Clip, Reel, film_of, reels_of
from .setups import Setup
from .steps import Demand, Steps
from .styles import DirectingStyle
from .weights import WEIGHTS

_RETAKES = 6  # times that the scene is edited again, at most
_WHIP = 1.3  # widths of the picture a second squared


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
    return Editor(steps, Cuts(blocking, coverage.setups, steps), rhythm, blocking.fps, whims), beats


def direct(location: Location, coverage: Coverage, asked: Instructions) -> Work[Directed]:
    """The coverage was rated at samples, so each edit is checked at every frame, and made again without its faults."""
    editor, beats = editor_for(location, coverage, asked)
    picks = yield from part(editor.best(), 0.1, 0.7)
    known: dict[tuple[Setup, int, int], Floats] = {}
    tried = []
    for done in range(_RETAKES + 1):
        clips = clips_of(coverage, editor.steps, picks)
        reels = reels_of(clips, asked.spare, known)
        gravity = note_faults(location, editor, picks, clips, film_of(clips, reels))
        tried.append((gravity, Directed(clips, reels, beats)))
        if not gravity or done == _RETAKES:
            break
        yield 0.7 + 0.3 * done / _RETAKES
        earlier = picks
        picks = editor.again()
        if picks == earlier:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def clips_of(coverage: Coverage, steps: Steps, picks: Sequence[Pick]) -> list[Clip]:
    edges = steps.edges.tolist()
    return [Clip(coverage.setups[pick.setup], edges[pick.first], edges[pick.stop]) for pick in picks]


def note_faults(
    location: Location, editor: Editor, picks: Sequence[Pick], clips: Sequence[Clip], film: CameraStates
) -> float:
    """Tells the editor of each fault in a film. Returns what they all cost."""
    excerpt = location.blocking.excerpt
    steps = editor.steps
    cuts = [clip.start for clip in clips[1:]]
    continuity = continuity_of(excerpt, film, cuts, (), location.casters.bulk)
    is_lost = ~continuity.seen.shown.any(axis=1) & location.blocking.present.any(axis=0)
    costs = WEIGHTS.unusable * _touches(location, film.eyes, cuts) + WEIGHTS.unusable / 10 * is_lost
    whips = _whips(film, cuts, excerpt.fps)
    costs += WEIGHTS.whipping * np.where(whips > _WHIP, whips, 0)
    in_each_step = np.maximum.reduceat(costs, steps.edges[:-1])
    broken = {one.first - excerpt.first_frame for one in continuity.problems if one.kind in ("crossing", "jump_cut")}

    gravity = 0.0
    for pick, clip in zip(picks, clips, strict=True):
        options = steps.options_of(pick.setup, pick.first, pick.stop)
        if isinstance(clip.setup, Setup):
            editor.faults[options] += in_each_step[pick.first : pick.stop]
            gravity += in_each_step[pick.first : pick.stop].sum()
            if _starts_hidden(clip.setup, clip.start, continuity.seen):
                editor.bad_cuts[options[0]] += WEIGHTS.hidden_at_first
                gravity += WEIGHTS.hidden_at_first
        if clip.start in broken:
            editor.bad_cuts[options[0]] += WEIGHTS.crossing
            gravity += WEIGHTS.crossing
    return gravity


def _starts_hidden(setup: Setup, frame: int, seen: Sighting) -> bool:
    """Whether the eyes or the mouth of anyone whom a setup is for are in the picture at a frame, but covered."""
    own = setup.framing.principals
    is_in_picture = (abs(seen.framed.places[frame, own]) <= 1).all(axis=-1)
    return bool((is_in_picture & ~seen.seen[frame, own])[:, [EYES, MOUTH]].any())


def _touches(location: Location, eyes: Floats, cuts: Sequence[int]) -> Bools:
    """The frames (n,) in which the camera is too near to a surface, or has gone through one."""
    times = location.blocking.excerpt.times
    rays = location.casters.exact
    earlier = np.concatenate([eyes[:1], eyes[:-1]])
    earlier[cuts] = eyes[cuts]
    touches = rays.clearance(eyes, CLEARANCE, times).face != MISS
    moves = (earlier != eyes).any(axis=1)
    touches[moves] |= rays.passed_through(earlier[moves], eyes[moves], times[moves]) != MISS
    return touches


def _whips(film: CameraStates, cuts: Sequence[int], fps: float) -> Floats:
    """How hard (n,) the aim speeds up or slows down, in widths of the picture a second squared."""
    assert film.axes is not None
    whips = np.zeros(len(film.eyes))
    for shot in between_cuts(cuts, len(whips)):
        whips[shot][1:-1] = length(np.diff(film.axes[shot, 2], 2, axis=0)) * fps**2
    return whips / (2 * np.arctan(film.lens.half_size[:, 0]))
