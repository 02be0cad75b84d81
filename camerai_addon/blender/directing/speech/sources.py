"""Finds who speaks when, in the source that holds the dialogue."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bpy.types import Scene

from ....speech.markers import speech_from_markers
from ....speech.names import CastNames
from ....speech.speech import Speech, better_of, is_thin
from ....speech.subtitles import read_subtitles
from ....support.progress import Work, part
from ...camera.shot_list import frame_of
from ...data.character import Character
from ...data.timeline import frame_rate
from ...saved.film import film_of, is_among
from .from_mouths import speech_from_mouths
from .from_sounds import speech_from_sounds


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
    names = CastNames([actor.name for actor in cast], voices)
    fps = frame_rate(scene)
    if path:
        return read_subtitles(path, names, frames, scene.frame_start, fps, offset)

    speech = yield from part(speech_from_sounds(scene, cast, names, frames), 0, 0.5)
    speech = better_of(speech, speech_from_markers(_plain_markers(scene), names, frames), fps)
    if is_thin(speech, len(cast), frames, fps):  # mouths take a pass through the timeline
        mouthed = yield from part(speech_from_mouths(scene, cast, frames), 0.5, 1)
        speech = better_of(speech, mouthed, fps)
    return speech if speech.lines else Speech(notes=speech.notes)


def _plain_markers(scene: Scene) -> list[tuple[int, str]]:
    """The frame and name of each marker that is no cut. One that was a cut has the name of a shot, and not a line."""
    film = film_of(scene)
    former_cuts = [*film.former_cuts, *film.markers]
    plain = [marker for marker in scene.timeline_markers if not marker.camera and not is_among(former_cuts, marker)]
    return [(frame_of(scene, marker), marker.name) for marker in plain]
