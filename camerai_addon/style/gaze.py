"""An eye tracker's export, and the fixations and smooth pursuits in it."""

import re
from dataclasses import dataclass
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, length, runs
from ..support.entries import spelt
from ..support.errors import CameraiError, within
from ..support.tables import Table

RATE = 60.0  # samples a second, whatever the tracker's own
SCREEN_WIDTH = 45.0  # degrees that the picture is taken to span: a 24-inch monitor at arm's length
_SACCADE = 60.0  # degrees a second, at most, in a pursuit
_DRIFT = 4.0  # degrees a second, at most, in a fixation
_SHORTEST = 0.1  # seconds that a look must last
_LONGEST_GAP = 0.075  # seconds without samples that are bridged

_UNIT = r"(_?[(\[].*|_(ms|us|µs|ns|s|sec|seconds|px|norm))?"
_COLUMNS = {
    "time": re.compile(rf"(recording_|gaze_|system_|device_)?(time_?stamp|time|t){_UNIT}"),
    **{
        axis: re.compile(
            rf"(gaze_?(point_?|pos_?|position_?)?|norm_pos_|screen_|pos_|[bf]pog){axis}{_UNIT}|{axis}{_UNIT}"
        )
        for axis in "xy"
    },
}
_VIEWER = re.compile(
    r"(participant|subject|subj|respondent|viewer|observer|user|recording|(recording_)?session)"
    r"(_?(name|id|number|nr|no|label))?|pid"
)
_APART = 0.05  # of the picture: more than two eyes of one viewer differ by
_LEAST_RECORDING = 0.1  # of a table's samples, in order of time: fewer are taken for strays
_CONFIDENT = 0.6  # from 0 to 1
_INTERVALS = (0.0004, 0.4)  # seconds between two samples of any tracker, which is what tells the unit of time


@dataclass(frozen=True)
class Gaze:
    """Samples at `RATE`: seconds from the take's first frame (m,), and places in the picture (m, 2), from -1 to 1.

    `is_tracked` is false in a blink, and `is_looking` also in a saccade. `notes` say how the file was understood.
    """

    times: Floats
    places: Floats
    is_tracked: Bools
    is_looking: Bools
    notes: list[str]


class Screen(NamedTuple):
    """The picture's size in pixels as it was shown, and whether y was measured from its bottom."""

    width: int
    height: int
    from_bottom: bool = False


def read_gaze(path: Path, seconds: float, screen: Screen) -> Gaze:
    """Reads an eye tracker's table, for a take of so many seconds."""
    with within(str(path)):
        table = Table.read(path, lambda names: all(_columns(names)), "time, x and y")
        names = _columns(table.names)
        stamps, *axes = (table.numbers(name) for name in names)
        _check_one_viewer(table, stamps)
        _check_one_recording(table, stamps, axes[0])
        _check_one_place_at_a_time(stamps, axes[0])
        for name in {*table.names} & {"confidence", "bpogv", "fpogv"}:
            axes[0][table.numbers(name) < _CONFIDENT] = np.nan
        order = np.flatnonzero(np.isfinite(stamps))[np.unique(stamps[np.isfinite(stamps)], return_index=True)[1]]
        notes: list[str] = []
        times = _seconds(stamps[order], seconds, notes)
        places = np.column_stack(axes)[order]
        places = _in_picture(places, screen._replace(from_bottom=screen.from_bottom or "norm_pos" in names[2]), notes)
    ticks = np.arange(0, seconds, 1 / RATE)
    seen = np.isfinite(places).all(axis=1)
    places, is_tracked = _resampled(times[seen], places[seen], ticks, np.median(np.diff(times)))
    is_looking = _looks(places * [1, screen.height / screen.width] * SCREEN_WIDTH / 2, is_tracked, notes)
    return Gaze(ticks, places, is_tracked, is_looking, notes)


def _columns(names: list[str]) -> list[str]:
    return [next((name for name in names if pattern.fullmatch(name)), "") for pattern in _COLUMNS.values()]


def _check_one_viewer(table: Table, stamps: Floats) -> None:
    for name in filter(_VIEWER.fullmatch, table.names):
        texts = compress(table.texts(name), np.isfinite(stamps))  # a row without a time is a remark
        viewers = list({spelt(text): text for text in dict.fromkeys(texts) if text}.values())
        if len(viewers) > 1:
            raise CameraiError(
                f"its column {name} has both {viewers[0]!r} and {viewers[1]!r}; export each one's gaze to its own file"
            )


