"""Who speaks when."""

from typing import NamedTuple

from ..scene.frame_runs import overlap


class Line(NamedTuple):
    """A run of frames in which one actor speaks. Frames count from the first of the directed range, and lie in it."""

    actor: int  # an index into the cast
    start: int
    stop: int  # the first frame after the line


class Speech(NamedTuple):
    """The lines of a scene in the order of their starts. They may overlap."""

    lines: tuple[Line, ...] = ()
    source: str = ""  # a few words for the report, such as "two.vtt" or "sound strips"
    notes: tuple[str, ...] = ()  # sentences for the user


def clipped(span: range, frames: range) -> range:
    """The part of a span of the scene's frames that lies in the directed `frames`, counted from the first of those."""
    inside = overlap(span, frames)
    return range(inside.start - frames.start, inside.stop - frames.start)
