"""The beats of dialogue: who has the floor, and when a listener is shown."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats, runs, steady_runs
from ..speech.speech import Line
from .blocking import ALONE, Blocking
from .pace import Duration

NOBODY = -1
EARLY = 0.1  # seconds by which a cut comes before its line
_BRIEF = 1.0  # seconds under which a line, such as "yes", earns no cut
_BREATH = 0.7  # seconds of silence within which a speaker keeps the floor
_NEWCOMER = 1.5  # how many times more one who breaks in counts than one who is speaking already
_NEARLY = 0.25  # of a reaction, by which that share may be exceeded
_SETTLED = 1.3  # times a reaction's length, for which the speaker is seen before it and after it
_REACTIONS = 0.07  # the share of all speech over which a listener may be shown
_REACTION = Duration(paces=0.36, least=1.2, most=2.4)


def voices_of(blocking: Blocking, lines: Sequence[Line]) -> Floats:
    """How strong a claim (n, p) each principal has on the picture by speaking. One who is absent has none."""
    fps = blocking.fps
    speaking = np.zeros((len(blocking.principals), blocking.count), bool)
    for line in lines:
        if line.actor < len(speaking):
            speaking[line.actor, line.start : line.stop] = True
    turns = []
    for actor, own in enumerate(speaking):
        others = np.delete(speaking, actor, axis=0).any(axis=0)
        for start, stop in runs(~own):
            if start > 0 and stop < len(own) and stop - start < _BREATH * fps and not others[start:stop].any():
                own[start:stop] = True
        turns += [(start, stop, actor) for start, stop in runs(own) if stop - start >= _BRIEF * fps]

    voices = np.zeros(speaking.shape[::-1])
    for start, stop, actor in sorted(turns):
        is_interjection = (voices[min(stop + round(_BREATH * fps), len(voices)) - 1] > 0).any()
        voices[max(start - round(EARLY * fps), 0) : stop, actor] = 1 / _NEWCOMER if is_interjection else 1
        if not is_interjection:
            voices[start:stop, np.arange(len(speaking)) != actor] /= _NEWCOMER
    return voices * blocking.present[: len(speaking)].T


def reactions_to(
    blocking: Blocking, lines: Sequence[Line], speaker: np.ndarray, pace: float, rng: np.random.Generator
) -> np.ndarray:
    """Who (n,) is shown listening. The longest speeches come first, at a moment when the listener puts a word in."""
    frames = round(_REACTION.at(pace) * blocking.fps)
    listener = np.full(len(speaker), NOBODY)
    speeches = [(start, stop) for start, stop in steady_runs(speaker) if speaker[start] != NOBODY]
    allowed = int(_REACTIONS * (speaker != NOBODY).sum() / max(frames, 1) + _NEARLY)
    is_a_shot = frames >= _REACTION.paces * pace * blocking.fps - 1  # at a slow pace, a glance at a listener is none
    for _ in range(allowed if is_a_shot else 0):
        start, stop = max(speeches, key=lambda speech: speech[1] - speech[0])
        earliest = start + round(_SETTLED * frames)
        latest = stop - round((1 + _SETTLED) * frames)
        if latest < earliest:
            break
        words = [line for line in lines if earliest <= line.start <= latest and line.actor != speaker[start]]
        words = [line for line in words if line.actor < len(blocking.principals)]
        if words:
            word = words[rng.integers(len(words))]
            first = word.start - frames // 4
            actor = word.actor
        else:
            first = int(rng.integers(earliest, latest + 1))
            actor = blocking.partners[speaker[start], blocking.sample_at(np.array(first))]
        if actor != ALONE:
            listener[first : first + frames] = actor
        speeches.remove((start, stop))
        speeches += [(start, first), (first + frames, stop)]
    return listener
