"""The beats of action: who holds the attention where nobody speaks, and where it is shown wide."""

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, blurred, length, steady_runs
from ..geometry.track import slopes_of
from .blocking import Blocking
from .pace import Rhythm
from .styles import DirectingStyle

_GESTURE = 0.5  # seconds over which movement is smoothed
_EVERYONES = 0.3  # the attention that all share, beside 1 for the actor whose turn it is
_WHIM = 0.1  # the deviation of a shot's claim to be wide, which takes a half
_TURNS = 0.5  # how much being left out of the last shots adds to an actor's claim


def movement_of(blocking: Blocking) -> Floats:
    """How much (n, p) each principal moves, limbs and all, in metres a second."""
    speeds = [length(slopes_of(actor.box, blocking.jumps)).mean(axis=1) for actor in blocking.principals]
    present = blocking.present[: len(speeds)]
    return blurred((np.array(speeds) * present).T * blocking.fps, _GESTURE * blocking.fps)


def attention_to_action(blocking: Blocking, movement: Floats, rhythm: Rhythm) -> Floats:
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
    attention = (attention + _EVERYONES / claims.shape[1]) * present
    return attention / (attention.sum(axis=1, keepdims=True) + TINY)


def wide_shots(movement: Floats, rhythm: Rhythm, style: DirectingStyle, rng: np.random.Generator) -> Bools:
    """Where (n,) action is shown wide: where there is most of it, but neither always nor never for long."""
    is_wide = np.zeros(len(movement), bool)
    owed = 0.0
    for start, stop in steady_runs(rhythm.shot_at):
        liveliness = movement[start:stop].mean() / (movement.mean() + TINY) - 1
        shots = (stop - start) * rhythm.shots / len(movement)
        owed += style.wide * shots
        if not start or owed / shots + liveliness / 2 + rng.normal(0, _WHIM) > 0.5:
            is_wide[start:stop] = True
            owed -= shots
    return is_wide


def turns_of_action(movement: Floats, fps: float) -> list[int]:
    """The frames at which a movement gathers pace fastest. A cut there is carried by the action."""
    rising = slopes_of(movement.sum(axis=1), ()) * fps
    is_peak = (rising[1:-1] > rising[:-2]) & (rising[1:-1] >= rising[2:]) & (rising[1:-1] > rising.std() / 2)
    return (np.flatnonzero(is_peak) + 1).tolist()
