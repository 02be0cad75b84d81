"""Finds who speaks when, in the first source that says."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bpy.types import Scene

from ....speech.markers import speech_from_markers
from ....speech.names import CastNames
from ....speech.speech import Speech
from ....speech.subtitles import read_subtitles
from ....support.progress import Work, part
from ...camera.shot_list import frame_of
from ...data.character import Character
from ...data.timeline import frame_rate
from ...saved.film import film_of, is_among
from .from_mouths import speech_from_mouths
from .from_sounds import speech_from_sounds

_SOUNDS_SHARE = 0.3  # of the progress


def find_speech(
    scene: Scene, cast: Sequence[Character], frames: range, path: Path | None, voices: Mapping[str, str]
) -> Work[Speech]:
    """The speech in the subtitle file, else in the scene's sounds, else on its markers, else in the actors' mouths.

    `voices` maps a name in any of those to an actor's. The notes of a source that gave nothing are kept.
    """
    names = CastNames([actor.name for actor in cast], voices)
    if path:
        return read_subtitles(path, names, frames, scene.frame_start, frame_rate(scene))

    speech = yield from part(speech_from_sounds(scene, cast, names, frames), 0, _SOUNDS_SHARE)
    notes = speech.notes
    if not speech.lines:
        speech = speech_from_markers(_plain_markers(scene), names, frames)
        notes += speech.notes
    if not speech.lines:
        speech = yield from part(speech_from_mouths(scene, cast, frames), _SOUNDS_SHARE, 1)
    if not speech.lines:
        return Speech(notes=notes)
    return speech._replace(notes=notes)


def _plain_markers(scene: Scene) -> list[tuple[int, str]]:
    """The frame and name of each marker that is no cut. One that was a cut has the name of a shot, and not a line."""
    former_cuts = film_of(scene).former_cuts
    plain = [marker for marker in scene.timeline_markers if not marker.camera and not is_among(former_cuts, marker)]
    return [(frame_of(scene, marker), marker.name) for marker in plain]
