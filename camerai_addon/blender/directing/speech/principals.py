"""Finds who speaks when for a treatment, and puts the speakers of a crowd among its principals."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import bpy

from ....shot.treatment import MOST_PRINCIPALS, Treatment
from ....speech.speech import Speech
from ....support.errors import CameraiError, within
from ....support.progress import Work
from ...data.character import Character
from ..cast import actor_named
from .sources import find_speech


def heard(cast: Sequence[Character], treatment: Treatment, frames: range) -> Work[tuple[list[Character], Speech]]:
    """The cast with its principals first, and its speech. Those are who speaks most, and then the first named."""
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
