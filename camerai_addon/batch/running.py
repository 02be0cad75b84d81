"""One job: its process, its time limit, and the report that says how it ended."""

import json
import os
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from ..audit.report import BAD, CLEAN, FLAWED, REPORT_FORMAT
from ..support.destinations import check_writable, real_path
from ..support.errors import USER_ERRORS, message_of
from ..support.files import remove_scratch, scratch_folder, write_text
from .job import Job
from .reserving import SCRATCH_VARIABLE, reserve
from .resuming import fingerprints, is_up_to_date

DONE = "done"
MISSED = "missed"
FAILED = "failed"
_STATUSES: dict[int | None, str] = {0: DONE, 3: MISSED}  # by the exit status of `camerai bake`
_FIRST_WINDOWS_CRASH = 0xC0000000  # exit statuses from here on are the codes of its exceptions
_POLL = 0.02  # seconds
_PROGRAM = (sys.executable, "-P", "-m", "camerai.camerai_addon.cli.as_job")


class Result(NamedTuple):
    """How a job ended. `cause` says why a job did not end as DONE."""

    name: str
    status: str
    seconds: float = 0.0
    cause: str = ""
    fully_in_view: float | None = None
    collisions: int | None = None
    verdict: str | None = None


def run(job: Job, threads: int = 1, stop: Event | None = None) -> Result:
    """Runs a job in a process of its own, and writes its report however that ends. Setting `stop` kills it."""
    began = time.monotonic()
    try:
        check_writable(job.report)
        real_path(job.report).unlink(missing_ok=True)
        status, cause, report = _outcome(job, threads, stop or Event())
        # This process, or one of an earlier batch, may have died while it wrote.
        for path in chain(*job.homes.values()):
            remove_scratch(path)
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
    except USER_ERRORS as error:
        return Result(job.name, FAILED, time.monotonic() - began, message_of(error))
    return _result(report)


def earlier_result(job: Job) -> Result | None:
    """How the job ended in an earlier batch, unless it failed or its settings or files have changed since."""
    try:
        report = json.loads(job.report.read_text(encoding="utf-8"))
        result = _result(report)
        return result if result.status != FAILED and is_up_to_date(job, report["job"], _audits(report)) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def supervise(
    arguments: list[str], scratch: Path, timeout: float, stop: Event, threads: int = 1
) -> tuple[int | None, str]:
    """Runs one of the batch's processes, and gives its exit status and last message.

    The process ends itself when its standard input closes, so it never outlives the batch.
    """
    command = [*_PROGRAM, *arguments]
    variables = {"OMP_NUM_THREADS": str(threads), **os.environ, "PYTHONIOENCODING": "utf-8"}
    variables |= dict.fromkeys(("TMPDIR", "TEMP", SCRATCH_VARIABLE), str(scratch))  # so that a kill leaves no files
    with (scratch / "log").open("w+", encoding="utf-8", errors="replace") as log:
        try:
            child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=log, env=variables
            )
        except OSError as error:
            return None, f"its process could not be started: {message_of(error)}"
        with child:
            deadline = time.monotonic() + timeout
            while (code := child.poll()) is None:
                if stop.wait(_POLL) or time.monotonic() > deadline:
                    child.kill()
                    return None, "the batch was stopped" if stop.is_set() else f"it took more than its {timeout:g} s"
        log.seek(0)
        words = [line.strip().removeprefix("camerai: ") for line in log if line.strip()][-1:]
    if code < 0:
        words.insert(0, f"its process was ended by signal {-code}")
    elif code >= _FIRST_WINDOWS_CRASH:
        words.insert(0, f"its process crashed with the code {code:#X}")
    return code, ": ".join(words) or f"exit status {code}"


def _outcome(job: Job, threads: int, stop: Event) -> tuple[str, str, dict[str, Any]]:
    """The status, its cause, and the report, which has no audit if the job failed."""
    bare = {"version": REPORT_FORMAT}
    with scratch_folder() as scratch:
        reserve(job.reserved, scratch)
        written = scratch / "report.json"
        arguments = [*job.command, f"--report={written}", str(job.scene)]
        code, cause = supervise(arguments, scratch, job.timeout, stop, threads)
        status = _STATUSES.get(code)
        if not status or not written.exists():
            return FAILED, cause, bare
        audit = json.loads(written.read_text(encoding="utf-8"))
    report = bare | ({"shots": audit} if isinstance(audit, list) else audit)
    required = job.settings.get("require_visible", 0)
    verdicts = {one["verdict"] for one in _audits(report)} if job.settings.get("strict") else {CLEAN}
    if status == MISSED and verdicts == {CLEAN} and all(one["fully_in_view"] >= required for one in _audits(report)):
        return FAILED, cause, bare  # on Windows, a process that aborts exits with 3 as well
    return status, "" if status == DONE else cause, report


def _audits(report: dict[str, Any]) -> list[dict[str, Any]]:
    """The audits in a job's report, one for each shot."""
    if "shots" in report:
        return report["shots"]
    return [report] if "collisions" in report else []


def _result(report: dict[str, Any]) -> Result:
    job = report["job"]
    audits = _audits(report)
    worst = min((audit["fully_in_view"] for audit in audits), default=None)
    collisions = sum(audit["collisions"] for audit in audits) if audits else None
    verdicts = {audit.get("verdict") for audit in audits}  # a report from CamerAI 0.1.0 has none
    verdict = next((one for one in (BAD, FLAWED, CLEAN) if one in verdicts), None)
    return Result(job["name"], job["status"], job["seconds"], job["cause"], worst, collisions, verdict)
