"""Keeps a job's render off the batch's other files.

A render's names depend on its scene's format and frames, which only the job's own process knows. The batch therefore
tells that process, in its environment, which files are spoken for.
"""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..exports.render_paths import MOVIE_IN_A_FOLDER, RenderFiles, suffix_of
from ..support.destinations import FileUse, check_apart
from .job import Job

_VARIABLE = "CAMERAI_RESERVED"


def with_rivals(jobs: Sequence[Job]) -> list[Job]:
    homes = [job.homes.get("render", []) for job in jobs]
    by_stem: dict[Path, list[Path]] = {}
    for home in chain(*homes):
        if suffix_of(home):
            by_stem.setdefault(home.with_suffix(""), []).append(home)
    return [replace(job, rivals=tuple(_rivals(own, by_stem))) for job, own in zip(jobs, homes, strict=True)]


def reservations(job: Job) -> dict[str, str]:
    """The environment variables for the job's process."""
    uses = [FileUse("the job's report", job.report), *(FileUse("another job's render", path) for path in job.rivals)]
    return {_VARIABLE: json.dumps(uses, default=str)}


def check_not_reserved(files: RenderFiles, frames: range) -> None:
    """Refuses a render that would replace another file of the batch. Outside a batch, nothing is reserved."""
    if _VARIABLE in os.environ:
        reserved = [FileUse(label, Path(path)) for label, path in json.loads(os.environ[_VARIABLE])]
        check_apart([FileUse("--render", path) for path in {files.path, *files.all(frames)}], reserved)


def _rivals(homes: Sequence[Path], by_stem: dict[Path, list[Path]]) -> Iterator[Path]:
    for home in homes:
        if not suffix_of(home):
            yield from by_stem.get(home, ())
            yield from by_stem.get(home.with_name(MOVIE_IN_A_FOLDER), ())
