"""Writes an edit in the formats that editors read: an OpenTimelineIO timeline, a CMX 3600 EDL, or a shot table."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..support.destinations import seen_from
from ..support.errors import CameraiError
from ..support.files import writing
from ..support.tables import as_text, csv_text
from .edit import Clip, Edit, Event

METADATA_FORMAT = 1

# What an EDL can hold.
_MOST_EVENTS = 999
_HIGHEST_BASE = 60
_HOURS = 24
_LONGEST_TITLE = 70
_ADVICE = "export an .otio file instead"

_TIMECODES = ("source_in", "source_out", "record_in", "record_out")


@contextmanager
def writing_edit(edit: Edit, paths: Sequence[Path]) -> Iterator[None]:
    """Writes the files now, and puts them at their paths once the block has ended well. Each is of the `FORMATS`."""
    with ExitStack() as files:
        for path in paths:
            files.enter_context(writing(path, FORMATS[path.suffix.lower()](edit, path)))
        yield


def _otio_text(edit: Edit, _path: Path) -> str:
    """The text of an OpenTimelineIO timeline with one video track. Its time is the scene's frame.

    Each object is in the first version of its schema, which every reader upgrades.
    """
    clips = [_clip(edit, event) for event in edit.events]
    track = _schema("Track", name="V1", kind="Video", children=clips)
    timeline = _schema(
        "Timeline",
        name=edit.title,
        metadata={"camerai": {"version": METADATA_FORMAT}},
        global_start_time=_time(edit.frames.start, edit.rate.fps),
        tracks=_schema("Stack", name="tracks", children=[track]),
    )
    return json.dumps(timeline, indent=4, ensure_ascii=False) + "\n"


def _clip(edit: Edit, event: Event) -> dict[str, Any]:
    fps = edit.rate.fps
    facts = {name: getattr(event, name) for name in ("camera", "subject", "size", "lens", "mount", "verdict", "reason")}
    return _schema(
        "Clip",
        name=event.camera,
        metadata={"camerai": {"first": event.frames[0], "last": event.frames[-1], **facts}},
        source_range=_range(edit.source_of(event), fps),
        media_reference=_media(event.clip, fps) if event.clip else _schema("MissingReference", name=event.camera),
    )


def _media(clip: Clip, fps: float) -> dict[str, Any]:
    path = clip.files.path.absolute()
    available = _range(range(clip.start, clip.start + len(clip.frames)), fps)
    if clip.files.is_movie:
        return _schema("ExternalReference", name=path.name, target_url=path.as_uri(), available_range=available)
    prefix, digits, suffix = clip.files.numbering
    return _schema(
        "ImageSequenceReference",
        name=path.name,
        target_url_base=f"{path.parent.as_uri()}/",
        name_prefix=prefix,
        name_suffix=suffix,
        start_frame=clip.start,
        frame_step=1,
        rate=fps,
        frame_zero_padding=digits,
        missing_frame_policy="error",
        available_range=available,
    )


def _range(frames: range, fps: float) -> dict[str, Any]:
    return _schema("TimeRange", start_time=_time(frames.start, fps), duration=_time(len(frames), fps))


def _time(frames: int, fps: float) -> dict[str, Any]:
    return _schema("RationalTime", rate=fps, value=float(frames))


def _schema(schema: str, **fields: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": f"{schema}.1", **fields}


def _edl_text(edit: Edit, path: Path) -> str:
    """The text of a CMX 3600 edit decision list at the path, with one event of picture for each shot."""
    _check_fits_an_edl(edit)
    counting = "DROP FRAME" if edit.rate.dropped else "NON-DROP FRAME"
    lines = [f"TITLE: {_on_one_line(edit.title)[:_LONGEST_TITLE]}", f"FCM: {counting}"]
    cameras = list(dict.fromkeys(event.camera for event in edit.events))
    for place, event in enumerate(edit.events, 1):
        # A reel has at most eight letters and digits, so the names themselves go in comments.
        reel = f"SH{event.number:03}" if event.clip else f"CAM{cameras.index(event.camera) + 1:03}"
        lines += ["", f"{place:03}  {reel:8} V     C        {' '.join(edit.timecodes(event))}"]
        lines += [f"* {_on_one_line(comment)}" for comment in _comments(event, path)]
    return "\r\n".join([*lines, ""])


def _check_fits_an_edl(edit: Edit) -> None:
    rate = edit.rate
    if not 0 < rate.base <= _HIGHEST_BASE:
        raise CameraiError(f"an EDL has no timecode for {rate.fps:.6g} frames a second; {_ADVICE}")
    if len(edit.events) > _MOST_EVENTS:
        raise CameraiError(f"an EDL holds {_MOST_EVENTS} shots, and this edit has {len(edit.events):,}; {_ADVICE}")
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


def _shot_table_text(edit: Edit, path: Path) -> str:
    """The text of a shot table at the path: CSV, with a row for each shot."""
    rows = [_row(edit, event, path) for event in edit.events]
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


def _row(edit: Edit, event: Event, path: Path) -> dict[str, str]:
    timecodes = edit.timecodes(event) if edit.rate.base else [""] * len(_TIMECODES)
    return {
        "shot": str(event.number),
        "first": str(event.frames[0]),
        "last": str(event.frames[-1]),
        "frames": str(len(event.frames)),
        **dict(zip(_TIMECODES, timecodes, strict=True)),
        "camera": as_text(event.camera),
        "subject": as_text(event.subject),
        "size": event.size,
        "lens": "" if event.lens is None else f"{event.lens:g}",
        "mount": event.mount,
        "verdict": event.verdict,
        "reason": as_text(event.reason),
        "clip": as_text(seen_from(path.parent, event.clip.file)) if event.clip else "",
    }


FORMATS = {".otio": _otio_text, ".edl": _edl_text, ".csv": _shot_table_text}
