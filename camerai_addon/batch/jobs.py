"""A jobs file, spelt out into single jobs."""

import glob
import random
import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ..composition.entries import line, number, spelt, table_of
from ..errors import CameraiError, within
from ..files import read_text
from ..shot import SETTINGS
from .flags import KEYS, OUTPUTS, SINGLE, checked, flags_of

JOBS_FORMAT = 1
MOST_JOBS = 100_000
_MOST_BYTES = 20_000_000
_OWN_KEYS = ("scene", "name", "count", "timeout")
_TIMEOUT = 4 * 3600.0  # seconds
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Job:
    """One bake. `settings` are its flags by name, with whole paths, and `drawn` names those that came from a range."""

    name: str
    scene: Path
    settings: Mapping[str, Any]
    drawn: tuple[str, ...] = ()
    timeout: float = _TIMEOUT
    is_from_pattern: bool = field(default=False, compare=False)

    @property
    def report(self) -> Path:
        return self.settings["report"]

    @property
    def outputs(self) -> list[Path]:
        return [self.settings[key] for key in OUTPUTS if key in self.settings]

    @property
    def flags(self) -> list[str]:
        """Without that of the report."""
        return flags_of({key: value for key, value in self.settings.items() if key != "report"})


def reports_folder(path: Path) -> Path:
    return path.absolute().with_name(f"{path.stem}_reports")


def read_jobs(path: Path) -> list[Job]:
    with within(str(path)):
        try:
            file = table_of(tomllib.loads(read_text(path, _MOST_BYTES)), ("version", "defaults", "job"))
        except tomllib.TOMLDecodeError as error:
            raise CameraiError(f"it is not valid TOML: {error}") from error
        if file.get("version") != JOBS_FORMAT:
            raise CameraiError(f"it must start with version = {JOBS_FORMAT}, the one that this CamerAI reads")
        if not file.get("job") or not isinstance(file["job"], list):
            raise CameraiError("it needs at least one job, each under its own [[job]]")
        with within("defaults"):
            defaults = table_of(file.get("defaults", {}), (*_OWN_KEYS, *KEYS))
        jobs: list[Job] = []
        for place, table in enumerate(file["job"], 1):
            with within(f"job {place}"):
                entries = defaults | table_of(table, (*_OWN_KEYS, *KEYS))
                jobs += _spelt_out(entries, path.absolute().parent, MOST_JOBS - len(jobs))
        return _placed(jobs, path)


def _spelt_out(entries: dict[str, Any], folder: Path, room: int) -> Iterator[Job]:
    """One for each scene, each choice from each list, and each of `count` seeds."""
    scenes, timeout = _scenes(entries.pop("scene", None), folder), entries.pop("timeout", _TIMEOUT)
    name, count = line("name", entries.pop("name", ""), may_be_empty=True), entries.pop("count", 1)
    if isinstance(count, bool) or not isinstance(count, int) or count < 1:
        raise CameraiError(f"count must be a whole number from 1 on, not {count!r}")
    lists = {key: value for key, value in entries.items() if key in SINGLE and _is_choices(key, value)}
    if not 0 < (total := count * len(scenes) * prod(map(len, lists.values()))) <= room:
        raise CameraiError(f"a file has at most {MOST_JOBS:,} jobs" if total else "one of its lists is empty")
    for (scene, is_match), values, copy in product(scenes.items(), product(*lists.values()), range(count)):
        settings = entries | dict(zip(lists, values, strict=True))
        if count > 1:
            settings["seed"] = checked("seed", settings.get("seed", 0), folder) * count + copy
        words = [
            scene.stem,
            *(_word(key, settings[key]) for key in settings if key in lists or (key == "seed" and count > 1)),
        ]
        ranges = {key: value for key, value in settings.items() if key in SINGLE and isinstance(value, dict)}
        salt = f"{words} {settings.get('seed', 0)} {settings.get('target')} {settings.get('profile')}"
        settings |= {key: _draw(key, value, random.Random(f"{salt} {key}")) for key, value in ranges.items()}
        settings = {key: checked(key, value, folder) for key, value in settings.items()}
        job = Job(
            "_".join(map(_safe, words)),
            scene,
            settings,
            tuple(ranges),
            number("timeout", timeout, (0.1, 1e6)),
            is_match,
        )
        yield replace(job, name=_safe(_filled(name, job), longest=200)) if name else job


