"""Keeps a job off the files that the other jobs' scenes use.

Only Blender can tell which those are, so the scenes are opened first, in processes of their own. That is spared where
no job has a file to replace.
"""

import json
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import chain, takewhile
from math import ceil
from pathlib import Path
from threading import Event
from typing import NamedTuple

from ..exports.render_paths import MOVIE_IN_A_FOLDER, suffix_of
from ..support.destinations import FileUse, identity, real_path
from ..support.errors import CameraiError
from ..support.files import scratch_folder
from .job import Job
from .reserving import uses_from
from .running import supervise

_PROGRAM = (sys.executable, "-P", "-m", "camerai.camerai_addon.cli.as_reader")
_LEAST_TIMEOUT = 600.0  # seconds; a scene's files count even if its own job has too little time to open it
_LEAST_SHARE = 8  # scenes, for which one more process is worth its start


class SceneFiles(NamedTuple):
    """The files that a scene uses, and the folders of its compositor's passes."""

    used: list[FileUse]
    pass_folders: list[Path]


def with_used_files(jobs: Sequence[Job], batch: Sequence[Job], named: Iterable[FileUse], workers: int) -> list[Job]:
    """Some jobs of a batch, each told of the files in its way that the batch uses. The jobs file has `named` some."""
    names_in = cache(_names_in)
    in_the_way = [set(_in_the_way(job, names_in)) for job in jobs]
    if not any(in_the_way) and not any(job.may_write_passes for job in jobs):
        return list(jobs)
    scenes = _read_scenes(batch, workers)
    uses: dict[object, FileUse] = {}
    for use in chain(named, *(scene.used for scene in scenes.values())):
        key = identity(use.path)
        if key not in uses or uses[key].is_footage:
            uses[key] = use
    under = _uses_under({folder for scene in scenes.values() for folder in scene.pass_folders}, uses.values())
    told = []
    for job, files in zip(jobs, in_the_way, strict=True):
        used = [uses[key] for key in map(identity, files) if key in uses]
        if job.may_write_passes:
            used += [use for folder in set(scenes[job.scene].pass_folders) for use in under[folder]]
        told.append(replace(job, used=tuple(used)))
    return told


def _in_the_way(job: Job, names_in: Callable[[Path], list[str]]) -> Iterator[Path]:
    """The files that are there and that the job may replace, whatever its scene's format, frames and views."""
    for key, homes in job.homes.items():
        for home in homes:
            if key == "render":
                suffix = suffix_of(home)
                starts = [home.stem.rpartition("#")[0].rstrip("#") if "#" in home.stem else home.stem]
                if not suffix:
                    starts.append(MOVIE_IN_A_FOLDER)
                files = [file for start in starts for file in _starting_with(start, home.parent, names_in)]
                yield from (file for file in files if file.name.lower().endswith(suffix))
            elif key != "report" and home.exists():
                real = real_path(home)
                yield from _starting_with(real.name, real.parent, names_in)  # with its backups


def _names_in(folder: Path) -> list[str]:
    return sorted((path.name for path in folder.glob("*")), key=str.casefold)


def _starting_with(start: str, folder: Path, names_in: Callable[[Path], list[str]]) -> list[Path]:
    """Found by bisection, since thousands of jobs may write to one folder."""
    names = names_in(folder)
    start = start.casefold()
    following = (names[row] for row in range(bisect_left(names, start, key=str.casefold), len(names)))
    return [folder / name for name in takewhile(lambda name: name.casefold().startswith(start), following)]


def _uses_under(folders: Iterable[Path], uses: Iterable[FileUse]) -> dict[Path, list[FileUse]]:
    under: dict[Path, list[FileUse]] = {folder: [] for folder in folders}
    for use in uses if under else ():
        for parent in under.keys() & real_path(use.path).parents:
            under[parent].append(use)
    return under


def _read_scenes(jobs: Sequence[Job], workers: int) -> dict[Path, SceneFiles]:
    readers = list({job.scene: job for job in jobs}.values())
    count = min(workers, ceil(len(readers) / _LEAST_SHARE))
    shares = [readers[first::count] for first in range(count)]
    stop = Event()
    with ThreadPoolExecutor(count) as pool:
        try:
            found = list(pool.map(partial(_read_share, stop=stop), shares))
        finally:
            stop.set()
    return {job.scene: files for job, files in zip(chain(*shares), chain(*found), strict=True)}


def _read_share(jobs: Sequence[Job], stop: Event) -> list[SceneFiles]:
    """After a crash or a hang, another process goes on. A scene that is the first to end one so is left empty."""
    found: list[SceneFiles] = []
    while (waiting := jobs[len(found) :]) and not stop.is_set():
        with scratch_folder() as scratch:
            listed = scratch / "scenes.json"
            listed.write_text(json.dumps([(job.name, str(job.scene)) for job in waiting]), encoding="utf-8")
            timeout = max(waiting[0].timeout, _LEAST_TIMEOUT)
            code, cause = supervise([*_PROGRAM, str(listed)], scratch, timeout, stop)
            begun = [_scene_files(path) for path in sorted(scratch.glob("*.files"))]
        if not begun:
            raise CameraiError(f"cannot find out which files the scenes use: {cause}")
        found += begun if code == 0 or len(begun) == 1 else begun[:-1]
    return found


def _scene_files(path: Path) -> SceneFiles:
    used, pass_folders = json.loads(path.read_bytes())
    return SceneFiles(uses_from(used), [Path(folder) for folder in pass_folders])