def _check_one_recording(table: Table, stamps: Floats, places: Floats) -> None:
    """Refuses two long runs of samples that cover the same time and differ, as those of two viewers do."""
    known = np.flatnonzero(np.isfinite(stamps))
    rising = np.split(known, np.flatnonzero(np.diff(stamps[known]) < 0) + 1)
    recordings = [rows for rows in rising if len(rows) > max(_LEAST_RECORDING * len(known), 1)]
    for first, second in pairwise(recordings):
        is_copy = np.array_equal(places[first], places[second], equal_nan=True)
        shared = min(stamps[first[-1]], stamps[second[-1]]) - max(stamps[first[0]], stamps[second[0]])
        if shared > np.ptp(stamps[second]) / 2 and not is_copy:
            row = list(table.rows)[second[0]]
            raise CameraiError(f"its time starts again in row {row}; export each recording to its own file")


def _check_one_place_at_a_time(stamps: Floats, places: Floats) -> None:
    """Refuses samples of which most share their time with another that is elsewhere."""
    known = np.isfinite(stamps) & np.isfinite(places)
    order = np.argsort(stamps[known])
    stamps = stamps[known][order]
    places = places[known][order]
    is_elsewhere = (np.diff(stamps) == 0) & (abs(np.diff(places)) > _APART * places.max(initial=0))
    samples_in_pairs = 2 * is_elsewhere.sum()
    if samples_in_pairs > len(stamps) / 2:
        raise CameraiError("it has two places for most of its times; export each viewer's gaze to its own file")


def _seconds(stamps: Floats, duration: float, notes: list[str]) -> Floats:
    if len(stamps) < 2:
        raise CameraiError("it has fewer than two samples")
    interval = np.median(np.diff(stamps))
    units = [unit for unit in (1, 1e-3, 1e-6, 1e-9) if _INTERVALS[0] <= interval * unit < _INTERVALS[1]]
    if not units:
        raise CameraiError(
            f"its samples are {interval:g} apart, which fits no unit of time from seconds to nanoseconds"
        )
    if 0 <= stamps[0] * units[0] < duration:
        return stamps * units[0]
    notes.append("The gaze has a clock of its own, so its first sample was taken to be at the first frame.")
    return (stamps - stamps[0]) * units[0]


def _in_picture(places: Floats, screen: Screen, notes: list[str]) -> Floats:
    """Places (m, 2) from -1 to 1. They are NaN where the eyes were lost: a blank, zeros, or a place off the screen."""
    places = np.where((places == 0).all(axis=1, keepdims=True), np.nan, places)
    known = places[np.isfinite(places).all(axis=1)]
    if len(known) and np.median(known.max(axis=1)) > 2:
        notes.append(f"The gaze is in pixels, which were taken to be of a {screen.width}x{screen.height} picture.")
        places = places / screen[:2]
    places = (2 * places - 1) * [1, 1 if screen.from_bottom else -1]
    is_on_screen = (abs(places) <= 1).all(axis=1)
    if not is_on_screen.any():
        raise CameraiError("none of its samples is both trusted and in the picture; for pixels, see --screen")
    return np.where(is_on_screen[:, None], places, np.nan)


def _resampled(times: Floats, places: Floats, ticks: Floats, interval: float) -> tuple[Floats, Bools]:
    """The places at the ticks, and which of those were tracked.

    A fast tracker's samples are averaged. A median of three then takes out lone strays, and keeps saccades sharp.
    """
    _, bins, counts = np.unique(np.rint(times * RATE), return_inverse=True, return_counts=True)
    times, *axes = (np.bincount(bins, values) / counts for values in (times, *places.T))
    places = np.column_stack([np.interp(ticks, times, axis) for axis in axes])
    padded = np.pad(places, [(1, 1), (0, 0)], "edge")
    after = np.searchsorted(times, ticks).clip(max=len(times) - 1)
    gaps = abs(times[after] - ticks) + abs(ticks - times[np.maximum(after - 1, 0)])
    return np.median([padded[:-2], places, padded[2:]], axis=0), gaps <= max(_LONGEST_GAP, 1.5 * interval)


def _looks(degrees: Floats, is_tracked: Bools, notes: list[str]) -> Bools:
    """Which samples are in a fixation or a pursuit. One speed sets saccades apart, and a lower one fixations."""
    speeds = length(np.gradient(degrees, axis=0)) * RATE if len(degrees) > 1 else np.zeros(len(degrees))
    is_looking = np.zeros(len(degrees), bool)
    pursuits = []
    for start, stop in runs(is_tracked & (speeds < _SACCADE)):
        if stop - start >= _SHORTEST * RATE:
            slopes = np.polyfit(np.arange(stop - start) / RATE, degrees[start:stop], 1)[0]
            is_looking[start:stop] = True
            pursuits.append(bool(length(slopes) > _DRIFT))
    counts = f"Fixations: {pursuits.count(False)}. Smooth pursuits: {pursuits.count(True)}."
    notes.append(f"The gaze covers {is_tracked.mean():.0%} of the take. {counts}")
    return is_looking
