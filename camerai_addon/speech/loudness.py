"""Who speaks when, from how loud each actor's recording is."""

from itertools import permutations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import runs
from .speech import SpokenLine, spoken_runs

_SILENT = 1e-4  # of full scale, which is -80 dB
_FLOOR_PERCENTILE = 10  # of a recording's levels: its noise floor
_ONE_BREATH = 1.0  # seconds; a shorter sound may have no pause in which its noise floor shows
_ABOVE_FLOOR = 2.5  # times the noise floor, or 8 dB, from which a sound may be speech
_BELOW_PEAK = 0.05  # times the peak, or -26 dB, under which it is breath or rustle
_SYLLABLE = 0.2  # seconds; a peak must last for most of that, so that a click is none
_LOUD = 0.3  # times the peak, from which a recording's bleed into another is measured
_BLEED_PERCENTILE = 10  # of the other's share of that level: the part of it that is always there
_ABOVE_BLEED = 2.0  # times the bleed, or 6 dB, from which a sound is the actor's own
_ECHO = 0.1  # seconds by which bleed may be early or late


def lines_from_loudness(levels: np.ndarray, fps: float) -> list[SpokenLine]:
    """`levels` is (actors, n): the root mean square of each actor's sound in each frame, and NaN where none plays."""
    heard = np.nan_to_num(levels)
    peaks = [np.median(_windows(level, _SYLLABLE / 2 * fps), axis=1).max() for level in heard]
    thresholds = [_threshold(level, peak, fps) for level, peak in zip(levels, peaks, strict=True)]
    active = heard > np.array(thresholds)[:, None]

    sounding = np.flatnonzero(active.any(axis=1)).tolist()
    shares = {}
    for source, into in permutations(sounding, 2):
        loud = heard[source] > _LOUD * peaks[source]
        shares[source, into] = np.percentile(heard[into, loud] / heard[source, loud], _BLEED_PERCENTILE)
    for (source, into), share in shares.items():
        # Where only one actor speaks, each recording is a copy of the other, and the louder one is the voice.
        is_copy = share * shares[into, source] * _ABOVE_BLEED**2 >= 1
        if not (is_copy and share >= shares[into, source]):
            bleed = share * _windows(heard[source], _ECHO * fps).max(axis=1)
            active[into] &= heard[into] > _ABOVE_BLEED * bleed

    lines = [
        SpokenLine(actor, run.start, run.stop) for actor, own in enumerate(active) for run in spoken_runs(own, fps)
    ]
    return sorted(lines, key=lambda line: line.start)


def _threshold(level: np.ndarray, peak: float, fps: float) -> float:
    sounds = [level[start:stop] for start, stop in runs(np.isfinite(level)) if stop - start > _ONE_BREATH * fps]
    floor = float(np.percentile(np.concatenate(sounds), _FLOOR_PERCENTILE)) if sounds else 0.0
    return max(_SILENT, _ABOVE_FLOOR * floor, _BELOW_PEAK * peak)


def _windows(level: np.ndarray, reach: float) -> np.ndarray:
    """For each frame, the levels within `reach` frames of it: (n, window)."""
    frames = round(reach)
    return sliding_window_view(np.pad(level, frames), 2 * frames + 1)
