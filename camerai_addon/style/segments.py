"""A take's segments and events, the table with a row for each segment, and what a predictor knows on entering one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from ..geometry.arrays import Floats
from ..scene.excerpt import Excerpt
from ..shot.profile import SPEEDS
from ..shot.zones import NO_ZONE, Period
from ..support.entries import as_seen, line, spelt
from ..support.errors import CameraiError, within
from ..support.tables import Table

LOOK = "look_"
EVENT = "event_"
COUNT = "count_"
ESTIMATE = "estimate"  # in the column `attention`, where no gaze was recorded
ANYWHERE = "anywhere"  # the category of what is in no zone
MOST_ROWS = 100_000
MOST_COLUMNS = 100
MOST_CATEGORIES = 50
_REQUIRED = ("take", "segment", "zone", "speed", "look_target", "look_distant")
_MOST = 1e9  # events or subjects in a segment
_LIMITS = {LOOK: (0.0, 1.0), EVENT: (-_MOST, _MOST), COUNT: (0.0, _MOST)}

_MARKER = re.compile(r"event[\s:_-]+(.+)", re.IGNORECASE)
_NUMBERING = re.compile(r"[\s._-]+\d+$")
# The columns that a table of events may have.
_NAMES = ("event", "name", "type", "action")
_WHEN = ("frame", "time", "seconds", "time_(s)", "time_s")

Row = Mapping[str, str | float]


@dataclass(frozen=True)
class Segments:
    """The table's rows, in order of time within each take. `numbers` has each column (n,), with NaN for a blank."""

    takes: np.ndarray
    zones: np.ndarray
    numbers: Mapping[str, Floats]
    is_estimate: bool = False

    @classmethod
    def read(cls, path: Path) -> Self:
        with within(str(path)):
            table = _table(path)
            limits = {"speed": (0.0, SPEEDS[1])}
            for kind, own in _LIMITS.items():
                limits |= {name: own for name in table.names if name.startswith(kind) and name != kind}
            zones = np.array([spelt(zone) for zone in table.texts("zone")], object)
            _check_size(table, len(limits), len(set(zones)))
            for place, zone in zip(table.rows, zones, strict=True):
                line(f"row {place}: zone", zone, may_be_empty=True)
            takes = np.array(_takes(table), object)
            order = _order(table)
            numbers = {name: table.numbers(name, own)[order] for name, own in limits.items()}
            is_estimate = "attention" in table.names and ESTIMATE in map(spelt, table.texts("attention"))
            return cls(takes[order], np.where(takes == "", "", zones)[order], numbers, is_estimate)

    def of(self, category: str) -> Self:
        """The rows of one category, without the columns that are blank in all of them."""
        ours = self.zones == category
        numbers = {name: values[ours] for name, values in self.numbers.items()}
        numbers = {name: values for name, values in numbers.items() if name in _REQUIRED or np.isfinite(values).any()}
        return replace(self, takes=self.takes[ours], zones=self.zones[ours], numbers=numbers)

    def named(self, *kinds: str) -> list[str]:
        return sorted(name for name in self.numbers if name.startswith(kinds))


def add_take(path: Path, rows: Sequence[Row]) -> int:
    """Puts a take's rows in the table, which is made if need be. Returns how many of the same take they replace."""
    table = existing_table(path)
    names = list(dict.fromkeys([*table.names, *rows[0]]))[len(set(table.names)) :]
    takes = dict(zip(table.rows, _takes(table), strict=True)) if table.rows else {}

    def absent(name: str) -> str | float:  # what was never recorded did not happen
        return 0 if name.startswith((LOOK, EVENT, COUNT)) else ""

    padding = [table.cell(absent(name)) for name in names]
    kept = [cells + padding for place, cells in table.rows.items() if takes[place] != as_seen(str(rows[0]["take"]))]
    new = [[table.cell(row.get(name, absent(name))) for name in table.names + names] for row in rows]
    replace(table, header=table.header + names, rows=dict(enumerate(kept + new))).write(path)
    return len(table.rows) - len(kept)


def existing_table(path: Path) -> Table:
    with within(str(path)):
        return _table(path) if path.exists() and path.stat().st_size else Table([], {})


def _table(path: Path) -> Table:
    table = Table.read(path, lambda names: len({*_REQUIRED} & {*names}) > 2, ", ".join(_REQUIRED))
    if missing := [name for name in _REQUIRED if name not in table.names]:
        raise CameraiError(f"the header, in row {len(table.preamble) + 1}, lacks the column {', '.join(missing)}")
    return table


