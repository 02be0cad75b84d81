"""The flags of `camerai direct` that take more than one value. The command line reads them, and so does a batch."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..shot.shot import check_frames
from ..shot.treatment import Note
from ..support.errors import CameraiError


def voices_from(pairs: Sequence[str]) -> dict[str, str]:
    return dict(_pair("voice", "NAME=ACTOR", pair) for pair in pairs)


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


def _pair(flag: str, form: str, text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not (key.strip() and value.strip()):
        raise CameraiError(f"--{flag} must be {form}, not {text!r}")
    return key.strip(), value.strip()
