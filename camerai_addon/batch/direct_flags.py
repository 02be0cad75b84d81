"""The flags of `camerai direct` that a bake does not have. The command line reads them, and so does a batch."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..shot.shot import check_frames
from ..shot.treatment import Note, Treatment
from ..support.entries import flag, is_whole_number, pairs
from ..support.errors import CameraiError

KEYS = (
    "cast",
    "speech",
    "speech_offset",
    "voice",
    "pace",
    "style",
    "focus",
    "show",
    "size",
    "lock_shot",
    "lock_cut",
    "offer",
    "clear_notes",
)


def checked(key: str, value: Any) -> Any:
    """Checks a job's value for one of the `KEYS`, and gives it in one form."""
    if key == "clear_notes":
        return flag(key, value)
    if key in ("speech_offset", "pace", "style", "focus"):
        return getattr(Treatment(**{key: value}), key)
    if key == "voice":
        return [f"{name}={actor}" for name, actor in voices_from(pairs(key, value)).items()]
    if key in ("show", "size"):
        notes_from({key: pairs(key, value)})
        return pairs(key, value)
    values = value if isinstance(value, list) else [value]
    if key == "cast":
        return Treatment(cast=values).cast
    if key == "offer":
        return Treatment(offered=values).offered
    if not all(map(is_whole_number, values)):
        raise CameraiError(f"{key} must be a frame or a list of frames, not {value!r}")
    return values


def voices_from(lines: Sequence[str]) -> dict[str, str]:
    return dict(_pair("voice", "NAME=ACTOR", pair) for pair in lines)


def notes_from(given: Mapping[str, Any]) -> list[Note]:
    """The notes that need no scene. `given` has the flags by name; one that was not given is missing or None."""
    notes = [Note(frames=(frame, frame), cut=True) for frame in given.get("lock_cut") or ()]
    for pair in given.get("show") or ():
        frames, actor = _pair("show", "A:B=ACTOR", pair)
        notes.append(Note(frames=check_frames(frames), actor=actor))
    for pair in given.get("size") or ():
        frames, size = _pair("size", "A:B=SIZE", pair)
        notes.append(Note(frames=check_frames(frames), size=size))
    return notes


def _pair(name: str, form: str, text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not (key.strip() and value.strip()):
        raise CameraiError(f"--{name} must be {form}, not {text!r}")
    return key.strip(), value.strip()
