"""Who speaks when, from markers named "Ana", "Ana: Hello" or "silence"."""

from bisect import bisect_right
from collections.abc import Iterable

from ..support.entries import spelt
from .cues import plain
from .labels import is_guess, label_of_marker
from .names import HOW_TO_MAP, CastNames, listed
from .speech import MARKERS, Speech, SpokenLine, within_range

_SILENCE = "silence"


def speech_from_markers(markers: Iterable[tuple[int, str]], names: CastNames, frames: range) -> Speech:
    """Each marker is a frame and a name. An actor speaks from theirs until the next that is about speech."""
    starts: set[tuple[int, int]] = set()  # a frame and an actor
    stops = {frames.stop}
    unread = []  # labels that start no line
    for frame, title in markers:
        label = label_of_marker(plain(title), names)
        is_sure = label is not None and label.is_clear and not is_guess(label.name, names)
        actors = names.in_label(label.name) if label and is_sure else []
        starts.update((frame, actor) for actor in actors)
        if is_sure or spelt(title) == _SILENCE:
            stops.add(frame)
        if label and not actors and frame in frames:
            unread.append(label.name)

    ends = sorted(stops)
    lines = []
    for frame, actor in sorted(starts):
        if frame < frames.stop and (inside := within_range(range(frame, ends[bisect_right(ends, frame)]), frames)):
            lines.append(SpokenLine(actor, inside.start, inside.stop))
    note = f"Markers with {listed(list(dict.fromkeys(unread)))} start no line. Is that an actor? {HOW_TO_MAP}."
    return Speech(tuple(lines), MARKERS, (note,) if unread else ())
