"""Finds the files that each job must keep off: other jobs' renders, and what any job's scene uses.

Only Blender can tell what a scene uses, so the scenes are opened first, each in a process of its own.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count, takewhile
from pathlib import Path
from threading import Event

from ...exports.render_paths import MOVIE_IN_A_FOLDER, suffix_of
from ...support.destinations import FileUse, identity, real_path
from ...support.errors import CameraiError
from ...support.files import scratch_folder
from ..as_job import MESSAGE, READ_SCENE, Reserved
from .job import Job
from .running import side_by_side, supervise

_LEAST_TIMEOUT = 600.0  # seconds; a scene's files count even if its own job has too little time to open it

_SceneFiles = tuple[list[FileUse], list[Path]]  # the files that a scene uses, and the folders of its passes


def with_reserved(jobs: Sequence[Job], batch: Sequence[Job], named: Iterable[FileUse], workers: int) -> list[Job]:
    """Some jobs of a batch, each with the files that it must keep off. `named` has the inputs in the jobs file."""
    renders = defaultdict(list)
    for home in chain(*(job.homes.get("render", ()) for job in batch)):
        if suffix_of(home):
            renders[home.with_suffix("")].append(FileUse("another job's render", home))
    shares_passes = sum(job.may_write_passes for job in batch) > 1
    told = []
    for job, used in zip(jobs, _used_files(jobs, batch, named, workers), strict=True):
        written = [FileUse("the job's report", job.report)]
        for home in job.homes.get("render", ()):
            if not suffix_of(home):  # the scene's own format may be that of another job's path
                written += renders[home] + renders[home.with_name(MOVIE_IN_A_FOLDER)]
        told.append(replace(job, reserved=Reserved(written, used, job.name if shares_passes else "")))
    return told


def _used_files(
    jobs: Sequence[Job], batch: Sequence[Job], named: Iterable[FileUse], workers: int
) -> list[list[FileUse]]:
    """For each job, the files that the batch uses and that are where the job writes."""
    folders = [{home.parent for home in job.homes.get("render", ())} for job in jobs]
    replaced = [_replaced(job) for job in jobs]
    has_files = any(any(folder.glob("*")) for folder in set(chain(*folders)))
    if not (has_files or any(replaced) or any(job.may_write_passes for job in jobs)):
        return [[] for _ in jobs]
    readers = {job.scene: job for job in batch}
    scenes = dict(side_by_side(_read_scene, readers.values(), workers))
    all_uses = chain(named, *(scenes[scene][0] for scene in readers))
    # Footage comes first, so that any other use of the same file takes its place.
    uses = {identity(use.path): use for use in sorted(all_uses, key=lambda use: not use.is_footage)}

    def among(files: Iterable[Path]) -> list[FileUse]:
        return [uses[key] for key in map(identity, files) if key in uses]

    inside = cache(lambda folder: among(file for file in folder.glob("*") if file.suffix != ".blend"))
    under = cache(lambda folder: [use for use in uses.values() if folder in real_path(use.path).parents])
    used = []
    for job, own_folders, files in zip(jobs, folders, replaced, strict=True):
        pass_folders = scenes[job.scene][1] if job.may_write_passes else ()
        used.append([*among(files), *chain(*map(inside, own_folders), *map(under, pass_folders))])
    return used


def _replaced(job: Job) -> list[Path]:
    """The files that a job's outputs would replace, with their backups, apart from its render and its report."""
    files = [path for key, paths in job.homes.items() if key not in ("render", "report") for path in paths]
    files = [real_path(path) for path in files if path.exists()]
    backups = (takewhile(Path.exists, (Path(f"{path}{number}") for number in count(1))) for path in files)
    return [*files, *chain.from_iterable(backups)]


def _read_scene(job: Job, stop: Event) -> tuple[Path, _SceneFiles]:
    with scratch_folder() as scratch:
        _, cause = supervise([READ_SCENE, str(job.scene), job.name], scratch, max(job.timeout, _LEAST_TIMEOUT), stop)
        if not (scratch / MESSAGE).exists():
            raise CameraiError(f"cannot find out which files the scenes use: {cause}")
        return job.scene, pickle.loads((scratch / MESSAGE).read_bytes())
