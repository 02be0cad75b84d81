"""Where jobs run: on this machine's cores, or on a Dask cluster. Results come as the jobs end."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from ..support.cores import cores
from ..support.errors import CameraiError, first_line
from .job import Job
from .running import FAILED, Result, run

_CONNECTING = 20  # seconds


def on_this_machine(jobs: Sequence[Job], workers: int) -> Iterator[Result]:
    threads = max(cores() // min(workers, len(jobs)), 1)
    pool = ThreadPoolExecutor(workers)
    stop = Event()
    try:
        for future in as_completed([pool.submit(run, job, threads, stop) for job in jobs]):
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
