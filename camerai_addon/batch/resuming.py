"""Tells whether a job that has a report needs doing again."""

import zlib
from pathlib import Path
from typing import Any

from ..exports.render_paths import files_there
from ..support.files import stamp
from .flag_rules import JOB_OUTPUTS
from .job import Job

_COUNTED = ("output", "render", "transforms", "trajectory")  # stored fingerprints depend on this order


def fingerprints(job: Job, audits: list[dict[str, Any]]) -> dict[str, str]:
    """What a report keeps, to know later that the job and its files are as they were.

    `fingerprint` stands for the job's flags, the files that it reads, and how many outputs of those flags are there.
    `written` stands for the size and time of each file that it has written.
    """
    outputs = _outputs(job, audits)
    counts = [len(outputs[key]) if key == "render" else bool(outputs[key]) for key in _COUNTED if key in job.settings]
    return {
        "fingerprint": _checksum([job.flags, [stamp(file) for file in _inputs(job)], counts]),
        "written": _checksum([stamp(file) for files in outputs.values() for file in files]),
    }


def is_up_to_date(job: Job, kept: dict[str, Any], audits: list[dict[str, Any]]) -> bool:
    """Whether a job and its files are as they were when it ran. `kept` is the `job` of its report."""
    now = fingerprints(job, audits)
    if kept["fingerprint"] != now["fingerprint"]:
        return False
    if "written" in kept:
        return kept["written"] == now["written"]
    # A report from CamerAI 0.1.0 has no `written`, but was the last thing that its job wrote.
    stamps = [stamp(file) for files in _outputs(job, audits).values() for file in files]
    return all(size and time <= job.report.stat().st_mtime_ns for size, time in stamps)


def _inputs(job: Job) -> list[Path]:
    paths = [value for key, value in job.settings.items() if isinstance(value, Path) and key not in JOB_OUTPUTS]
    files = []
    for path in [job.scene, *paths]:
        files += sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.exists()]


def _outputs(job: Job, audits: list[dict[str, Any]]) -> dict[str, list[Path]]:
    """For each output but the report, those of its files that are there."""
    outputs = {}
    for key, homes in job.homes.items():
        if key == "render":
            outputs[key] = [file for home in homes for file in files_there(home, _frames(job, audits))]
        elif key != "report":
            outputs[key] = [path for path in homes if path.exists()]
    return outputs


def _frames(job: Job, audits: list[dict[str, Any]]) -> range | None:
    """The frames that the job renders, or None where they may go beyond the ones that it bakes."""
    if len(audits) != job.settings.get("cameras", 1) or job.settings.get("all") or "rebake" in job.settings:
        return None
    first, last = audits[0]["frames"]
    return range(first, last + 1)


def _checksum(facts: list[Any]) -> str:
    return f"{zlib.crc32(repr(facts).encode()):08x}"
