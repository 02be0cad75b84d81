"""`camerai batch`: runs the jobs in a file, each in a process of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...audit.report import percent
from ...support.errors import CameraiError
from ...support.tables import Table
from .. import DONE, FAILURES
from ..flags import Arguments
from .jobs_file import named_inputs, read_jobs, reports_folder
from .running import DONE as JOB_DONE
from .running import Result, earlier_result, on_a_cluster, on_this_machine
from .scene_files import with_reserved

_ROWS_SHOWN = 60


def execute(arguments: Arguments) -> int:
    from tqdm import tqdm

    if arguments.workers < 1:
        raise CameraiError("--workers must be 1 or more")
    index, count = arguments.shard
    scheduler = arguments.scheduler
    summary = reports_folder(arguments.jobs) / ("summary.csv" if count == 1 else f"summary_{index}_of_{count}.csv")
    all_jobs = read_jobs(arguments.jobs, summary)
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
