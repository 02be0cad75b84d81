"""The beats of a scene: who holds the attention at each frame, how close it should be shot, and where it turns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Bools, Floats, length, steady_runs, widened
from ..speech.speech import Line
from .action import attention_to_action, movement_of, turns_of_action, wide_shots
from .blocking import TRAVELLING, Blocking
from .dialogue import EARLY, NOBODY, reactions_to, voices_of
from .pace import Duration, Rhythm
from .styles import DirectingStyle

_LULL = 4.0  # seconds of silence after which the scene is action and not dialogue
_IN_SILENCE = 0.35  # how much the attention counts where nobody speaks, and 1 where someone does
_ESTABLISHING = Duration(paces=0.7, least=2.5, most=5.0)
_MOVED = 2.0  # metres by which people must have moved about each other, for the place to be established again
_STALE = Duration(paces=7.0, least=24.0, most=90.0)  # after which it is anyway
_PATIENCE = 1.4  # times that, for which a lull is waited for
_SIZE_WHIM = 0.15  # the deviation of a size from shot to shot, as a natural logarithm
_WIDE = 3.0  # metres of span
_ACTION_CLOSE = 1.0  # metres of span
# How much a master is called for, where one for the start or for an entrance has 1.
_AGAIN = 0.6
_FOR_ACTION = 0.3
# How well a cut falls, where one on a change of speaker has 1.
_BEFORE_A_LINE = 0.7
_ON_A_MOVE = 0.6
_AFTER_A_LINE = 0.5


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

    @property
    def is_establishing(self) -> Bools:
        """Where (n,) a master is called for to show the place, and not just the action."""
        return self.establishing > _FOR_ACTION


def beats_of(
    blocking: Blocking,
    lines: Sequence[Line],
    rhythm: Rhythm,
    style: DirectingStyle,
    opens: bool,
    rng: np.random.Generator,
) -> Beats:
    """A scene that `opens` here starts by establishing its place. One that goes on from other shots does not."""
    fps = blocking.fps
    count = len(blocking.principals)
    voices = voices_of(blocking, lines)
    is_spoken = voices.any(axis=1)
    is_solo = (voices > 0).sum(axis=1) == 1
    speaker = np.where(is_spoken, voices.argmax(axis=1), NOBODY)
    listener = reactions_to(blocking, lines, speaker, rhythm.pace, rng)
    movement = movement_of(blocking)

    attention = _IN_SILENCE * attention_to_action(blocking, movement, rhythm)
    attention[is_spoken] = voices[is_spoken] / voices[is_spoken].sum(axis=1, keepdims=True)
    attention[listener != NOBODY] = np.eye(count)[listener[listener != NOBODY]]

    is_dialogue = widened(is_spoken, round(_LULL * fps))
    is_wide = wide_shots(movement.max(axis=1), rhythm, style, rng) & ~is_dialogue
    progress = np.linspace(0, 1, blocking.count)
    closing_in = style.opens * (style.closes / style.opens) ** progress
    spans = np.where(is_dialogue, closing_in, np.where(is_wide, _WIDE, _ACTION_CLOSE))
    spans *= np.exp(rng.normal(0, _SIZE_WHIM, rhythm.shots))[rhythm.shot_at]
    establishing = np.maximum(_establishing(blocking, speaker, is_solo, rhythm.pace, opens), _FOR_ACTION * is_wide)

    turns = dict.fromkeys(turns_of_action(movement, fps), _ON_A_MOVE)
    for line in lines:
        turns |= {line.stop: _AFTER_A_LINE, max(line.start - round(EARLY * fps), 0): _BEFORE_A_LINE}
    for start, _ in steady_runs(np.column_stack([speaker, listener])):
        if speaker[start] != NOBODY:
            turns[start] = 1.0
    return Beats(attention, spans, establishing, speaker, listener, is_solo, turns)


def _establishing(blocking: Blocking, speaker: np.ndarray, is_solo: Bools, pace: float, opens: bool) -> Floats:
    """How much (n,) a master is called for.

    That is at the start, when someone comes, goes or first speaks elsewhere, when people have moved, and now and then.
    """
    frames = round(_ESTABLISHING.at(pace) * blocking.fps)
    count = len(blocking.principals)
    places = blocking.courses[:count, blocking.samples]
    together = blocking.together[:, :count, :count]
    is_settled = blocking.speeds[:count, blocking.samples].max(axis=0) < TRAVELLING
    wanted = np.zeros(blocking.count)
    wanted[:frames] = opens
    first_speakers = speaker[speaker != NOBODY]
    is_placed = together[0, first_speakers[0] if len(first_speakers) else 0].copy()
    last = 0
    for sample, frame in enumerate(blocking.samples):
        since = frame - blocking.samples[last]
        moved = length(places[:, sample] - places[:, last]).max() > _MOVED and is_settled[sample]
        has_changed = (together[sample] != together[last]).any()
        is_lull = is_solo[frame : frame + frames].mean() < 0.5
        is_stale = since > _STALE.at(pace) * blocking.fps * (1 if is_lull else _PATIENCE)
        is_elsewhere = speaker[frame] != NOBODY and not is_placed[speaker[frame]]
        if since > frames and (has_changed or is_elsewhere or moved or is_stale):
            wanted[frame : frame + frames] = 1 if has_changed or is_elsewhere else _AGAIN
            is_placed |= together[sample, is_placed].any(axis=0)
            if is_elsewhere:
                is_placed |= together[sample, speaker[frame]]
            last = sample
    for jump in blocking.jumps:
        wanted[jump : jump + frames] = 1
    return wanted
