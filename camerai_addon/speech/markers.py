"""Who speaks when, from markers named "Ana", "Ana: Hello" or "silence"."""

from bisect import bisect_right
from collections.abc import Iterable

from ..support.entries import spelt
from .names import HOW_TO_MAP, CastNames
from .speech import Line, Speech, clipped
from .turns import name_before_colon

_SILENCE = "silence"


def speech_from_markers(markers: Iterable[tuple[int, str]], names: CastNames, frames: range) -> Speech:
    """Each marker is a frame and a name. An actor speaks from theirs until the next that is about speech."""
    starts: set[tuple[int, int]] = set()  # a frame and an actor
    stops = {frames.stop}
    strangers = []
    for frame, title in markers:
        label, _ = name_before_colon(title, names)
        actors = names.called(label or title)
        starts.update((frame, actor) for actor in actors)
        if actors or label or spelt(title) == _SILENCE:
            stops.add(frame)
        if label and not actors and frame in frames:
            strangers.append(label)

    ends = sorted(stops)
    lines = []
    for frame, actor in sorted(starts):
        if frame < frames.stop and (inside := clipped(range(frame, ends[bisect_right(ends, frame)]), frames)):
            lines.append(Line(actor, inside.start, inside.stop))
    notes = [f"On the markers, the {names.unmatched('name', strangers)}. {HOW_TO_MAP}."] if strangers else []
    return Speech(tuple(lines), "markers", tuple(notes))
