"""Where tasks run: on local threads, or on a Dask cluster."""

import numbers
import operator
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import attrs
from threadpoolctl import threadpool_limits

from metaframe.errors import MetaframeError


@attrs.frozen
class Workers:
    executor: Executor
    data: Mapping[str, Any]
    """What stands for each data set among a task's arguments."""
    call: Callable[..., Any]
    """Calls its first argument with the others."""
    local: bool


def workers_for(
    data: Mapping[str, Any], n_jobs: int | None, client: Any, needs: Mapping[str, str]
) -> AbstractContextManager[Workers]:
    """Threads, unless there is a Dask client or scheduler address; its workers must have the versions in `needs`."""
    if client is None:
        return _threads(data, thread_count(n_jobs))
    from metaframe.runs.cluster import cluster

    return cluster(client, data, needs)


@contextmanager
def _threads(data: Mapping[str, Any], count: int) -> Iterator[Workers]:
    executor = ThreadPoolExecutor(count)
    try:
        with threadpool_limits(1):  # the tasks fill the cores; sums also keep one order this way
            yield Workers(executor, data, operator.call, local=True)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def thread_count(n_jobs: int | None) -> int:
    """scikit-learn's convention: None is one, -1 is all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise MetaframeError(f"The number of jobs must be 1 or more, or -1 for all cores, not {n_jobs!r}.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return n_jobs if n_jobs > 0 else max(cores + 1 + n_jobs, 1)
