"""Who speaks when, and which of two sources that both have speech holds the dialogue."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import runs
from ..scene.frame_runs import overlap

MARKERS = "markers"  # that source's name in a report

_LONGEST_PAUSE = 0.4  # seconds, within one line
_SHORTEST_LINE = 0.2  # seconds

_A_MARKED_LINE = 2.0  # seconds that a marker counts for at most, since nothing says when its line ends
_STRAY = 2.0  # seconds of speech in all, below which it may be a stray noise
_FAR_MORE = 2  # times as many turns, or as much speech
_FAR_LESS = 0.25  # times as much speech


class SpokenLine(NamedTuple):
    """A run of frames in which one actor speaks. Frames count from the first of the directed range, and lie in it."""

    actor: int  # an index into the cast
    start: int
    stop: int  # the first frame after the line


class Speech(NamedTuple):
    """The lines of a scene in the order of their starts. They may overlap."""

    lines: tuple[SpokenLine, ...] = ()
    source: str = ""  # a few words for the report, such as "two.vtt" or "sound strips"
    notes: tuple[str, ...] = ()  # sentences for the user


def within_range(span: range, frames: range) -> range:
    """The part of a span of the scene's frames that lies in the directed `frames`, counted from the first of those."""
    inside = overlap(span, frames)
    return range(inside.start - frames.start, inside.stop - frames.start)


def spoken_runs(active: np.ndarray, fps: float) -> list[range]:
    """The runs of true frames in (n,), with short gaps bridged and blips dropped."""
    lines: list[range] = []
    for start, stop in runs(active):
        if lines and start - lines[-1].stop <= _LONGEST_PAUSE * fps:
            lines[-1] = range(lines[-1].start, stop)
        else:
            lines.append(range(start, stop))
    return [line for line in lines if len(line) >= _SHORTEST_LINE * fps]


class _Extent(NamedTuple):
    speakers: int
    turns: int
    seconds: float


def better_of(trusted: Speech, other: Speech, fps: float) -> Speech:
    """The `trusted` source, unless the other has clearly more. The result has the notes of both, and one on this."""
    notes = (*trusted.notes, *other.notes)
    if not trusted.lines or not other.lines:
        return (trusted if trusted.lines else other)._replace(notes=notes)
    if _has_more(_extent_of(other, fps), _extent_of(trusted, fps), trusted.source == MARKERS):
        note = f"Speech is taken from {other.source}. The {trusted.source} have far less of it, and are passed over."
        return other._replace(notes=(*notes, note))
    if len(_frames_of(other) - _frames_of(trusted)) * _FAR_MORE < len(_frames_of(other)):
        return trusted._replace(notes=notes)  # they agree, as lip sync does with its recordings
    note = f"Speech is taken from {trusted.source}. What there is in {other.source} is passed over."
    return trusted._replace(notes=(*notes, note))


def is_thin(speech: Speech, actors: int, frames: range, fps: float) -> bool:
    """Whether a source has so little speech that another may hold the dialogue. Two markers are always enough."""
    if speech.source == MARKERS:
        return len(speech.lines) < min(actors, 2)
    extent = _extent_of(speech, fps)
    return extent.speakers < min(actors, 2) or _FAR_MORE * extent.seconds < len(frames) / fps


def _has_more(other: _Extent, trusted: _Extent, is_marked: bool) -> bool:
    if other.seconds < _FAR_LESS * trusted.seconds:
        return False
    if other.speakers > trusted.speakers:
        return True
    if is_marked or (other.speakers < trusted.speakers and trusted.seconds >= _STRAY):
        return False
    return other.turns >= _FAR_MORE * trusted.turns or other.seconds > _FAR_MORE * trusted.seconds


def _frames_of(speech: Speech) -> set[tuple[int, int]]:
    return {(line.actor, frame) for line in speech.lines for frame in range(line.start, line.stop)}


def _extent_of(speech: Speech, fps: float) -> _Extent:
    seconds = [(line.stop - line.start) / fps for line in speech.lines]
    if speech.source == MARKERS:
        seconds = [min(own, _A_MARKED_LINE) for own in seconds]
    actors = [line.actor for line in speech.lines]
    return _Extent(len(set(actors)), len(list(groupby(actors))), sum(seconds))
