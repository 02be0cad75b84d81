"""Keeps a job off the batch's other files.

A render's names depend on its scene's format and frames, which only the job's own process knows. The batch therefore
tells that process, in its scratch folder, which files are spoken for.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..exports.render_paths import MOVIE_IN_A_FOLDER, suffix_of
from ..support.destinations import FileUse
from . import SCRATCH_VARIABLE
from .job import Job

_FILE = "reserved.json"


class Reserved(NamedTuple):
    """The files that the batch has `written` by others, those that it has `used`, and the job's folder for passes."""

    written: Sequence[FileUse] = ()
    used: Sequence[FileUse] = ()
    subfolder: str = ""


def with_rivals(jobs: Sequence[Job]) -> list[Job]:
    homes = [job.homes.get("render", []) for job in jobs]
    by_stem: dict[Path, list[Path]] = {}
    for home in chain(*homes):
        if suffix_of(home):
            by_stem.setdefault(home.with_suffix(""), []).append(home)
    if sum(job.may_write_passes for job in jobs) > 1:
        jobs = [replace(job, subfolder=job.name) for job in jobs]
    return [replace(job, rivals=tuple(_rivals(own, by_stem))) for job, own in zip(jobs, homes, strict=True)]


def reserve(job: Job, scratch: Path) -> None:
    written = [FileUse("the job's report", job.report), *(FileUse("another job's render", path) for path in job.rivals)]
    (scratch / _FILE).write_text(json.dumps(Reserved(written, job.used, job.subfolder), default=str), encoding="utf-8")


def reserved() -> Reserved:
    """What the batch has told this process. Outside a batch, nothing is reserved."""
    if SCRATCH_VARIABLE not in os.environ:
        return Reserved()
    written, used, subfolder = json.loads(Path(os.environ[SCRATCH_VARIABLE], _FILE).read_bytes())
    return Reserved(uses_from(written), uses_from(used), subfolder)


def uses_from(rows: Iterable[Any]) -> list[FileUse]:
    """Uses of files that have been through JSON."""
    return [FileUse(label, Path(path), is_footage) for label, path, is_footage in rows]


def _rivals(homes: Sequence[Path], by_stem: dict[Path, list[Path]]) -> Iterator[Path]:
    for home in homes:
        if not suffix_of(home):
            yield from by_stem.get(home, ())
            yield from by_stem.get(home.with_name(MOVIE_IN_A_FOLDER), ())
