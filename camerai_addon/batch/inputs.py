"""Keeps a batch from writing over a file that it reads."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..support.destinations import FileUse, check_apart, check_writable, is_same_file, real_path
from ..support.errors import CameraiError
from ..support.files import read_text
from .flags import DIRECT
from .job import Job
from .sources import files_read

_MOST_BYTES_IN_A_REPORT = 100_000_000
_MOST_BYTES_IN_A_HEADER = 1000


def check_inputs_are_kept(jobs: Sequence[Job], jobs_file: Path) -> None:
    """Refuses outputs that would replace an input. A job may save over its own scene, if no other job reads that."""
    check_apart(_outputs(jobs), named_inputs(jobs, jobs_file))


def check_summary(summary: Path, jobs: Sequence[Job], jobs_file: Path) -> None:
    """Refuses a summary that cannot be written, or that is a file which the jobs read or write."""
    check_writable(summary)
    check_apart([*_outputs(jobs), FileUse("the batch's summary", summary)], named_inputs(jobs, jobs_file))
    if summary.is_symlink() and summary.exists() and not _is_a_summary(summary):
        raise CameraiError(f"{summary} is a link to {real_path(summary)}, which is no summary; remove the link")


def check_replaces_a_report(report: Path) -> None:
    """Refuses to put a job's report in the place of another kind of file.

    The batch writes it without opening the scene, so it cannot tell whether that file is one that the scene uses.
    """
    if report.is_file() and report.stat().st_size and not _is_a_report(report):
        raise CameraiError(f"its report would replace {report}, which is no report; move that, or choose another path")


def named_inputs(jobs: Sequence[Job], jobs_file: Path) -> Iterator[FileUse]:
    """The files that the jobs file has the batch read, and that no job may replace."""
    yield FileUse("the jobs file", jobs_file)
    yield from _scenes_to_keep(jobs)
    for sources in {_sources(job) for job in jobs}:
        yield from files_read(*sources)


def _is_a_report(path: Path) -> bool:
    """Whether a file is the report of a job, a bake, an audit or a bake of all shots."""
    try:
        content = json.loads(read_text(path, _MOST_BYTES_IN_A_REPORT))
    except (CameraiError, ValueError):
        return False
    match content:
        case {"job": _} | {"collisions": _} | [{"collisions": _}, *_]:
            return True
    return False


def _is_a_summary(path: Path) -> bool:
    with path.open("rb") as file:
        return b"name,status," in file.readline(_MOST_BYTES_IN_A_HEADER)


def _scenes_to_keep(jobs: Sequence[Job]) -> Iterator[FileUse]:
    readers = Counter(job.scene for job in jobs)
    for scene, job in {job.scene: job for job in jobs}.items():
        output = job.settings.get("output")
        if readers[scene] > 1 or not (output and is_same_file(output, scene)):
            yield FileUse(f"the scene of the job {job.name}", scene)


def _sources(job: Job) -> tuple[Any, ...]:
    """The arguments of `files_read`."""
    settings = job.settings
    zones = [*settings.get("zone", ()), *settings.get("span", ())]
    profiles = [zone.partition("=")[2].strip() for zone in zones]
    if "profile" in settings:
        profiles.append(settings["profile"])
    style = None if settings.get("kind") == DIRECT else settings.get("style")
    return tuple(profiles), settings.get("model"), style, settings.get("events"), settings.get("speech")


def _outputs(jobs: Sequence[Job]) -> Iterator[FileUse]:
    for job in jobs:
        for key, paths in job.homes.items():
            yield from (FileUse(f"the {key} of the job {job.name}", path) for path in paths)
