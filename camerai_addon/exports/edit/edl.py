"""An edit decision list in the CMX 3600 format."""

from pathlib import Path

from ...support.destinations import seen_from
from ...support.errors import CameraiError
from .edit import Edit, Event

_MOST_EVENTS = 999
_HIGHEST_BASE = 60
_HOURS = 24
_LONGEST_TITLE = 70
_ADVICE = "export an .otio file instead"


def edl_text(edit: Edit, path: Path) -> str:
    """The text of a CMX 3600 edit decision list at the path, with one event of picture for each shot."""
    _check(edit)
    counting = "DROP FRAME" if edit.rate.dropped else "NON-DROP FRAME"
    lines = [f"TITLE: {_on_one_line(edit.title)[:_LONGEST_TITLE]}", f"FCM: {counting}"]
    cameras = list(dict.fromkeys(event.camera for event in edit.events))
    for place, event in enumerate(edit.events, 1):
        # A reel has at most eight letters and digits, so the names themselves go in comments.
        reel = f"SH{event.number:03}" if event.clip else f"CAM{cameras.index(event.camera) + 1:03}"
        lines += ["", f"{place:03}  {reel:8} V     C        {' '.join(edit.timecodes(event))}"]
        lines += [f"* {_on_one_line(comment)}" for comment in _comments(event, path)]
    return "\r\n".join([*lines, ""])


def _check(edit: Edit) -> None:
    rate = edit.rate
    if not 0 < rate.base <= _HIGHEST_BASE:
        raise CameraiError(f"an EDL has no timecode for {rate.fps:.6g} frames a second; {_ADVICE}")
    if len(edit.events) > _MOST_EVENTS:
        raise CameraiError(f"an EDL holds {_MOST_EVENTS} shots, and this cut has {len(edit.events):,}; {_ADVICE}")
    if edit.frames.stop + edit.lead >= _HOURS * rate.hour:
        raise CameraiError(f"an EDL's timecode ends at {_HOURS} hours, before frame {edit.frames[-1]}; {_ADVICE}")


def _comments(event: Event, path: Path) -> list[str]:
    if not event.clip:
        return [f"FROM CLIP NAME: {event.camera}"]
    file = event.clip.file
    return [f"FROM CLIP NAME: {file.name}", f"SOURCE FILE: {seen_from(path.parent, file)}", f"CAMERA: {event.camera}"]


def _on_one_line(text: str) -> str:
    """The format has no way to quote a line break, and what follows one would be read as an event."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
