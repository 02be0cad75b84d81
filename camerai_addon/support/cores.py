"""How much of the machine to use."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_limit() -> int | None:
    """The number of threads that a batch or a farm allows this process, if it sets one."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit) > 0:
        return int(limit)
    return None


@cache
def thread_pool() -> ThreadPoolExecutor:
    """The one pool of threads. It starts them as work arrives, and keeps them until `end_threads`."""
    return ThreadPoolExecutor(thread_name_prefix="camerai")


def end_threads() -> None:
    thread_pool().shutdown()
    thread_pool.cache_clear()
