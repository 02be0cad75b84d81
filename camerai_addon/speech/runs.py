"""Joins the frames in which a voice or a mouth is active into runs as long as lines."""

import numpy as np

_LONGEST_PAUSE = 0.4  # seconds, within one line
_SHORTEST_LINE = 0.2  # seconds


def runs_of(active: np.ndarray, fps: float) -> list[range]:
    """The runs of true frames in (n,), with short gaps bridged and blips dropped."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)).tolist()
    runs: list[range] = []
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        if runs and start - runs[-1].stop <= _LONGEST_PAUSE * fps:
            runs[-1] = range(runs[-1].start, stop)
        else:
            runs.append(range(start, stop))
    return [run for run in runs if len(run) >= _SHORTEST_LINE * fps]
