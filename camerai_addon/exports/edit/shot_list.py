"""The shot table: CSV, for a spreadsheet."""

from pathlib import Path

from ...support.destinations import seen_from
from ...support.tables import as_text, csv_text
from .edit import Edit, Event

_TIMECODES = ("source_in", "source_out", "record_in", "record_out")


def shot_table_text(edit: Edit, path: Path) -> str:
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
