"""The beats of a scene: who holds the attention at each frame, how close it should be shot, and where it turns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, blurred, length, runs, steady_runs, widened
from ..geometry.track import slopes_of
from ..speech.speech import Line
from .blocking import ALONE, TRAVELLING, Blocking
from .pace import Rhythm
from .styles import DirectingStyle

NOBODY = -1
_BRIEF = 1.0  # seconds under which a line, such as "yes", earns no cut
_BREATH = 0.7  # seconds of silence within which a speaker keeps the floor
_LULL = 4.0  # seconds of silence after which the scene is action and not dialogue
_EARLY = 0.1  # seconds by which a cut comes before its line
_NEWCOMER = 1.5  # how many times more one who breaks in counts than one who is speaking already
_IN_SILENCE = 0.35  # how much the attention counts where nobody speaks, and 1 where someone does
_REACTIONS = 0.07  # the share of all speech over which a listener may be shown
_REACTION = (0.36, 1.2, 2.4)  # a reaction's length: a share of the pace, and its least and most seconds
_ESTABLISHING = (0.7, 2.5, 5.0)  # the same, for a master
_MOVED = 2.0  # metres by which people must have moved about each other, for the place to be established again
_STALE = (7.0, 24.0, 90.0)  # as for a reaction: the time after which it is anyway
_PATIENCE = 1.4  # times that, for which a lull is waited for
_GESTURE = 0.5  # seconds over which movement is smoothed
_TURNS = 0.5  # how much being left out of the last shots adds to an actor's claim
_SIZE_WHIM = 0.15  # the deviation of a size from shot to shot, as a natural logarithm
_WIDE = 3.0  # metres of span
_ACTION_CLOSE = 1.0  # metres of span


@dataclass(frozen=True)
class Beats:
    """At each of n frames, for p principals.

    `attention` (n, p) is how much it matters to see each face, `spans` (n,) is the size that suits, and `establishing`
    (n,) how much a master is called for, from 0 to 1. `speaker` (n,) is who has the floor and `listener` (n,) whose
    reaction is wanted, or NOBODY. It `is_solo` (n,) where only one speaks. `turns` maps the frames at which a cut
    would fall well to how well, up to 1.
    """

    attention: Floats
    spans: Floats
    establishing: Floats
    speaker: np.ndarray
    listener: np.ndarray
    is_solo: Bools
    turns: dict[int, float]


def beats_of(
    blocking: Blocking, lines: Sequence[Line], rhythm: Rhythm, style: DirectingStyle, rng: np.random.Generator
) -> Beats:
    fps = blocking.fps
    count = len(blocking.principals)
    voices = _voices(blocking, lines)
    is_spoken = voices.any(axis=1)
    is_solo = (voices > 0).sum(axis=1) == 1
    speaker = np.where(is_spoken, voices.argmax(axis=1), NOBODY)
    listener = _reactions(blocking, lines, speaker, rhythm.pace, rng)
    movement = _movement(blocking)

    attention = _IN_SILENCE * _attention_to_action(blocking, movement, rhythm)
    attention[is_spoken] = voices[is_spoken] / voices[is_spoken].sum(axis=1, keepdims=True)
    attention[listener != NOBODY] = np.eye(count)[listener[listener != NOBODY]]

    is_dialogue = widened(is_spoken, round(_LULL * fps))
    is_wide = _wide_shots(movement.max(axis=1), rhythm, style, rng) & ~is_dialogue
    progress = np.linspace(0, 1, blocking.count)
    closing_in = style.opens * (style.closes / style.opens) ** progress
    spans = np.where(is_dialogue, closing_in, np.where(is_wide, _WIDE, _ACTION_CLOSE))
    spans *= np.exp(rng.normal(0, _SIZE_WHIM, rhythm.shots))[rhythm.shot_at]
    establishing = np.maximum(_establishing(blocking, is_solo, rhythm.pace), 0.3 * is_wide)

    turns = dict.fromkeys(_turns_of_action(movement, fps), 0.6)
    for line in lines:
        turns |= {line.stop: 0.5, max(line.start - round(_EARLY * fps), 0): 0.7}
    for start, _ in steady_runs(np.column_stack([speaker, listener])):
        if speaker[start] != NOBODY:
            turns[start] = 1.0
    return Beats(attention, spans, establishing, speaker, listener, is_solo, turns)


def _voices(blocking: Blocking, lines: Sequence[Line]) -> Floats:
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
        voices[max(start - round(_EARLY * fps), 0) : stop, actor] = 1 / _NEWCOMER if is_interjection else 1
        if not is_interjection:
            voices[start:stop, np.arange(len(speaking)) != actor] /= _NEWCOMER
    return voices * blocking.present[: len(speaking)].T


def _seconds(pace: float, rule: tuple[float, float, float]) -> float:
    share, least, most = rule
    return float(np.clip(share * pace, least, most))


def _reactions(
    blocking: Blocking, lines: Sequence[Line], speaker: np.ndarray, pace: float, rng: np.random.Generator
) -> np.ndarray:
    """Who (n,) is shown listening. The longest speeches come first, at a moment when the listener puts a word in."""
    frames = round(_seconds(pace, _REACTION) * blocking.fps)
    listener = np.full(len(speaker), NOBODY)
    speeches = [(start, stop) for start, stop in steady_runs(speaker) if speaker[start] != NOBODY]
    allowed = round(_REACTIONS * (speaker != NOBODY).sum() / max(frames, 1) - 0.25)
    is_a_shot = frames >= _REACTION[0] * pace * blocking.fps - 1  # at a slow pace, a glance at a listener is none
    for _ in range(allowed if is_a_shot else 0):
        start, stop = max(speeches, key=lambda speech: speech[1] - speech[0])
        earliest = start + round(1.3 * frames)
        latest = stop - round(2.3 * frames)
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


def _movement(blocking: Blocking) -> Floats:
    """How much (n, p) each principal moves, limbs and all, in metres a second."""
    speeds = [length(slopes_of(actor.box, blocking.jumps)).mean(axis=1) for actor in blocking.principals]
    present = blocking.present[: len(speeds)]
    return blurred((np.array(speeds) * present).T * blocking.fps, _GESTURE * blocking.fps)


def _attention_to_action(blocking: Blocking, movement: Floats, rhythm: Rhythm) -> Floats:
    """Shares (n, p) that go to who moves and who is looked at, a shot at a time, and so that each has a turn."""
    looked_at = np.maximum(blocking.regard, 0).mean(axis=1)[blocking.sample_at(np.arange(blocking.count))]
    claims = movement / (movement.sum(axis=1, keepdims=True) + TINY) + looked_at
    present = blocking.present[: claims.shape[1]].T
    attention = np.zeros_like(claims)
    waited = np.zeros(claims.shape[1])
    for start, stop in steady_runs(rhythm.shot_at):
        is_there = present[start:stop].mean(axis=0)
        chosen = ((claims[start:stop].mean(axis=0) + _TURNS * waited + TINY) * is_there).argmax()
        attention[start:stop, chosen] = 1
        waited += 1 / len(waited)
        waited[chosen] = 0
    attention = (attention + 0.3 / claims.shape[1]) * present
    return attention / (attention.sum(axis=1, keepdims=True) + TINY)


def _wide_shots(movement: Floats, rhythm: Rhythm, style: DirectingStyle, rng: np.random.Generator) -> Bools:
    """Where (n,) action is shown wide: where there is most of it, but neither always nor never for long."""
    is_wide = np.zeros(len(movement), bool)
    owed = 0.0
    for start, stop in steady_runs(rhythm.shot_at):
        liveliness = movement[start:stop].mean() / (movement.mean() + TINY) - 1
        shots = (stop - start) * rhythm.shots / len(movement)
        owed += style.wide * shots
        if not start or owed / shots + liveliness / 2 + rng.normal(0, 0.1) > 0.5:
            is_wide[start:stop] = True
            owed -= shots
    return is_wide


def _establishing(blocking: Blocking, is_solo: Bools, pace: float) -> Floats:
    """1 (n,) at the start, when someone comes or goes, when people have moved about each other, and once in a while."""
    frames = round(_seconds(pace, _ESTABLISHING) * blocking.fps)
    count = len(blocking.principals)
    places = blocking.courses[:count, blocking.samples]
    together = blocking.together[:, :count, :count]
    is_settled = blocking.speeds[:count, blocking.samples].max(axis=0) < TRAVELLING
    wanted = np.zeros(blocking.count)
    wanted[:frames] = 1
    last = 0
    for sample, frame in enumerate(blocking.samples):
        since = frame - blocking.samples[last]
        moved = length(places[:, sample] - places[:, last]).max() > _MOVED and is_settled[sample]
        has_changed = (together[sample] != together[last]).any()
        is_lull = is_solo[frame : frame + frames].mean() < 0.5
        is_stale = since > _seconds(pace, _STALE) * blocking.fps * (1 if is_lull else _PATIENCE)
        if since > frames and (has_changed or moved or is_stale):
            wanted[frame : frame + frames] = 1 if has_changed else 0.6
            last = sample
    for jump in blocking.jumps:
        wanted[jump : jump + frames] = 1
    return wanted


def _turns_of_action(movement: Floats, fps: float) -> list[int]:
    """The frames at which a movement gathers pace fastest. A cut there is carried by the action."""
    rising = slopes_of(movement.sum(axis=1), ()) * fps
    is_peak = (rising[1:-1] > rising[:-2]) & (rising[1:-1] >= rising[2:]) & (rising[1:-1] > rising.std() / 2)
    return (np.flatnonzero(is_peak) + 1).tolist()
