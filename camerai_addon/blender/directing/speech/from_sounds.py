"""Who speaks when, from a sound strip or a Speaker for each actor."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Scene

from ....speech.loudness import lines_from_loudness
from ....speech.names import HOW_TO_MAP, CastNames, words_of
from ....speech.speech import Speech
from ....support.errors import CameraiError
from ....support.progress import Work, part
from ...data.character import Character
from ...data.timeline import frame_rate
from .playbacks import Playback, playbacks_of
from .sound_levels import loudness_of

# Words that mark a sound as no voice, even where it is named after an actor.
_EFFECTS = {"ambience", "foley", "footstep", "footsteps", "fx", "music", "sfx", "steps", "theme"}


def speech_from_sounds(scene: Scene, cast: Sequence[Character], names: CastNames, frames: range) -> Work[Speech]:
    """The speech in the scene's sounds. One that matches no actor, or cannot be read, is left out with a note."""
    playbacks = [
        playback for playback in playbacks_of(scene) if playback.start < frames.stop and playback.stop > frames.start
    ]
    playbacks = [playback for playback in playbacks if not _is_effect(playback, names)]
    if not playbacks:
        return Speech()

    fps = frame_rate(scene)
    levels = np.full((len(cast), len(frames)), np.nan)
    sources = set()
    strangers = []
    notes = []
    for done, playback in enumerate(playbacks):
        actor = _actor_of(playback, cast, names)
        if actor is None:
            strangers.append(playback.titles[0])
            continue
        try:
            level = yield from part(
                loudness_of(playback, frames, fps), done / len(playbacks), (done + 1) / len(playbacks)
            )
        except CameraiError as error:
            notes.append(f"The sound {playback.titles[0]!r} is left out: {error}.")
            continue
        levels[actor] = np.fmax(levels[actor], level)
        sources.add("Speaker objects" if playback.speaker else "sound strips")
    if strangers:
        notes.append(f"The {names.unmatched('sound', strangers)}. Is it one actor's voice? {HOW_TO_MAP}.")
    lines = lines_from_loudness(levels, fps)
    return Speech(tuple(lines), " and ".join(sorted(sources)), tuple(dict.fromkeys(notes)))


def _is_effect(playback: Playback, names: CastNames) -> bool:
    if names.is_mapped(playback.titles[0]):
        return False
    return any(word in _EFFECTS and not names.called(word) for title in playback.titles for word in words_of(title))


def _actor_of(playback: Playback, cast: Sequence[Character], names: CastNames) -> int | None:
    """The actor that a Speaker is part of, or else the one in the first of the playback's titles that names one."""
    owners = [actor for actor, character in enumerate(cast) if playback.speaker in character.parts]
    if len(owners) == 1 and not names.is_mapped(playback.titles[0]):
        return owners[0]
    named = (names.mentioned_in(title) for title in playback.titles)
    return next((actor for actor in named if actor is not None), None)
