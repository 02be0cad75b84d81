"""Who speaks when, from a sound strip or a Speaker for each actor."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Scene

from ...speech.loudness import lines_from_loudness
from ...speech.names import HOW_TO_MAP, CastNames, words_of
from ...speech.speech import Speech
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..data.character import Character
from ..data.timeline import frame_rate
from .clips import Clip, clips_of
from .listening import loudness_of

# Words that mark a sound as no voice, even where it is named after an actor.
_EFFECTS = {"ambience", "foley", "footstep", "footsteps", "fx", "music", "sfx", "steps", "theme"}


def speech_from_sounds(scene: Scene, cast: Sequence[Character], names: CastNames, frames: range) -> Work[Speech]:
    """The speech in the scene's sounds. One that matches no actor, or cannot be read, is left out with a note."""
    clips = [clip for clip in clips_of(scene) if clip.start < frames.stop and clip.stop > frames.start]
    clips = [clip for clip in clips if not _is_effect(clip, names)]
    if not clips:
        return Speech()

    fps = frame_rate(scene)
    levels = np.full((len(cast), len(frames)), np.nan)
    sources = set()
    strangers = []
    notes = []
    for done, clip in enumerate(clips):
        actor = _actor_of(clip, cast, names)
        if actor is None:
            strangers.append(clip.titles[0])
            continue
        try:
            level = yield from part(loudness_of(clip, frames, fps), done / len(clips), (done + 1) / len(clips))
        except CameraiError as error:
            notes.append(f"The sound {clip.titles[0]!r} is left out: {error}.")
            continue
        levels[actor] = np.fmax(levels[actor], level)
        sources.add("Speaker objects" if clip.speaker else "sound strips")
    if strangers:
        notes.append(f"The {names.unmatched('sound', strangers)}. Is it one actor's voice? {HOW_TO_MAP}.")
    lines = lines_from_loudness(levels, fps)
    return Speech(tuple(lines), " and ".join(sorted(sources)), tuple(dict.fromkeys(notes)))


def _is_effect(clip: Clip, names: CastNames) -> bool:
    if names.is_mapped(clip.titles[0]):
        return False
    return any(word in _EFFECTS and not names.called(word) for title in clip.titles for word in words_of(title))


def _actor_of(clip: Clip, cast: Sequence[Character], names: CastNames) -> int | None:
    """The actor that a Speaker is part of, or else the one in the first of the clip's titles that names one."""
    owners = [actor for actor, character in enumerate(cast) if clip.speaker in character.parts]
    if len(owners) == 1 and not names.is_mapped(clip.titles[0]):
        return owners[0]
    named = (names.mentioned_in(title) for title in clip.titles)
    return next((actor for actor in named if actor is not None), None)
