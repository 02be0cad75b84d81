"""Says why the edit has each of its shots."""

from collections.abc import Sequence

import numpy as np

from .beats import Beats
from .blocking import TRAVELLING, Blocking
from .demands import Demand
from .dialogue import NOBODY
from .reels import Clip
from .setups import OwnCamera

_MOSTLY = 0.3  # the share of a shot that a beat must take up, to be its reason


def why(clip: Clip, blocking: Blocking, beats: Beats, demands: Sequence[Demand]) -> str:
    frames = slice(clip.start, clip.stop)
    names = [actor.name for actor in blocking.excerpt.subjects]
    notes = [demand for demand in demands if demand.start < clip.stop and clip.start < demand.stop]
    if any(note.is_beside for note in notes):
        return "it reaches beyond the range"
    if any(note.camera is not None for note in notes):
        return "it is locked"
    if isinstance(clip.setup, OwnCamera):
        return "it was there already, and shows this well"

    framing = clip.setup.framing
    for note in notes:
        if (note.actor is not None and framing.actors == (note.actor,)) or note.size == framing.size:
            return "a note asks for it"
    if framing.is_whole and beats.is_establishing[frames].mean() >= _MOSTLY:
        return "it establishes the place again" if clip.start else "it establishes the place"
    speakers = _often(beats.speaker[frames], framing.actors)
    listeners = _often(beats.listener[frames], framing.actors)
    if listeners and not speakers:
        return f"{names[listeners[0]]} listens to a long speech"
    if len(speakers) > 1:
        return f"{' and '.join(names[actor] for actor in speakers)} speak in turn"
    if speakers:
        return f"{names[speakers[0]]} speaks"
    if not framing.is_single:
        return "it holds the action together"
    name = names[framing.actors[0]]
    if framing.speeds[frames].mean() > TRAVELLING:
        return f"{name} is on the move"
    if (beats.speaker[frames] != NOBODY).mean() >= _MOSTLY:
        return f"{name} listens"
    return f"{name} holds the attention"


def _often(actors_by_frame: np.ndarray, among: Sequence[int]) -> list[int]:
    return [actor for actor in among if (actors_by_frame == actor).mean() >= _MOSTLY / len(among)]