def _scenes(value: Any, folder: Path) -> dict[Path, bool]:
    """Each with whether it is a pattern's match. A name that is no pattern need not exist: only its job then fails."""
    scenes = {}
    for text in (line("scene", one) for one in (value if isinstance(value, list) else [value])):
        if (path := folder / Path(text).expanduser()).exists() or not re.search(r"[*?[]", text):
            scenes[path] = False
        elif matches := sorted(glob.glob(str(Path(text).expanduser()), root_dir=folder, recursive=True)):  # noqa: PTH207
            scenes |= dict.fromkeys((folder / match for match in matches), True)
        else:
            raise CameraiError(f"no file matches {text!r}")
    return scenes


def _is_choices(key: str, value: Any) -> bool:
    is_range = key in SETTINGS and SETTINGS[key].kind is tuple
    return isinstance(value, list) and not (is_range and all(isinstance(one, int) for one in value))


def _draw(key: str, table: Mapping[str, Any], rng: random.Random) -> Any:
    entries = {spelt(name): value for name, value in table.items()}
    if entries.keys() == {"choose"} and entries["choose"] and isinstance(choices := entries["choose"], list):
        return rng.choice(choices)
    kind = SETTINGS[key].kind if key in SETTINGS else str
    if entries.keys() != {"min", "max"} or kind not in (int, float):
        raise CameraiError(f"{key} can be drawn from {{choose = [...]}}, or a number from {{min = ..., max = ...}}")
    low, high = (checked(key, entries[end], Path()) for end in ("min", "max"))
    if low > high:
        raise CameraiError(f"{key} has a min above its max")
    return rng.randint(low, high) if kind is int else min(max(float(f"{rng.uniform(low, high):.5g}"), low), high)


def _placed(jobs: list[Job], path: Path) -> list[Job]:
    """With names of their own, and their paths filled in. A pattern does not match what the jobs themselves write."""
    uses = Counter(job.name.casefold() for job in jobs)
    for index, job in enumerate(jobs):
        if uses[job.name.casefold()] > 1:
            told_apart = repr([job.scene.as_posix(), job.flags]).replace(path.absolute().parent.as_posix(), "")
            job = replace(job, name=f"{job.name}_{zlib.crc32(told_apart.encode()):08x}")
        paths = {"report": reports_folder(path) / f"{job.name}.json"}
        paths |= {
            key: path.absolute().parent / Path(_filled(job.settings[key], job)).expanduser()
            for key in OUTPUTS
            if key in job.settings
        }
        jobs[index] = replace(job, settings={**job.settings, **paths})
    written = {output: job.scene for job in jobs for output in job.outputs}
    jobs = [job for job in jobs if not job.is_from_pattern or written.get(job.scene, job.scene) == job.scene]
    writers: dict[str, Job] = {}
    for job, output in [(one, output) for one in jobs for output in one.outputs]:
        if (other := writers.setdefault(str(output).casefold(), job)) is not job:
            same = "are the same" if other == job else f"would both write {output}; put {{name}} in that path"
            raise CameraiError(f"the jobs {other.name} and {job.name} {same}")
    return jobs


def _filled(template: str, job: Job) -> str:
    words = {key: _word(key, value) for key, value in job.settings.items() if key in SINGLE}
    words = {"seed": "0", "profile": "chase"} | words | {"scene": job.scene.stem}

    def word(found: re.Match[str]) -> str:
        if (key := spelt(found[1])) != "name" and key not in words:
            raise CameraiError(f"{found[0]} in {template!r} is none of name, {', '.join(words)}")
        return job.name if key == "name" else _safe(words[key])

    return _PLACEHOLDER.sub(word, template)


def _word(key: str, value: Any) -> str:
    return Path(str(value)).stem if key in ("profile", "model", "style", "events") else str(value)


def _safe(word: str, longest: int = _LONGEST_WORD) -> str:
    """For a file's name on any system."""
    return re.sub(r"[^\w.-]+", "_", word)[:longest].strip("._") or "_"
