"""What a whole edit should have enough of, however hard that is to shoot: speakers, faces, masters, sizes, actors."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, runs
from .beats import Beats
from .blocking import Blocking
from .dialogue import NOBODY
from .pictures import CLOSE, LEGIBLE_FACE
from .steps import Steps
from .weights import WEIGHTS

_SPEAKER_SEEN = 0.91  # of the time in which one actor alone speaks
_A_FACE_SEEN = 0.97  # of the time in which anyone is there
_OF_THE_REACTIONS = 0.45  # of the time for which the beats call for a listener
_OF_THE_OPENING = 0.85  # the share of a beat that establishes the place, in which there is a master
_OF_THE_BEATS = 0.7  # the share of the time for which the beats call for a size, that the edit has it at least
_OF_A_TURN = 0.3  # the same, for close shots of each actor
_FAIR_SHARE = 0.8  # of an equal share of the silence, in which each actor's face is seen
_ENTRANCE = 5.0  # seconds after joining others or before leaving them, within which an actor is shown
_GLIMPSE = 1.5  # seconds for which they are
_CLOSE_UP = 0.63  # metres of span


class _Quota(NamedTuple):
    """One of the `Quotas`, counted in frames."""

    gains: Floats
    need: float
    worth: float


class Quotas(NamedTuple):
    """For q quotas: the seconds (q, r) that each option adds to each, and the seconds (q,) that each needs.

    `worth` (q,) is what each second costs that one lacks.
    """

    gains: Floats
    needs: Floats
    worth: Floats

    def shortfalls(self, options: Ints) -> Floats:
        """The seconds (q,) that an edit of some options lacks."""
        return np.maximum(self.needs - self.gains[:, options].sum(axis=1), 0)


def as_filmed(quotas: Quotas, steps: Steps, beats: Beats, options: Ints, faces: Floats, fps: float) -> Quotas:
    """The quotas, with what an edit's options add to the first two counted from its `faces` (n, p) at every frame."""
    shows_speaker = (_speaking(beats) & (faces > LEGIBLE_FACE)).any(axis=1)
    gains = quotas.gains.copy()
    gains[0, options] = _frames_in_step(steps, shows_speaker)[options] / fps
    gains[1, options] = _frames_in_step(steps, faces.any(axis=1))[options] / fps
    return quotas._replace(gains=gains)


def quotas_of(steps: Steps, beats: Beats, blocking: Blocking) -> Quotas:
    gains, needs, worth = zip(*_of_the_story(steps, beats), *_of_each_actor(steps, beats, blocking), strict=True)
    return Quotas(np.array(gains) / blocking.fps, np.array(needs) / blocking.fps, np.array(worth))


def _speaking(beats: Beats) -> Bools:
    """Whether (n, p) each principal is the only one who speaks."""
    return (beats.speaker[:, None] == np.arange(beats.attention.shape[1])) & beats.is_solo[:, None]


def _of_the_story(steps: Steps, beats: Beats) -> Iterator[_Quota]:
    """The speaker comes first, and then any face."""
    pictures = steps.pictures
    lengths = np.diff(steps.edges)[steps.step]
    speaking = _speaking(beats)
    speakers_seen = _frames_with_face(steps, speaking)
    yield _Quota(speakers_seen, _SPEAKER_SEEN * speaking.sum(), WEIGHTS.lacks_speakers)
    yield _Quota(lengths * pictures.has_face, _A_FACE_SEEN * beats.attention.any(axis=1).sum(), WEIGHTS.lacks_faces)
    listening = beats.listener[:, None] == np.arange(pictures.faces.shape[1])
    yield _Quota(_frames_with_face(steps, listening), _OF_THE_REACTIONS * listening.sum(), WEIGHTS.lacks_reactions)

    is_opening = np.logical_and.accumulate(beats.establishing == 1)
    opening = _frames_in_step(steps, is_opening) * steps.is_master
    yield _Quota(opening, _OF_THE_OPENING * is_opening.sum(), WEIGHTS.lacks_opening)
    is_wide = beats.establishing > 0
    masters = np.where(beats.is_establishing, _OF_THE_OPENING, _OF_THE_BEATS) @ is_wide
    shows_speaker = speakers_seen == _frames_in_step(steps, beats.is_solo)
    is_welcome = shows_speaker | (_frames_in_step(steps, is_wide) > 0)
    yield _Quota(lengths * (steps.is_master & is_welcome), masters, WEIGHTS.lacks_masters)
    for least, most in pairwise([0, _CLOSE_UP, CLOSE]):
        has_size = (least <= pictures.span) & (pictures.span < most)
        wants_size = ~is_wide & (least <= beats.spans) & (beats.spans < most)
        yield _Quota(
            _frames_in_step(steps, wants_size) * has_size, _OF_THE_BEATS * wants_size.sum(), WEIGHTS.lacks_sizes
        )


def _of_each_actor(steps: Steps, beats: Beats, blocking: Blocking) -> Iterator[_Quota]:
    """Each principal has a share of the close shots and of the action, and is seen to come and to go."""
    pictures = steps.pictures
    lengths = np.diff(steps.edges)[steps.step]
    attended = beats.attention[(beats.establishing == 0) & (beats.spans < CLOSE)].argmax(axis=1)
    for actor in range(len(blocking.principals)):
        is_close = (pictures.lead == actor) & (pictures.span < CLOSE)
        yield _Quota(lengths * is_close, _OF_A_TURN * (attended == actor).sum(), WEIGHTS.lacks_sizes)
        in_silence = (beats.speaker == NOBODY) & blocking.present[actor]
        has_face = _frames_in_step(steps, in_silence) * (pictures.faces[:, actor] > 0)
        yield _Quota(has_face, _FAIR_SHARE * in_silence.sum() / len(blocking.principals), WEIGHTS.lacks_an_actor)
        is_shown = pictures.shown >> actor & 1
        for frames in _comings_and_goings(blocking, actor):
            is_then = np.zeros(blocking.count, bool)
            is_then[frames] = True
            need = min(_GLIMPSE * blocking.fps, is_then.sum() / 2)
            yield _Quota(_frames_in_step(steps, is_then) * is_shown, need, WEIGHTS.lacks_entrances)


def _comings_and_goings(blocking: Blocking, actor: int) -> Iterator[slice]:
    """The frames just after an actor has joined others, and just before leaving them."""
    has_company = blocking.together[:, actor].sum(axis=1) > 1
    reach = round(_ENTRANCE * blocking.fps)
    for start, stop in runs(has_company[blocking.sample_at(np.arange(blocking.count))]):
        if start > 0:
            yield slice(start, min(start + reach, stop))
        if stop < blocking.count:
            yield slice(max(stop - reach, start), stop)


def _frames_with_face(steps: Steps, wanted: Bools) -> Floats:
    """For each option, in how many frames of its step the face that is wanted (n, p) can be read."""
    return (_frames_in_step(steps, wanted) * (steps.pictures.faces > LEGIBLE_FACE)).sum(axis=1)


def _frames_in_step(steps: Steps, flags: Bools) -> Floats:
    """For each option, in how many frames of its step some flags (n, ...) are true."""
    return np.add.reduceat(flags.astype(float), steps.edges[:-1])[steps.step]
