"""Checks an edit at every frame, as its cameras were operated. The coverage knew only samples, and the ideal aim."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..audit.cuts import continuity_of
from ..audit.report import Problem
from ..geometry.arrays import Bools, Floats, dot, length
from ..geometry.camera_states import CameraStates
from ..geometry.rays.tree import MISS
from ..geometry.track import between_cuts
from ..scene.excerpt import CLEARANCE
from ..speech.speech import Line
from ..visibility.actors import EYES, MOUTH, Sighting, persons_spans
from ..visibility.visibility import true_blockers
from .blocking import Location
from .edit import Pick
from .framing import LOOKING
from .pictures import legibility
from .reels import Clip
from .setups import Setup
from .steps import Steps
from .weights import WEIGHTS

_WHIP = 1.3  # widths of the picture a second squared
_CLOSE = 1.4  # metres of span
_EYE_LINE = (0.1, 0.66)  # the lowest and highest that eyes may be in a close shot, where the picture runs from -1 to 1
_OFF_CENTRE = 0.06  # of half the picture
_CHEEKS = (-0.25, 0.25)  # head sizes across the picture from the eyes
_NOTICEABLE = 0.3  # the share of a step in which a face may be missing, or of a shot in which it may be alone


class Faults(NamedTuple):
    """Costs to add for each of r options: for showing it, and for cutting to it.

    `faces` (n, p) say how well each face reads at each frame, and are 0 where it is not seen.
    """

    in_shots: Floats
    at_cuts: Floats
    faces: Floats


def faults_of(
    location: Location,
    steps: Steps,
    picks: Sequence[Pick],
    clips: Sequence[Clip],
    film: CameraStates,
    lines: Sequence[Line] = (),
) -> Faults:
    """A camera that was in the scene already is taken as it is, but the cuts to it and from it are checked."""
    blocking = location.blocking
    cuts = [clip.start for clip in clips[1:]]
    problems, seen, _ = continuity_of(blocking.excerpt, film, cuts, lines, location.casters.bulk)
    broken = {one.first - blocking.excerpt.first_frame for one in problems if one.kind in ("crossing", "jump_cut")}
    whips = _whips(film, cuts, blocking.fps)
    is_lost = ~seen.shown.any(axis=1) & blocking.present.any(axis=0)
    costs = WEIGHTS.unusable * (_touches(location, film.eyes, cuts) + is_lost / 2)
    costs += WEIGHTS.whipping * np.where(whips > _WHIP, whips, 0)
    costs += WEIGHTS.cropped * _off_the_eye_line(location, seen)

    half_hidden = _half_hidden_at_first(location, clips, film)
    faces = seen.faces * legibility(seen, blocking, film)
    faults = Faults(np.zeros(len(steps.setup)), np.zeros(len(steps.setup)), faces)
    for pick, clip in zip(picks, clips, strict=True):
        options = steps.options_of(*pick)
        if clip.start in broken:
            faults.at_cuts[options[0]] += WEIGHTS.crossing
        if isinstance(clip.setup, Setup):
            edges = steps.edges[pick.first : pick.stop + 1] - clip.start
            faults.in_shots[options] = np.maximum.reduceat(costs[clip.start : clip.stop], edges[:-1])
            faceless = np.add.reduceat(_faceless(clip, seen).astype(float), edges[:-1]) / np.diff(edges)
            faults.in_shots[options] += WEIGHTS.loses_its_face * faceless * (faceless > _NOTICEABLE)
            starts_hidden = _is_hidden(clip.setup, clip.start, seen) or clip in half_hidden
            faults.at_cuts[options[0]] += WEIGHTS.hidden_at_first * starts_hidden
            faults.in_shots[options[-1]] += WEIGHTS.hidden_at_first / 2 * _is_hidden(clip.setup, clip.stop - 1, seen)
            faults.in_shots[options] += WEIGHTS.short_sided * _is_short_sided(clip, film, seen) / len(options)
    for problem in problems:
        if problem.kind == "speaker_unseen":
            faults.in_shots[_without_speaker(location, steps, problem)] += WEIGHTS.speaks_unseen
    return faults


def _without_speaker(location: Location, steps: Steps, problem: Problem) -> Bools:
    """The options, in the frames of a line whose speaker was not seen, that would not show that face either."""
    excerpt = location.blocking.excerpt
    speaker = [subject.name for subject in excerpt.subjects].index(problem.subject or "")
    frames = excerpt.first_frame + (steps.edges[steps.step] + steps.edges[steps.step + 1]) // 2
    return (problem.first <= frames) & (frames <= problem.last) & (steps.pictures.faces[:, speaker] == 0)


def _is_short_sided(clip: Clip, film: CameraStates, seen: Sighting) -> bool:
    """Whether a close shot shows one face, which mostly looks out of the nearer edge.

    That happens to one who turns while walking, and in a two-shot in which the other has turned away.
    """
    assert isinstance(clip.setup, Setup) and film.axes is not None
    framing = clip.setup.framing
    faces = seen.faces[clip.start : clip.stop, framing.principals]
    is_only_face = faces & (faces.sum(axis=1, keepdims=True) == 1)
    member = is_only_face.sum(axis=0).argmax()
    if framing.is_whole or is_only_face[:, member].mean() < _NOTICEABLE:
        return False
    frames = clip.start + np.flatnonzero(is_only_face[:, member])
    rightwards = np.median(dot(framing.subjects[member].face.axes[frames, 0], film.axes[frames, 0]))
    place = np.median(seen.framed.places[frames, framing.actors[member], EYES, 0])
    return bool(abs(rightwards) > LOOKING and place * np.sign(rightwards) > _OFF_CENTRE)


def _faceless(clip: Clip, seen: Sighting) -> Bools:
    """The frames of a close shot that show the face of nobody whom it is for."""
    assert isinstance(clip.setup, Setup)
    framing = clip.setup.framing
    frames = slice(clip.start, clip.stop)
    return ~seen.faces[frames, framing.principals].any(axis=1) & (not framing.is_whole)


def _is_hidden(setup: Setup, frame: int, seen: Sighting) -> bool:
    """Whether the face of anyone whom a setup is for is covered at a frame, or it is close and shows no face."""
    own = setup.framing.principals
    if not (setup.framing.is_whole or seen.faces[frame, own].any()):
        return True
    is_in_picture = (abs(seen.framed.places[frame, own]) <= 1).all(axis=-1)
    return bool((is_in_picture & ~seen.seen[frame, own])[:, [EYES, MOUTH]].any())


def _half_hidden_at_first(location: Location, clips: Sequence[Clip], film: CameraStates) -> set[Clip]:
    """The close singles that start with something, such as a partner's arm, over one side of the face."""
    assert film.axes is not None
    singles = []
    cheeks = []
    numbers = []
    for clip in clips:
        if isinstance(clip.setup, Setup) and clip.setup.framing.is_close_single:
            actor = clip.setup.framing.subjects[0]
            singles.append(clip)
            cheeks.append(actor.face.eyes[clip.start] + actor.face.size * np.outer(_CHEEKS, film.axes[clip.start, 0]))
            numbers.append([actor.number[0]])
    if not singles:
        return set()
    starts = np.array([[clip.start] for clip in singles])
    times = location.blocking.excerpt.times[starts]
    faces = true_blockers(location.casters.bulk, film.eyes[starts], np.array(cheeks), times, np.array(numbers))
    return set(compress(singles, (faces != MISS).any(axis=1)))


def _off_the_eye_line(location: Location, seen: Sighting) -> Bools:
    """The frames (n,) in which the face that is most turned to the camera is close, and too high or too low."""
    principals = location.blocking.principals
    frames = np.arange(len(seen.seen))
    leads = np.where(seen.faces, seen.framed.turns, np.inf).argmin(axis=1)
    heights = seen.framed.places[frames, leads, EYES, 1]
    is_close = seen.faces[frames, leads] & (persons_spans(seen, principals)[frames, leads] < _CLOSE)
    has_body = np.array([actor.face.has_body for actor in principals])[leads]
    return is_close & has_body & ((heights < _EYE_LINE[0]) | (heights > _EYE_LINE[1]))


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
