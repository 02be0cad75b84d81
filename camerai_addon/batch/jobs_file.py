"""A jobs file, spelt out into single jobs, each with a name and the paths that it writes."""

import glob
import random
import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ..exports.render_paths import as_folder, is_folder
from ..shot.shot import SETTINGS
from ..support.destinations import safe_name, unreserved
from ..support.entries import choice, is_whole_number, line, number, spelt, table_of
from ..support.errors import CameraiError, within
from ..support.files import read_text
from .flag_rules import JOB_OUTPUTS
from .inputs import check_jobs, reports_folder
from .job import DIRECT, KEYS, SINGLE, Job, checked, typed_path

JOBS_FORMAT = 1
MOST_JOBS = 100_000
_OWN_KEYS = ("scene", "kind", "name", "count", "timeout")
_KEYS = tuple(dict.fromkeys([*_OWN_KEYS, *(key for keys in KEYS.values() for key in keys)]))
_TIMEOUT = 4 * 3600.0  # seconds
_TIMEOUT_LIMITS = (0.1, 1e6)

_PLACEHOLDER = re.compile(r"\{([^{}]*?)(?::0(\d)d?)?\}")  # a key, and perhaps how many digits to pad it to
_LONGEST_NAME = 180


def read_jobs(path: Path) -> list[Job]:
    folder = path.absolute().parent
    jobs = list[Job]()
    matches = set[Path]()
    with within(str(path)):
        for place, entries in enumerate(_tables(read_text(path)), 1):
            with within(f"job {place}"):
                scenes = _scenes(entries.pop("scene", None), folder)
                matches |= {scene for scene, is_match in scenes.items() if is_match}
                jobs += _spelt_out(entries, list(scenes), folder, MOST_JOBS - len(jobs))
        return placed(jobs, matches, path)


def _tables(text: str) -> Iterator[dict[str, Any]]:
    """The entries of each [[job]] table, with those of the defaults filled in that its kind has."""
    try:
        file = table_of(tomllib.loads(text), ("version", "defaults", "job"))
    except ValueError as error:  # a number with thousands of digits is no TOMLDecodeError
        raise CameraiError(f"it is not valid TOML: {error}") from error
    if file.get("version") != JOBS_FORMAT:
        raise CameraiError(f"it must start with version = {JOBS_FORMAT}, without quotes; this CamerAI reads no other")
    if not file.get("job") or not isinstance(file["job"], list):
        raise CameraiError("it needs at least one job, each under its own [[job]]")
    with within("defaults"):
        defaults = table_of(file.get("defaults", {}), _KEYS)
    for place, table in enumerate(file["job"], 1):
        with within(f"job {place}"):
            entries = table_of(table, _KEYS)
            kind = choice("kind", (defaults | entries).get("kind", "bake"), KEYS)
            allowed = {*_OWN_KEYS, *KEYS[kind]}
            if strays := [key for key in entries if key not in allowed]:
                raise CameraiError(f'{strays[0]} is no key of a job with kind = "{kind}"')
        yield {key: value for key, value in defaults.items() if key in allowed} | entries | {"kind": kind}


def _spelt_out(entries: dict[str, Any], scenes: list[Path], folder: Path, room: int) -> Iterator[Job]:
    """The jobs of one table: one for each scene, each choice from each list, and each of `count` seeds."""
    timeout = number("timeout", entries.pop("timeout", _TIMEOUT), _TIMEOUT_LIMITS, " seconds")
    name = line("name", entries.pop("name", ""), may_be_empty=True)
    kind = entries.pop("kind")
    count = entries.pop("count", 1)
    if not is_whole_number(count) or count < 1:
        raise CameraiError(f"count must be a whole number from 1 on, not {count!r}")
    lists = {key: value for key, value in entries.items() if _is_single(key, kind) and _is_choices(key, value)}
    total = count * len(scenes) * prod(map(len, lists.values()))
    if not total:
        raise CameraiError("one of its lists is empty")
    if total > room:
        raise CameraiError(f"a file has at most {MOST_JOBS:,} jobs")
    varied = dict.fromkeys([*lists, "seed"] if count > 1 else lists)
    for scene, values, copy in product(scenes, product(*lists.values()), range(count)):
        settings = entries | dict(zip(lists, values, strict=True))
        if count > 1:
            settings["seed"] = checked("seed", settings.get("seed", 0), folder) * count + copy
        drawn = _drawn(settings, kind, [name, scene.stem], varied)
        settings = {key: checked(key, value, folder, kind) for key, value in (settings | drawn).items()}
        if "speech" in settings:
            settings["speech"] = Path(str(settings["speech"]).replace("{scene}", scene.stem))
        if kind == DIRECT:
            settings["kind"] = kind
        yield named(Job("", scene, settings, tuple(drawn), timeout), name, varied)


def _drawn(settings: Mapping[str, Any], kind: str, names: list[str], varied: Iterable[str]) -> dict[str, Any]:
    """A value for each range. It depends on which job this is, and not on what else the file holds."""
    known = {"seed": 0, "target": "", "profile": ""} | {**settings}
    salt = [*names, *(word_for(key, known[key]) for key in sorted({*varied, "seed", "target", "profile"}))]
    ranges = {key: value for key, value in settings.items() if _is_single(key, kind) and isinstance(value, dict)}
    return {key: _draw(key, value, random.Random(f"{salt} {key}")) for key, value in ranges.items()}


def _scenes(value: Any, folder: Path) -> dict[Path, bool]:
    """The scenes that a job names, each with whether a pattern matched it.

    A plain name need not exist: only its job then fails.
    """
    scenes = {}
    for text in (line("scene", one) for one in (value if isinstance(value, list) else [value])):
        if (path := folder / typed_path(text)).exists() or not re.search(r"[*?[]", text):
            scenes[path] = False
        elif matches := sorted(glob.glob(str(typed_path(text)), root_dir=folder, recursive=True)):  # noqa: PTH207
            scenes |= dict.fromkeys((folder / match for match in matches), True)
        else:
            hint = "; in a pattern, write a [ that is part of a name as [[]" if "[" in text else ""
            raise CameraiError(f"no file matches {text!r}{hint}")
    return scenes


def _is_single(key: str, kind: str) -> bool:
    """Whether a key takes one value. A bake's `size` does, while the director's takes one for each range of frames."""
    return key in SINGLE and not (kind == DIRECT and key == "size")


def _is_choices(key: str, value: Any) -> bool:
    is_range = key in SETTINGS and SETTINGS[key].kind is tuple
    return isinstance(value, list) and not (is_range and all(isinstance(one, int) for one in value))


def _draw(key: str, table: Mapping[str, Any], rng: random.Random) -> Any:
    entries = {spelt(name): value for name, value in table.items()}
    if entries.keys() == {"choose"} and entries["choose"] and isinstance(choices := entries["choose"], list):
        return rng.choice(choices)
    kind = SETTINGS[key].kind if key in SETTINGS else {"pace": float, "cameras": int}.get(key, str)
    if entries.keys() != {"min", "max"} or kind not in (int, float):
        raise CameraiError(f"{key} can be drawn from {{choose = [...]}}, or a number from {{min = ..., max = ...}}")
    low, high = (checked(key, entries[end], Path(), DIRECT if key == "pace" else "bake") for end in ("min", "max"))
    if low > high:
        raise CameraiError(f"{key} has a min above its max")
    return rng.randint(low, high) if kind is int else min(max(float(f"{rng.uniform(low, high):.5g}"), low), high)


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
