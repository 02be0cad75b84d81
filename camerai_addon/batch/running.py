"""One job: its process, its time limit, and the report that says how it ended."""

import json
import os
import subprocess
import sys
import time
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..audit.report import REPORT_FORMAT
from ..exports.render_paths import count_rendered
from ..files import remove_scratch, write_text
from .job import Job

DONE, MISSED, FAILED = "done", "missed", "failed"
_STATUSES: dict[int | None, str] = {0: DONE, 3: MISSED}  # by the exit status of `camerai bake`
_PROGRAM = (sys.executable, "-P", "-m", "camerai.camerai_addon.cli.as_job")


class Result(NamedTuple):
    """`cause` says why a job did not end as DONE."""

    name: str
    status: str
    seconds: float = 0.0
    cause: str = ""
    fully_in_view: float | None = None
    collisions: int | None = None


def run(job: Job, threads: int | None = None) -> Result:
    """Returns however the job's process ends."""
    began, status, audit = time.monotonic(), FAILED, dict[str, Any]()
    try:
        job.report.unlink(missing_ok=True)
        with TemporaryDirectory() as scratch:
            code, cause = _bake(job, Path(scratch), threads)
            if (status := _STATUSES.get(code, FAILED)) != FAILED:
                audit = json.loads(Path(scratch, "report.json").read_text(encoding="utf-8"))
        for path in job.outputs if status == FAILED else filter(None, [job.settings.get("render")]):
            remove_scratch(path)  # a movie's lasts long, so an earlier batch that was killed may well have left one
        about = {
            "name": job.name,
            "scene": job.scene,
            "settings": job.settings,
            "drawn": {key: job.settings[key] for key in job.drawn},
            "status": status,
            "cause": "" if status == DONE else cause,
            "seconds": round(time.monotonic() - began, 2),
            "fingerprint": _fingerprint(job, audit),
        }
        report = {"version": REPORT_FORMAT, **({"shots": audit} if isinstance(audit, list) else audit), "job": about}
        write_text(job.report, json.dumps(report, indent=2, ensure_ascii=False, default=str) + "\n")
    except OSError as error:
        return Result(job.name, FAILED, time.monotonic() - began, f"{error.strerror}: {error.filename}")
    return _result(report)


def earlier_result(job: Job) -> Result | None:
    """How it ended, if it was finished just as it is now asked for, and all that it wrote is still there."""
    try:
        report = json.loads(job.report.read_text(encoding="utf-8"))
        result, fingerprint = _result(report), report["job"]["fingerprint"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    is_same = fingerprint == _fingerprint(job, report.get("shots") or report)
    return result if result.status != FAILED and is_same else None


def _bake(job: Job, scratch: Path, threads: int | None) -> tuple[int | None, str]:
    """The exit status, and the last words. The child ends itself when its standard input closes, and so with us."""
    command = [*_PROGRAM, "bake", *job.flags, f"--report={scratch / 'report.json'}", str(job.scene)]
    variables = ({"OMP_NUM_THREADS": str(threads)} if threads else {}) | os.environ | {"PYTHONIOENCODING": "utf-8"}
    with (
        (scratch / "log").open("w+", encoding="utf-8", errors="replace") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=log, env=variables) as child,
    ):
        try:
            code = child.wait(job.timeout)
        except subprocess.TimeoutExpired:
            child.kill()
            return None, f"it took more than its {job.timeout:g} s"
        log.seek(0)
        words = [line.strip().removeprefix("camerai: ") for line in log if line.strip()][-1:]
    return code, ": ".join([f"its process was ended by signal {-code}"] * (code < 0) + words) or f"exit status {code}"


def _result(report: dict[str, Any]) -> Result:
    job, audits = report["job"], report.get("shots") or [report] * ("collisions" in report)
    worst = min((audit["fully_in_view"] for audit in audits), default=None)
    collisions = sum(audit["collisions"] for audit in audits) if audits else None
    return Result(job["name"], job["status"], job["seconds"], job["cause"], worst, collisions)


def _fingerprint(job: Job, audit: Any) -> str:
    """Of its flags, the size and age of each file that it reads, and which of those that it writes are there."""
    paths = [value for value in job.settings.values() if isinstance(value, Path)]
    read = [job.scene, *(path for path in paths if path not in job.outputs)]
    files = [one for path in read for one in (sorted(path.iterdir()) if path.is_dir() else [path]) if one.exists()]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    ends = [end for one in (audit if isinstance(audit, list) else [audit]) for end in one.get("frames", [0])]
    frames, render = range(min(ends), max(ends) + 1), job.settings.get("render")
    written = [
        count_rendered(path, frames) if path == render else path.exists() for path in job.outputs if path != job.report
    ]
    return f"{zlib.crc32(repr([job.flags, stamps, written]).encode()):08x}"
