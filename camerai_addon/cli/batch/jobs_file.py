"""A jobs file, spelt out into single jobs, each with a name and the paths that it writes, and checked as a whole."""

import glob
import random
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ...exports.render_paths import as_folder, is_folder
from ...shot.profile import parse_toml
from ...shot.shot import SETTINGS
from ...support.destinations import FileUse, check_apart, check_writable, is_same_file, safe_name, unreserved
from ...support.entries import choice, is_whole_number, line, number, spelt, table_of
from ...support.errors import CameraiError, within
from ...support.files import MOST_BYTES, read_text
from ..flags import OUTPUTS, files_read, read_command
from .job import DIRECT, INPUTS, KEYS, Job, checked, is_single, typed_path

JOBS_FORMAT = 1
MOST_JOBS = 100_000
_OWN_KEYS = ("scene", "kind", "name", "count", "timeout")
_KEYS = tuple(dict.fromkeys([*_OWN_KEYS, *(key for keys in KEYS.values() for key in keys)]))
_TIMEOUT = 4 * 3600.0  # seconds
_TIMEOUT_LIMITS = (0.1, 1e6)

_PLACEHOLDER = re.compile(r"\{([^{}]*?)(?::0(\d)d?)?\}")  # a key, and perhaps how many digits to pad it to
_LONGEST_NAME = 180
# What any file of a kind has in it. A report is a job's, or else that of a bake or an audit.
_SIGNS = {"report": re.compile(rb'"(job|collisions)":'), "summary": re.compile(rb"name,status,")}


def read_jobs(path: Path, summary: Path) -> list[Job]:
    """The jobs in a file, for a batch that writes a `summary`. A mistake in any of them is refused."""
    folder = path.absolute().parent
    jobs = list[Job]()
    matches = set[Path]()
    with within(str(path)):
        for place, entries in enumerate(_tables(read_text(path)), 1):
            with within(f"job {place}"):
                scenes = _scenes(entries.pop("scene", None), folder)
                matches |= {scene for scene, is_match in scenes.items() if is_match}
                jobs += _spelt_out(entries, list(scenes), folder, MOST_JOBS - len(jobs))
        jobs = list(_with_reads(_placed(jobs, matches, path)))
        _check_outputs(jobs, path, summary)
    return jobs


def reports_folder(jobs_file: Path) -> Path:
    return jobs_file.absolute().with_name(f"{jobs_file.stem}_reports")


def _tables(text: str) -> Iterator[dict[str, Any]]:
    """The entries of each [[job]] table, with those of the defaults filled in that its kind has."""
    file = table_of(parse_toml(text, JOBS_FORMAT, "a jobs file"), ("version", "defaults", "job"))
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
    lists = {key: value for key, value in entries.items() if is_single(key, kind) and _is_choices(key, value)}
    total = count * len(scenes) * prod(map(len, lists.values()))
    if not total:
        raise CameraiError("one of its lists is empty")
    if total > room:
        raise CameraiError(f"a file has at most {MOST_JOBS:,} jobs")
    varied = dict.fromkeys([*lists, "seed"] if count > 1 else lists)
    for scene, values, copy in product(scenes, product(*lists.values()), range(count)):
        settings = entries | dict(zip(lists, values, strict=True))
        if count > 1:
            settings["seed"] = checked("seed", settings.get("seed", 0), folder, kind) * count + copy
        drawn = _drawn(settings, kind, [name, scene.stem], varied)
        settings = {key: checked(key, value, folder, kind) for key, value in (settings | drawn).items()}
        if "speech" in settings:
            settings["speech"] = Path(str(settings["speech"]).replace("{scene}", scene.stem))
        if kind == DIRECT:
            settings["kind"] = kind
        yield _named(Job("", scene, settings, tuple(drawn), timeout), name, varied)


def _drawn(settings: Mapping[str, Any], kind: str, names: list[str], varied: Iterable[str]) -> dict[str, Any]:
    """A value for each range. It depends on which job this is, and not on what else the file holds."""
    known = {"seed": 0, "target": "", "profile": ""} | {**settings}
    salt = [*names, *(_word_for(key, known[key]) for key in sorted({*varied, "seed", "target", "profile"}))]
    ranges = {key: value for key, value in settings.items() if is_single(key, kind) and isinstance(value, dict)}
    return {key: _draw(key, kind, value, random.Random(f"{salt} {key}")) for key, value in ranges.items()}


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


def _is_choices(key: str, value: Any) -> bool:
    is_range = key in SETTINGS and SETTINGS[key].kind is tuple
    return isinstance(value, list) and not (is_range and all(isinstance(one, int) for one in value))


def _draw(key: str, kind: str, table: Mapping[str, Any], rng: random.Random) -> Any:
    entries = {spelt(name): value for name, value in table.items()}
    if entries.keys() == {"choose"} and entries["choose"] and isinstance(choices := entries["choose"], list):
        return rng.choice(choices)
    number_type = KEYS[kind][key].type
    if entries.keys() != {"min", "max"} or number_type not in (int, float):
        raise CameraiError(f"{key} can be drawn from {{choose = [...]}}, or a number from {{min = ..., max = ...}}")
    low, high = (checked(key, entries[end], Path(), kind) for end in ("min", "max"))
    if low > high:
        raise CameraiError(f"{key} has a min above its max")
    if number_type is int:
        return rng.randint(low, high)
    return min(max(float(f"{rng.uniform(low, high):.5g}"), low), high)


