"""Who speaks when."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import runs
from ..scene.frame_runs import overlap

MARKERS = "markers"  # that source's name in a report

_LONGEST_PAUSE = 0.4  # seconds, within one line
_SHORTEST_LINE = 0.2  # seconds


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


def spoken_runs(active: np.ndarray, fps: float) -> list[range]:
    """The runs of true frames in (n,), with short gaps bridged and blips dropped."""
    lines: list[range] = []
    for start, stop in runs(active):
        if lines and start - lines[-1].stop <= _LONGEST_PAUSE * fps:
            lines[-1] = range(lines[-1].start, stop)
        else:
            lines.append(range(start, stop))
    return [line for line in lines if len(line) >= _SHORTEST_LINE * fps]
