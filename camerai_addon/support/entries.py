"""Checks on what users type into a profile, a zone or a job. Each message names the key and what is allowed."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, cast

from .errors import CameraiError, within

_NOT_IN_A_LINE = re.compile(r"[\x00-\x1f\x80-\x9f\u2028\u2029\ud800-\udfff]")  # controls, breaks and surrogates


@lru_cache(4096)  # each load of a saved shot spells the same few hundred words
def spelt(word: str) -> str:
    """One spelling for a name in any letter case, with spaces, hyphens or underscores."""
    return re.sub(r"[ _-]+", "_", as_seen(word).strip()).casefold()


def as_seen(name: str) -> str:
    """One spelling for names that look the same: with any kind of space, and with accents composed or not."""
    return re.sub(r"\s", " ", unicodedata.normalize("NFC", name))


def is_whole_number(value: Any) -> bool:
    """Whether a value is an integer, and not True or False, which Python counts as integers too."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def table_of(table: Any, allowed: Collection[str]) -> dict[str, Any]:
    """The table with its keys spelt one way, all of them allowed."""
    if not isinstance(table, Mapping):
        raise CameraiError(f"expected a table of keys and values, not {table!r}")
    entries: dict[str, Any] = {}
    for key, value in table.items():
        if (name := spelt(str(key))) not in allowed:
            raise CameraiError(f"unknown key {key!r}{offer(name, allowed)}; the keys here are {', '.join(allowed)}")
        if name in entries:
            raise CameraiError(f"the key {key!r} is given twice")
        entries[name] = value
    return entries


def each_of(noun: str, tables: Any, read: Callable[[Any], Any]) -> tuple[Any, ...]:
    """What `read` makes of each table in a list. An error names the one at fault, as in "zone 2"."""
    if not isinstance(tables, list | tuple):
        raise CameraiError(f"{noun}s must be a list, not {tables!r}")
    made = []
    for place, table in enumerate(tables, 1):
        with within(f"{noun} {place}"):
            made.append(read(table))
    return tuple(made)


def choice(key: str, value: Any, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or spelt(value) not in allowed:
        given = "and is missing" if value is None else f"not {value!r}"
        raise CameraiError(f"{key} must be one of {', '.join(allowed)}, {given}")
    return spelt(value)


def number(key: str, value: Any, limits: tuple[float, float], unit: str = "") -> float:
    low, high = limits
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= cast(float, value) <= high:
        raise CameraiError(f"{key} must be a number from {low:g} to {high:g}{unit}, not {value!r}")
    return float(value)


def flag(key: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise CameraiError(f"{key} must be true or false, without quotes, not {value!r}")
    return value


def line(key: str, value: Any, may_be_empty: bool = False) -> str:
    if not isinstance(value, str) or not (value.strip() or may_be_empty):
        raise CameraiError(f"{key} must be one line of text in quotes, not {value!r}")
    if found := _NOT_IN_A_LINE.search(value):
        raise CameraiError(f"{key} must be one line of text, and {value!r} has the control character {found[0]!r}")
    return value


def pairs(key: str, value: Any) -> list[str]:
    """Lines such as "partner=Ben", from a table, a list of such lines, or just one."""
    lines = [f"{name}={one}" for name, one in value.items()] if isinstance(value, dict) else value
    return [line(key, one) for one in (lines if isinstance(lines, list) else [lines])]


def offer(name: str, names: Iterable[str]) -> str:
    """The end of a message about a name that is not among `names`."""
    by_spelling = {one.casefold(): one for one in names}
    nearest = get_close_matches(name.casefold(), by_spelling, cutoff=0.55)
    return f"; the nearest names are {', '.join(repr(by_spelling[key]) for key in nearest)}" if nearest else ""
