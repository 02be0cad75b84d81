"""`camerai batch`: runs the bakes in a file of jobs."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..audit.report import percent
from ..batch.inputs import check_summary, named_inputs, reports_folder
from ..batch.jobs_file import read_jobs
from ..batch.running import DONE as JOB_DONE
from ..batch.running import Result, earlier_result, on_a_cluster, on_this_machine
from ..batch.scene_files import with_reserved
from ..support.errors import CameraiError
from ..support.process import cores
from ..support.tables import Table
from . import DONE, FAILURES

_ROWS_SHOWN = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("jobs", type=Path, metavar="JOBS.toml")
    parser.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="Run every Nth job, from the Ith")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, default=cores(), metavar="N", help="Jobs at a time (default: all cores)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="Run them on a Dask cluster that shares this storage")


def execute(arguments: Namespace) -> int:
    from tqdm import tqdm

    if arguments.workers < 1:
        raise CameraiError("--workers must be 1 or more")
    index, count = arguments.shard
    scheduler = arguments.scheduler
    all_jobs = read_jobs(arguments.jobs)
    summary = reports_folder(arguments.jobs) / ("summary.csv" if count == 1 else f"summary_{index}_of_{count}.csv")
    check_summary(summary, all_jobs, arguments.jobs)
    jobs = all_jobs[index - 1 :: count]
    results = {job.name: result for job in jobs if (result := earlier_result(job))}
    if waiting := [job for job in jobs if job.name not in results]:
        waiting = with_reserved(waiting, all_jobs, named_inputs(all_jobs, arguments.jobs), arguments.workers)
        ended = on_a_cluster(waiting, scheduler) if scheduler else on_this_machine(waiting, arguments.workers)
        results |= {result.name: result for result in tqdm(ended, total=len(jobs), initial=len(results), unit="job")}
    in_order = [results[job.name] for job in jobs]
    table = Table(list(Result._fields), {})
    replace(table, rows={row: [*map(table.cell, result)] for row, result in enumerate(in_order)}).write(summary)
    statuses = Counter(one.status for one in in_order)
    tally = ", ".join(f"{number} {status}" for status, number in sorted(statuses.items()))
    print(*_lines(in_order), f"{tally or 'No jobs'}; {len(jobs) - len(waiting)} from before. See {summary}", sep="\n")
    return DONE if all(result.status == JOB_DONE for result in in_order) else FAILURES


def _lines(results: Sequence[Result]) -> Iterator[str]:
    """The table of results, line by line. For a long batch it has only the jobs that went wrong."""
    shown = [one for one in results if len(results) <= _ROWS_SHOWN or one.status != JOB_DONE][:_ROWS_SHOWN]
    width = max((len(one.name) for one in shown), default=0) + 3
    if shown:
        yield f"{'Job':{width}}Status  Seconds  In view  Collisions  Verdict"
    for one in shown:
        figures = "" if one.fully_in_view is None else f"{percent(one.fully_in_view):>7}  {one.collisions:10}  "
        figures += f"{one.verdict:7}  " if one.verdict else ""
        yield f"{one.name:{width}}{one.status:6}  {one.seconds:7.1f}  {figures}{one.cause}".rstrip()


def _shard(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)) or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError(f"{text!r} is not a shard such as 1/8, with the first number from 1 to the second")
    return int(found[1]), int(found[2])
