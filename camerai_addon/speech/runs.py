"""Joins the frames in which a voice or a mouth is active into runs as long as lines."""

import numpy as np

from ..geometry.arrays import runs

_LONGEST_PAUSE = 0.4  # seconds, within one line
_SHORTEST_LINE = 0.2  # seconds


def spoken_runs(active: np.ndarray, fps: float) -> list[range]:
    """The runs of true frames in (n,), with short gaps bridged and blips dropped."""
    lines: list[range] = []
    for start, stop in runs(active):
        if lines and start - lines[-1].stop <= _LONGEST_PAUSE * fps:
            lines[-1] = range(lines[-1].start, stop)
        else:
            lines.append(range(start, stop))
    return [line for line in lines if len(line) >= _SHORTEST_LINE * fps]
