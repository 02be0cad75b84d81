"""Which characters the speech names, without playing a sound or the timeline."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bpy.types import Scene

from ....shot.treatment import Treatment
from ....speech.markers import speech_from_markers
from ....speech.names import CastNames
from ....speech.subtitles import read_subtitles
from ....support.errors import CameraiError
from ...camera.markers import frame_of
from ...data.character import Character
from ...data.timeline import frame_range, frame_rate
from ...saved.film import film_of, is_among
from .from_sounds import voices_in


def named_speakers(
    scene: Scene, characters: Sequence[Character], treatment: Treatment, is_an_actor: Callable[[Character], bool]
) -> list[Character]:
    """Those who have a line in the treatment's subtitles or, without any, a sound or a marker.

    A sound or a marker may well be named after a door, so it only counts for an actor.
    """
    frames = frame_range(scene, treatment.frames)
    owners = {part.name: one.name for one in characters for part in (*one.parts, *one.own_parents)}
    voices = {voice: owners[actor] for voice, actor in treatment.voices.items() if actor in owners}
    names = cast_names(characters, voices)
    if treatment.speech:
        with suppress(CameraiError):  # what is wrong with the file is told when it is read for the cast
            path = Path(treatment.speech)
            speech = read_subtitles(path, names, frames, scene.frame_start, frame_rate(scene), treatment.speech_offset)
            return [characters[actor] for actor in {line.actor for line in speech.lines}]
        return []
    named = {line.actor for line in speech_from_markers(plain_markers(scene), names, frames).lines}
    named |= {actor for _, actor in voices_in(scene, characters, names, frames) if actor is not None}
    return [characters[actor] for actor in named if is_an_actor(characters[actor])]


def cast_names(cast: Sequence[Character], voices: Mapping[str, str]) -> CastNames:
    """An import often calls the rig just that, and gives the character's name to an Empty above it."""
    return CastNames([one.name for one in cast], voices, [[obj.name for obj in one.own_parents] for one in cast])


def plain_markers(scene: Scene) -> list[tuple[int, str]]:
    """The frame and name of each marker that is no cut. One that was a cut has the name of a shot, and not a line."""
    film = film_of(scene)
    former_cuts = [*film.former_cuts, *film.markers]
    plain = [marker for marker in scene.timeline_markers if not marker.camera and not is_among(former_cuts, marker)]
    return [(frame_of(scene, marker), marker.name) for marker in plain]
