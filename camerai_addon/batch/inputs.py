"""Keeps a batch from writing over a file that it reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..destinations import FileUse, check_apart, is_same_file
from ..exports.render_paths import render_home
from ..sources import files_read
from .flags import OUTPUTS
from .job import Job


def check_inputs_are_kept(jobs: Sequence[Job], jobs_file: Path) -> None:
    """A job may save over its own scene, if no other job reads that."""
    read = [FileUse("the jobs file", jobs_file), *_scenes_to_keep(jobs)]
    for profiles, model, style, events in {_sources(job) for job in jobs}:
        read += files_read(profiles, model, style, events)
    check_apart((use for job in jobs for use in _outputs(job)), read)


def _scenes_to_keep(jobs: Sequence[Job]) -> Iterator[FileUse]:
    readers = Counter(job.scene for job in jobs)
    for scene, job in {job.scene: job for job in jobs}.items():
        output = job.settings.get("output")
        if readers[scene] > 1 or not (output and is_same_file(output, scene)):
            yield FileUse(f"the scene of the job {job.name}", scene)


def _sources(job: Job) -> tuple[tuple[str | Path, ...], Path | None, Path | None, Path | None]:
    """The arguments of `files_read`."""
    settings = job.settings
    zones = [*settings.get("zone", ()), *settings.get("span", ())]
    profiles = [zone.partition("=")[2].strip() for zone in zones]
    if "profile" in settings:
        profiles.append(settings["profile"])
    return tuple(profiles), settings.get("model"), settings.get("style"), settings.get("events")


def _outputs(job: Job) -> Iterator[FileUse]:
    for key in OUTPUTS:
        if path := job.settings.get(key):
            yield FileUse(f"the {key} of the job {job.name}", render_home(path) if key == "render" else path)