def _named(job: Job, template: str, varied: Iterable[str]) -> Job:
    """The job with its name. Without a template, that is made of its scene and the settings that were varied."""
    words = [job.scene.stem, *(_word_for(key, job.settings[key]) for key in varied)]
    name = _filled(template, job) if template else "_".join(map(safe_name, words))
    return replace(job, name=unreserved(safe_name(name, _LONGEST_NAME)))


def _placed(jobs: Sequence[Job], matches: Collection[Path], jobs_file: Path) -> list[Job]:
    """The jobs with unique names, and with their paths filled in.

    A scene that a pattern `matches` is left out where another job writes it.
    """
    either = [one for job in jobs if "output" in job.settings for one in (job, _told_apart(job, jobs_file))]
    written = {path for one in either if (path := _with_paths(one, jobs_file).settings["output"]) != one.scene}
    jobs = [job for job in jobs if job.scene not in matches or job.scene not in written]
    uses = Counter(job.name.casefold() for job in jobs)
    jobs = [_told_apart(job, jobs_file) if uses[job.name.casefold()] > 1 else job for job in jobs]
    return [_with_paths(job, jobs_file) for job in jobs]


def _word_for(key: str, value: Any) -> str:
    return Path(str(value)).stem if key in INPUTS else str(value)


def _told_apart(job: Job, jobs_file: Path) -> Job:
    """The job with a checksum of its settings added to its name. Unlike a count, that outlasts an edit of the file."""
    essence = repr([job.scene.as_posix(), job.flags]).replace(jobs_file.absolute().parent.as_posix(), "")
    return replace(job, name=f"{job.name}_{zlib.crc32(essence.encode()):08x}")


def _with_paths(job: Job, jobs_file: Path) -> Job:
    paths = {"report": reports_folder(jobs_file) / f"{job.name}.json"}
    for key in job.settings.keys() & OUTPUTS:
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
    words = {key: _word_for(key, value) for key, value in job.settings.items() if is_single(key, job.kind)}
    words = {"seed": "0", "profile": "chase"} | words | {"scene": job.scene.stem}

    def word(found: re.Match[str]) -> str:
        if (key := spelt(found[1])) != "name" and key not in words:
            raise CameraiError(f"{found[0]} in {template!r} is none of name, {', '.join(words)}")
        return (job.name if key == "name" else safe_name(words[key])).zfill(int(found[2] or 0))

    return _PLACEHOLDER.sub(word, template)


def _with_reads(jobs: Sequence[Job]) -> Iterator[Job]:
    """Reads each job's flags as its process will, which refuses any mistake, and adds the files that they name."""
    reads: dict[str, tuple[FileUse, ...]] = {}
    for job in jobs:
        sources = {key: job.settings[key] for key in (*INPUTS, "zone", "span") if key in job.settings}
        known = reads.get(repr([job.kind, sources]))  # thousands of jobs may name one style, which is loaded once
        unread = {key: value for key, value in job.settings.items() if known is None or key not in sources}
        with within(f"the job {job.name}"):
            arguments = read_command(replace(job, settings=unread).command(job.report))
        yield replace(job, reads=reads.setdefault(repr([job.kind, sources]), tuple(files_read(arguments))))


def _check_outputs(jobs: Sequence[Job], jobs_file: Path, summary: Path) -> None:
    """Refuses two jobs with one output, and an output that would replace a file which the jobs name."""
    outputs = []
    writers: dict[str, Job] = {}
    for job in jobs:
        for key, paths in job.homes.items():
            outputs += [FileUse(f"the {key} of the job {job.name}", path) for path in paths]
            if (other := writers.setdefault(str(paths[0]).casefold(), job)) is not job:
                same = "are the same" if other == job else f"would both write {paths[0]}; put {{name}} in that path"
                raise CameraiError(f"the jobs {other.name} and {job.name} {same}")
    check_writable(summary)
    check_apart([*outputs, FileUse("the batch's summary", summary)], named_inputs(jobs, jobs_file))
    # These are written without opening a scene, so the batch cannot tell whether one uses the file that is there.
    for path, kind in [(summary, "summary"), *((job.report, "report") for job in jobs)]:
        may_be_the_users = path.is_file() and (path.parent != summary.parent or path.is_symlink())
        size = path.stat().st_size if may_be_the_users else 0
        if size and (size > MOST_BYTES or not _SIGNS[kind].search(path.read_bytes())):
            raise CameraiError(f"a {kind} would replace {path}, which is no {kind}; move that, or choose another path")


def named_inputs(jobs: Sequence[Job], jobs_file: Path) -> Iterator[FileUse]:
    """The files that no job may replace. A job may save over its own scene, if no other job reads that."""
    yield FileUse("the jobs file", jobs_file)
    readers = Counter(job.scene for job in jobs)
    for scene, job in {job.scene: job for job in jobs}.items():
        output = job.settings.get("output")
        if readers[scene] > 1 or not (output and is_same_file(output, scene)):
            yield FileUse(f"the scene of the job {job.name}", scene)
    yield from {use for job in jobs for use in job.reads}