def _takes(table: Table) -> list[str]:
    return [as_seen(take) for take in table.texts("take")]


def _check_size(table: Table, columns: int, categories: int) -> None:
    if not table.rows:
        raise CameraiError("it has no rows under its header")
    sizes = {"rows": (len(table.rows), MOST_ROWS), "columns of numbers": (columns, MOST_COLUMNS)}
    for what, (size, limit) in (sizes | {"zone categories": (categories, MOST_CATEGORIES)}).items():
        if size > limit:
            raise CameraiError(f"it has {size:,} {what}, and the most is {limit:,}")


def _order(table: Table) -> list[int]:
    """The rows in order of take and segment number, however the table is sorted. Named segments keep their order."""
    takes = _takes(table)
    places = list(table.rows)
    try:
        segments = np.nan_to_num(table.numbers("segment"), nan=np.inf).tolist()
    except CameraiError:
        segments = places
    seen: dict[tuple[str, float], int] = {}
    for take, segment, place in zip(takes, segments, places, strict=True):
        if take and segment < np.inf and seen.setdefault((take, segment), place) != place:
            raise CameraiError(f"rows {seen[take, segment]} and {place} are both segment {segment:g} of take {take!r}")
    return sorted(range(len(takes)), key=lambda index: (takes[index], segments[index]))


def segments_of(excerpt: Excerpt, periods: Sequence[Period]) -> Iterator[tuple[Period, str, dict[str, float]]]:
    """The periods, split again at the take's breaks. Each has its category, its events and what its zone holds."""
    breaks = np.array(excerpt.breaks, int)
    for period in periods:
        for start, stop in pairwise(
            [period.start, *breaks[(breaks > period.start) & (breaks < period.stop)], period.stop]
        ):
            inside = (
                np.ones(len(excerpt.subjects), bool) if period.zone == NO_ZONE else excerpt.zones[period.zone][:, start]
            )
            facts = {EVENT + name: float(counts[start:stop].sum()) for name, counts in excerpt.events.items()}
            for role, members in list(excerpt.roles.items())[1:]:
                facts[COUNT + role] = sum(bool(inside[one] and excerpt.subjects[one].present[start]) for one in members)
            yield period._replace(start=int(start), stop=int(stop)), period.stage.category or ANYWHERE, facts


def inputs_of(features: Sequence[str], columns: Mapping[str, Floats], count: int) -> Floats:
    """A predictor's inputs (count, i) for a take's segments of one category, in order. The first has no history.

    A count is the segment's own. An event gives two inputs: the last segment's, and the mean of all earlier ones.
    """
    inputs: list[Floats] = []
    for name in features:
        values = np.asarray(columns.get(name, np.zeros(count)))
        earlier = np.append(0, values[:-1])
        inputs += [values] if name.startswith(COUNT) else [earlier, earlier.cumsum() / np.arange(count).clip(1)]
    return np.reshape(inputs, (-1, count)).T.astype(np.float32)


def owners_of(features: Sequence[str]) -> list[str]:
    """The feature that each input belongs to."""
    return [name for name in features for _ in range(1 if name.startswith(COUNT) else 2)]


def event_of(marker: str) -> str | None:
    """The event that a marker such as "event: jump" stands for. Any other marker starts a segment, and gives None."""
    return category_of(found[1]) if (found := _MARKER.fullmatch(marker.strip())) else None


def category_of(marker: str) -> str:
    """A marker's category: its name without the number that tells "Fight 2" from "Fight 1"."""
    return spelt(_NUMBERING.sub("", marker.strip()))


def read_events(path: Path, first_frame: int, fps: float) -> Iterator[tuple[str, int]]:
    """The name and frame of each event in a table. A time is in seconds from `first_frame`."""
    with within(str(path)):
        table = Table.read(
            path, lambda names: all({*one} & {*names} for one in (_NAMES, _WHEN)), "event, and frame or time"
        )
        name = next(one for one in _NAMES if one in table.names)
        when = next(one for one in _WHEN if one in table.names)
        moments = table.numbers(when)
        frames = moments if when == "frame" else first_frame + moments * fps
        for place, event, frame in zip(table.rows, table.texts(name), frames, strict=True):
            if not event or np.isnan(frame):
                raise CameraiError(f"row {place} has no {when if event else name}")
            yield spelt(event), round(frame)
