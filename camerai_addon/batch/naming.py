"""Names for jobs, and for the files that they write."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..exports.render_paths import as_folder, is_folder
from ..support.destinations import safe_name, unreserved
from ..support.entries import spelt
from ..support.errors import CameraiError
from .flag_rules import JOB_OUTPUTS
from .flags import SINGLE, typed_path
from .inputs import check_jobs, reports_folder
from .job import Job

_PLACEHOLDER = re.compile(r"\{([^{}]*?)(?::0(\d)d?)?\}")  # a key, and perhaps how many digits to pad it to
_LONGEST_NAME = 180


def named(job: Job, template: str, varied: Iterable[str]) -> Job:
    """The job with its name. Without a template, that is made of its scene and the settings that were varied."""
    words = [job.scene.stem, *(word_for(key, job.settings[key]) for key in varied)]
    name = _filled(template, job) if template else "_".join(map(safe_name, words))
    return replace(job, name=unreserved(safe_name(name, _LONGEST_NAME)))


def placed(jobs: Sequence[Job], matches: Collection[Path], jobs_file: Path) -> list[Job]:
    """The jobs with unique names, and with their paths filled in and checked.

    A scene that a pattern `matches` is left out where another job writes it.
    """
    either = [one for job in jobs if "output" in job.settings for one in (job, _told_apart(job, jobs_file))]
    written = {path for one in either if (path := _with_paths(one, jobs_file).settings["output"]) != one.scene}
    jobs = [job for job in jobs if job.scene not in matches or job.scene not in written]
    uses = Counter(job.name.casefold() for job in jobs)
    jobs = [_told_apart(job, jobs_file) if uses[job.name.casefold()] > 1 else job for job in jobs]
    jobs = [_with_paths(job, jobs_file) for job in jobs]
    check_jobs(jobs, jobs_file)
    return jobs


def word_for(key: str, value: Any) -> str:
    return Path(str(value)).stem if key in ("profile", "model", "style", "events", "speech") else str(value)


def _told_apart(job: Job, jobs_file: Path) -> Job:
    """The job with a checksum of its settings added to its name. Unlike a count, that outlasts an edit of the file."""
    essence = repr([job.scene.as_posix(), job.flags]).replace(jobs_file.absolute().parent.as_posix(), "")
    return replace(job, name=f"{job.name}_{zlib.crc32(essence.encode()):08x}")


def _with_paths(job: Job, jobs_file: Path) -> Job:
    paths = {"report": reports_folder(jobs_file) / f"{job.name}.json"}
    for key in job.settings.keys() & JOB_OUTPUTS:
        paths[key] = jobs_file.absolute().parent / _filled_path(job.settings[key], job)
    render = job.settings.get("render")
    if render and (render.endswith(("/", "\\")) or is_folder(typed_path(render))):  # whatever is filled in
        paths["render"] = as_folder(paths["render"])
    return replace(job, settings={**job.settings, **paths})


def _filled_path(template: str, job: Job) -> Path:
    """A path with its placeholders filled in. A folder or file name that has none stays as it was typed."""
    names = re.split(r"[/\\]", template)
    filled = [unreserved(_filled(name, job)) if _PLACEHOLDER.search(name) else name for name in names]
    return typed_path("/".join(filled))


def _filled(template: str, job: Job) -> str:
    words = {key: word_for(key, value) for key, value in job.settings.items() if key in SINGLE}
    words = {"seed": "0", "profile": "chase"} | words | {"scene": job.scene.stem}

    def word(found: re.Match[str]) -> str:
        if (key := spelt(found[1])) != "name" and key not in words:
            raise CameraiError(f"{found[0]} in {template!r} is none of name, {', '.join(words)}")
        return (job.name if key == "name" else safe_name(words[key])).zfill(int(found[2] or 0))

    return _PLACEHOLDER.sub(word, template)
