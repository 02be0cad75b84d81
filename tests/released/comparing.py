"""Compares what a release had with what there is now. A later version may add keys, but must keep the old ones."""

import csv
import json
import math
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

import bpy

HERE = Path(__file__).parent
RELEASES = ("v0_1_0", "b0ba1e3")

SINGLE_PRECISION = 1e-6  # Blender's, as a share of a value
MEASURED = 0.02  # for figures that come from rays and samples: a share of a value, or an amount near zero

_MISSING = object()


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def settings_by_name(holders):
    return {holder.name: holder.camerai for holder in holders}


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


def attribute_differences(names, reports):
    """A line for each report attribute of a names.json that is not as in the reports' JSON, or has no rows in any."""
    found = []
    rows_seen = set()
    for report in reports:
        written = json.loads(report.to_json())
        wanted = {name: written[name] for name in names["report_attributes"]}
        for name, keys in names["report_rows"].items():
            wanted[name] = [{key: row[key] for key in keys} for row in written[name]]
            if written[name]:
                rows_seen.add(name)
        found += differences(wanted, report)
    return found + [f"no report has {name}" for name in names["report_rows"].keys() - rows_seen]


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
