"""What the performer did, and when: from timeline markers, or from a table."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..support.entries import spelt
from ..support.errors import CameraiError, within
from ..support.tables import Table

_MARKER = re.compile(r"event[\s:_-]+(.+)", re.IGNORECASE)
_NUMBERING = re.compile(r"[\s._-]+\d+$")
_NAMES = ("event", "name", "type", "action")
_WHEN = ("frame", "time", "seconds", "time_(s)", "time_s")


def event_of(marker: str) -> str | None:
    """The event that a marker such as "event: jump" stands for. Any other marker starts a segment, and gives None."""
    return category_of(found[1]) if (found := _MARKER.fullmatch(marker.strip())) else None


def category_of(marker: str) -> str:
    """A marker's category: its name without the number that tells "Fight 2" from "Fight 1"."""
    return spelt(_NUMBERING.sub("", marker.strip()))


def read_events(path: Path, first_frame: int, fps: float) -> Iterator[tuple[str, int]]:
    """The name and frame of each event in a table. A time is in seconds from `first_frame`."""
    with within(str(path)):
        table = Table.read(
            path, lambda names: all({*one} & {*names} for one in (_NAMES, _WHEN)), "event, and frame or time"
        )
        name = next(one for one in _NAMES if one in table.names)
        when = next(one for one in _WHEN if one in table.names)
        moments = table.numbers(when)
        frames = moments if when == "frame" else first_frame + moments * fps
        for place, event, frame in zip(table.rows, table.texts(name), frames, strict=True):
            if not event or np.isnan(frame):
                raise CameraiError(f"row {place} has no {when if event else name}")
            yield spelt(event), round(frame)
