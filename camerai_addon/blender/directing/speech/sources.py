"""Finds who speaks when, in whichever source holds the dialogue, and so which actors are principals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import bpy
from bpy.types import Scene

from ....shot.treatment import MOST_PRINCIPALS, Treatment
from ....speech.markers import speech_from_markers
from ....speech.speech import Speech, better_of, is_thin
from ....speech.subtitles import read_subtitles
from ....support.errors import CameraiError, within
from ....support.progress import Work, part
from ...data.character import Character
from ...data.timeline import frame_rate
from ..cast import actor_named
from .from_mouths import speech_from_mouths
from .from_sounds import speech_from_sounds
from .speakers import cast_names, plain_markers


def heard(cast: Sequence[Character], treatment: Treatment, frames: range) -> Work[tuple[list[Character], Speech]]:
    """The cast with its principals first, and its speech. In a crowd, they are those in notes, then who speak most."""
    scene = bpy.context.scene
    voices = {}
    for name, actor in treatment.voices.items():
        with within(f"the voice {name}"):
            voices[name] = cast[actor_named(scene, cast, actor)].name
    path = Path(treatment.speech) if treatment.speech else None
    if path and not path.exists():
        raise CameraiError(f'the speech {path} is missing; choose another file, or clear Speech (--speech="")')
    speech = yield from find_speech(scene, cast, frames, path, voices, treatment.speech_offset)
    if len(cast) <= MOST_PRINCIPALS:
        return list(cast), speech

    spoken: Counter[int] = Counter()
    for line in speech.lines:
        spoken[line.actor] += line.stop - line.start
    asked_for = {actor_named(scene, cast, note.actor) for note in treatment.notes if note.actor}
    order = sorted(range(len(cast)), key=lambda actor: (actor not in asked_for, -spoken[actor]))
    lines = tuple(line._replace(actor=order.index(line.actor)) for line in speech.lines)
    crowd = f"Of the {len(cast)} actors, only these get shots of their own: "
    crowd += ", ".join(cast[actor].name for actor in order[:MOST_PRINCIPALS])
    return [cast[actor] for actor in order], speech._replace(lines=lines, notes=(*speech.notes, f"{crowd}."))


def find_speech(
    scene: Scene,
    cast: Sequence[Character],
    frames: range,
    path: Path | None,
    voices: Mapping[str, str],
    offset: float = 0.0,
) -> Work[Speech]:
    """The speech in the subtitle file, else the best of that in the scene's sounds, its markers and the actors' mouths.

    `voices` maps a name in any of those to an actor's. `offset` is the seconds that are added to the file's times.
    """
    names = cast_names(cast, voices)
    fps = frame_rate(scene)
    if path:
        return read_subtitles(path, names, frames, scene.frame_start, fps, offset)

    speech = yield from part(speech_from_sounds(scene, cast, names, frames), 0, 0.5)
    speech = better_of(speech, speech_from_markers(plain_markers(scene), names, frames), fps)
    if is_thin(speech, len(cast), frames, fps):  # mouths take a pass through the timeline
        mouthed = yield from part(speech_from_mouths(scene, cast, frames), 0.5, 1)
        speech = better_of(speech, mouthed, fps)
    return speech if speech.lines else Speech(notes=speech.notes)
