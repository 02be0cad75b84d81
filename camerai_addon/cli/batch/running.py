"""Runs jobs, on this machine or on a cluster: each in a process of its own, and only if its report is out of date."""

import json
import os
import pickle
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from ...audit.report import BAD, CLEAN, FLAWED, REPORT_FORMAT
from ...exports.render_paths import files_there
from ...shot import presets
from ...support.destinations import check_writable, real_path
from ...support.errors import USER_ERRORS, CameraiError, first_line, message_of
from ...support.files import remove_scratch, scratch_folder, stamp, write_text
from ...support.process import cores
from ..as_job import MESSAGE, SCRATCH_VARIABLE
from ..flags import OUTPUTS
from .job import Job

DONE = "done"
MISSED = "missed"
FAILED = "failed"
_STATUSES: dict[int | None, str] = {0: DONE, 3: MISSED}  # by the exit status of `camerai bake`
_FIRST_WINDOWS_CRASH = 0xC0000000  # exit statuses from here on are the codes of its exceptions
_POLL = 0.02  # seconds
_PROGRAM = (sys.executable, "-P", "-m", "camerai.camerai_addon.cli.as_job")

_COUNTED = ("output", "render", "transforms", "trajectory")  # stored fingerprints depend on this order

_CONNECTING = 20  # seconds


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
            **_fingerprints(job, _audits(report)),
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
        kept = {"written": _checksum([])} | report["job"]  # a report from CamerAI 0.1.0 vouches for no output
        is_up_to_date = _fingerprints(job, _audits(report)).items() <= kept.items()
        return result if result.status != FAILED and is_up_to_date else None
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
        lines = [line.strip() for line in log if line.strip()]
    words = [line.removeprefix("camerai: ") for line in lines[-1:]]
    if _STATUSES.get(code) == MISSED and not any(line.startswith("camerai: ") for line in lines):
        return None, ": ".join(["its process was aborted", *words])  # which on Windows exits with 3 as well
    if code < 0:
        words.insert(0, f"its process was ended by signal {-code}")
    elif code >= _FIRST_WINDOWS_CRASH:
        words.insert(0, f"its process crashed with the code {code:#X}")
    return code, ": ".join(words) or f"exit status {code}"


def _outcome(job: Job, threads: int, stop: Event) -> tuple[str, str, dict[str, Any]]:
    """The status, its cause, and the report, which has no audit if the job failed."""
    bare = {"version": REPORT_FORMAT}
    with scratch_folder() as scratch:
        (scratch / MESSAGE).write_bytes(pickle.dumps(job.reserved))
        written = scratch / "report.json"
        code, cause = supervise(job.command(written), scratch, job.timeout, stop, threads)
        status = _STATUSES.get(code)
        if not status or not written.exists():
            return FAILED, cause, bare
        audit = json.loads(written.read_text(encoding="utf-8"))
    report = bare | ({"shots": audit} if isinstance(audit, list) else audit)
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


def _fingerprints(job: Job, audits: list[dict[str, Any]]) -> dict[str, str]:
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


def _inputs(job: Job) -> list[Path]:
    """The files that a job reads. Stored fingerprints depend on their order."""
    paths = [value for key, value in job.settings.items() if isinstance(value, Path) and key not in OUTPUTS]
    files = []
    for path in [job.scene, *paths]:
        files += sorted(path.iterdir()) if path.is_dir() else [path]
    # Shipped files are left out, since each machine of a farm has its own copy.
    files += [use.path for use in job.reads if use.path not in files and not use.path.is_relative_to(presets.FOLDER)]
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


def on_this_machine(jobs: Sequence[Job], workers: int) -> Iterator[Result]:
    threads = max(cores() // min(workers, len(jobs)), 1)
    return side_by_side(partial(run, threads=threads), jobs, workers)


def side_by_side(task: Callable[..., Any], jobs: Collection[Job], workers: int) -> Iterator[Any]:
    """A task's result for each job, as it ends. The task is given an event, `stop`, that is set if the batch stops."""
    pool = ThreadPoolExecutor(workers)
    stop = Event()
    try:
        for future in as_completed([pool.submit(task, job, stop=stop) for job in jobs]):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop.set()
        pool.shutdown()  # each job that was stopped clears away its scratch files


def on_a_cluster(jobs: Sequence[Job], scheduler: str) -> Iterator[Result]:
    """Runs a job on each thread of a Dask cluster, which gives the jobs of a worker that dies to the others."""
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=_CONNECTING)
    except (OSError, ValueError) as error:
        raise CameraiError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {scheduler}", file=sys.stderr)
        names = dict(zip(client.map(run, jobs, pure=False), (job.name for job in jobs), strict=True))
        for future in distributed.as_completed(names):
            try:
                yield future.result()
            except Exception as error:  # whatever a worker, or the loss of one, raised
                yield Result(names[future], FAILED, cause=f"{type(error).__name__}: {first_line(error)}")
            future.release()  # or the loss of its worker would have it done again
