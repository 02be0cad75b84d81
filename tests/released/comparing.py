"""Compares what a release had with what there is now. A later version may add keys, but must keep the old ones."""

import json
import math
from collections.abc import Mapping
from numbers import Real

import bpy

SINGLE_PRECISION = 1e-6  # Blender's, as a share of a value
MEASURED = 0.02  # for figures that come from rays and samples: a share of a value, or an amount near zero

_MISSING = object()


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def without(table, *keys):
    return {key: value for key, value in table.items() if key not in keys}


def differences(released, today, tolerance=SINGLE_PRECISION, place=""):
    """A line for each value of `released`, which is JSON data, that `today` lacks or has otherwise.

    A key may be an attribute of `today`. An object, collection or action of Blender's is compared by its name.
    """
    if today is _MISSING:
        return [f"{place} is missing"]
    if isinstance(today, bpy.types.ID) and not isinstance(released, dict):
        today = today.name

    found = []
    if isinstance(released, dict):
        for key, value in released.items():
            found += differences(value, _entry(today, key), tolerance, f"{place}.{key}")
    elif isinstance(released, list) and _is_list_of(len(released), today):
        for index, value in enumerate(released):
            found += differences(value, today[index], tolerance, f"{place}[{index}]")
    elif not _is_same(released, today, tolerance):
        found.append(f"{place} was {released!r}, and is {today!r}")
    return found


def layout(data, place=""):
    """Each key in some JSON data, with the kind of its value, as lines such as ".problems[].first: number"."""
    lines = {f"{place}: {_kind(data)}"}
    if isinstance(data, dict):
        for key, value in data.items():
            lines |= layout(value, f"{place}.{key}")
    if isinstance(data, list):
        for value in data:
            lines |= layout(value, f"{place}[]")
    return lines


def _entry(holder, key):
    if isinstance(holder, Mapping | bpy.types.bpy_prop_collection):
        return holder.get(key, _MISSING)
    return getattr(holder, key, _MISSING)


def _is_list_of(length, value):
    if isinstance(value, str | Mapping) or not hasattr(value, "__len__"):
        return False
    return len(value) == length


def _is_same(released, today, tolerance):
    if _kind(released) != _kind(today):
        return False
    if isinstance(released, float):
        return math.isclose(released, today, rel_tol=tolerance, abs_tol=tolerance)
    return released == today


def _kind(value):
    if isinstance(value, Real) and not isinstance(value, bool):
        return "number"
    return type(value).__name__
