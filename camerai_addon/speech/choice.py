"""Of two sources that both have speech, chooses the one that holds the dialogue."""

from itertools import groupby
from typing import NamedTuple

from .speech import MARKERS, Speech

_A_MARKED_LINE = 2.0  # seconds that a marker counts for at most, since nothing says when its line ends
_STRAY = 2.0  # seconds of speech in all, below which it may be a stray noise
_FAR_MORE = 2  # times as many turns, or as much speech
_FAR_LESS = 0.25  # times as much speech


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
