"""One job: its process, its time limit, and the report that says how it ended."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..audit.report import REPORT_FORMAT
from ..destinations import check_writable, real_path
from ..errors import CameraiError
from ..exports.render_paths import render_home
from ..files import remove_scratch, write_text
from .job import Job
from .resuming import fingerprints, is_up_to_date

DONE, MISSED, FAILED = "done", "missed", "failed"
_STATUSES: dict[int | None, str] = {0: DONE, 3: MISSED}  # by the exit status of `camerai bake`
_FIRST_WINDOWS_CRASH = 0xC0000000  # exit statuses from here on are the codes of its exceptions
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
    began = time.monotonic()
    try:
        check_writable(job.report)
        real_path(job.report).unlink(missing_ok=True)
        status, cause, report = _outcome(job, threads)
        if status == FAILED or "render" in job.settings:  # a render is long, so an earlier batch may have died in it
            for path in job.outputs:
                remove_scratch(render_home(path) if path == job.settings.get("render") else path)
        report["job"] = {
            "name": job.name,
            "scene": job.scene,
            "settings": job.settings,
            "drawn": {key: job.settings[key] for key in job.drawn},
            "status": status,
            "cause": cause,
            "seconds": round(time.monotonic() - began, 2),
            **fingerprints(job, _audits(report)),
        }
        write_text(job.report, json.dumps(report, indent=2, ensure_ascii=False, default=str) + "\n")
    except OSError as error:
        return Result(job.name, FAILED, time.monotonic() - began, f"{error.strerror}: {error.filename}")
    except CameraiError as error:
        return Result(job.name, FAILED, time.monotonic() - began, str(error))
    return _result(report)


def earlier_result(job: Job) -> Result | None:
    """How it ended, if it was finished just as it is now asked for, and all that it wrote is still as it left it."""
    try:
        report = json.loads(job.report.read_text(encoding="utf-8"))
        result = _result(report)
        return result if result.status != FAILED and is_up_to_date(job, report["job"], _audits(report)) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _outcome(job: Job, threads: int | None) -> tuple[str, str, dict[str, Any]]:
    """The status, its cause, and the report, which has no audit if the job failed."""
    bare = {"version": REPORT_FORMAT}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # on Windows, a killed process lets go late
        code, cause = _bake(job, Path(scratch), threads)
        status, written = _STATUSES.get(code), Path(scratch, "report.json")
        if not status or not written.exists():
            return FAILED, cause, bare
        audit = json.loads(written.read_text(encoding="utf-8"))
    report = bare | ({"shots": audit} if isinstance(audit, list) else audit)
    required = job.settings.get("require_visible", 0)
    if status == MISSED and all(one["fully_in_view"] >= required for one in _audits(report)):
        return FAILED, cause, bare  # on Windows, a process that aborts exits with 3 as well
    return status, "" if status == DONE else cause, report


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
    if code < 0:
        words.insert(0, f"its process was ended by signal {-code}")
    elif code >= _FIRST_WINDOWS_CRASH:
        words.insert(0, f"its process crashed with the code {code:#X}")
    return code, ": ".join(words) or f"exit status {code}"


def _audits(report: dict[str, Any]) -> list[dict[str, Any]]:
    """One for each shot of the job."""
    if "shots" in report:
        return report["shots"]
    return [report] if "collisions" in report else []


def _result(report: dict[str, Any]) -> Result:
    job, audits = report["job"], _audits(report)
    worst = min((audit["fully_in_view"] for audit in audits), default=None)
    collisions = sum(audit["collisions"] for audit in audits) if audits else None
    return Result(job["name"], job["status"], job["seconds"], job["cause"], worst, collisions)
