"""Runs tasks on local threads or on a Dask cluster. The task code is the same on both."""

import numbers
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import attrs

from metaframe.components import Control
from metaframe.errors import MetaframeError


@attrs.frozen
class Task:
    """A pure piece of work: `run(data[self.data], control)`."""

    name: str
    data: str
    run: Callable[[Any, Control], Any]


class Workers(Protocol):
    def run(
        self, tasks: Sequence[Task], data: Mapping[str, Any], control: Callable[[Task], Control]
    ) -> Iterator[tuple[Task, Any]]:
        """Each task with its answer, or with the exception that it raised, as they end."""


def thread_count(n_jobs: int | None) -> int:
    """scikit-learn's convention: None is one, -1 is all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise MetaframeError(f"The number of jobs must be 1 or more, or -1 for all cores, not {n_jobs!r}.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return n_jobs if n_jobs > 0 else max(cores + 1 + n_jobs, 1)
