"""The checks of a batch that need no scene: its jobs are sound, and write over no file that it reads or writes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..shot.shot import SETTINGS, Shot
from ..support.destinations import FileUse, check_apart, check_writable, is_same_file
from ..support.errors import CameraiError, within
from ..support.files import MOST_BYTES
from .flag_rules import check_flags, check_not_blend, files_read
from .job import DIRECT, Job

# What any file of a kind has in it. A report is a job's, or else that of a bake or an audit.
_SIGNS = {"report": re.compile(rb'"(job|collisions)":'), "summary": re.compile(rb"name,status,")}


def reports_folder(jobs_file: Path) -> Path:
    return jobs_file.absolute().with_name(f"{jobs_file.stem}_reports")


def check_jobs(jobs: Sequence[Job], jobs_file: Path) -> None:
    """Refuses settings that do not go together, and two jobs with one output."""
    own_folder = reports_folder(jobs_file)
    writers: dict[str, Job] = {}
    for job in jobs:
        with within(f"the job {job.name}"):
            check_flags(job.settings)
            check_not_blend(job.settings)
            if job.settings.get("kind") != DIRECT:
                Shot(**{key: value for key, value in job.settings.items() if key in SETTINGS and key != "style"})
        for output in job.outputs.values():
            if (other := writers.setdefault(str(output).casefold(), job)) is not job:
                same = "are the same" if other == job else f"would both write {output}; put {{name}} in that path"
                raise CameraiError(f"the jobs {other.name} and {job.name} {same}")
    check_apart(_outputs(jobs), named_inputs(jobs, jobs_file))
    for job in jobs:
        if job.report.parent != own_folder or job.report.is_symlink():
            _check_replaces_its_kind(job.report, "report")


def check_summary(summary: Path, jobs: Sequence[Job], jobs_file: Path) -> None:
    """Refuses a summary that cannot be written, or that is a file which the jobs read or write."""
    check_writable(summary)
    check_apart([*_outputs(jobs), FileUse("the batch's summary", summary)], named_inputs(jobs, jobs_file))
    if summary.is_symlink():
        _check_replaces_its_kind(summary, "summary")


def named_inputs(jobs: Sequence[Job], jobs_file: Path) -> Iterator[FileUse]:
    """The files that no job may replace. A job may save over its own scene, if no other job reads that."""
    yield FileUse("the jobs file", jobs_file)
    readers = Counter(job.scene for job in jobs)
    for scene, job in {job.scene: job for job in jobs}.items():
        output = job.settings.get("output")
        if readers[scene] > 1 or not (output and is_same_file(output, scene)):
            yield FileUse(f"the scene of the job {job.name}", scene)
    for sources in {_sources(job) for job in jobs}:
        yield from files_read(*sources)


def _check_replaces_its_kind(path: Path, kind: str) -> None:
    """The batch writes reports without opening a scene, so it cannot tell whether one uses the file that is there."""
    size = path.stat().st_size if path.is_file() else 0
    if size and (size > MOST_BYTES or not _SIGNS[kind].search(path.read_bytes())):
        raise CameraiError(f"a {kind} would replace {path}, which is no {kind}; move that, or choose another path")


def _sources(job: Job) -> tuple[Any, ...]:
    """The arguments of `files_read`."""
    settings = job.settings
    zones = [*settings.get("zone", ()), *settings.get("span", ())]
    profiles = (settings.get("profile"), *(zone.partition("=")[2].strip() for zone in zones))
    return profiles, settings.get("model"), settings.get("style"), settings.get("events"), settings.get("speech")


def _outputs(jobs: Sequence[Job]) -> Iterator[FileUse]:
    for job in jobs:
        for key, paths in job.homes.items():
            yield from (FileUse(f"the {key} of the job {job.name}", path) for path in paths)
