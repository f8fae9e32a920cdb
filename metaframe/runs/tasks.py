"""Runs tasks, keeps what they finish, and stops cleanly on Ctrl-C, a time limit or a fault."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from queue import Empty, SimpleQueue
from typing import Any

import attrs

from metaframe.components import Control
from metaframe.errors import RunError
from metaframe.registry import Progress, registry
from metaframe.runs.progress import Store
from metaframe.runs.workers import thread_count, workers_for

GRACE = 0.5  # seconds that searches get, after Ctrl-C, to hand in their best so far


@attrs.frozen
class Task:
    """A pure piece of work. `run(data, control)` gives a JSON object, whose "finished" is false if it was cut short."""

    name: str
    data: str
    run: Callable[[Any, Control], Mapping[str, Any]]
    essential: bool = False
    """Start it even after the time limit, because a part of its answer is better than none."""


@attrs.frozen(kw_only=True)
class Runner:
    """How and where tasks are run. None of it changes an answer."""

    n_jobs: int | None = None
    client: Any = None
    control: Control = attrs.field(factory=Control)
    store: Store | None = None
    on_progress: Callable[[Progress], None] | None = None

    def run(
        self, tasks: Sequence[Task], data: Mapping[str, Any], needs: Mapping[str, str], *, keep_going: bool = False
    ) -> dict[str, Any]:
        """Answers by task name. A task that a stop skipped has none; with `keep_going` a failed one has its error."""
        stored = {task.name: self.store.load(task.name) for task in tasks} if self.store else {}
        answers = {name: answer for name, answer in stored.items() if answer is not None}
        ended: SimpleQueue[Future[Any]] = SimpleQueue()
        running: dict[Future[Any], Task] = {}

        def collect(timeout: float | None) -> None:
            future = ended.get(timeout=timeout)
            name = running.pop(future).name
            if (answer := self._answer(future, keep_going)) is not None:
                answers[name] = answer
                if self.store and not isinstance(answer, Exception) and answer["finished"]:
                    self.store.save(name, answer)
                self._announce(Progress(task=name, done=len(answers), total=len(tasks)))

        if self.on_progress:
            self.on_progress(Progress(task="", done=len(answers), total=len(tasks)))
        with workers_for(data, self.n_jobs, self.client, needs) as workers:
            try:
                for task in (task for task in tasks if task.name not in answers):
                    store = self.store if workers.local else None  # a remote worker may not see the run's folder
                    control = store.control(task.name, self.control) if store else self.control
                    future = workers.executor.submit(workers.call, _attempt, task, workers.data[task.data], control)
                    running[future] = task
                    future.add_done_callback(ended.put)
                while running:
                    if workers.local:  # cores that the last tasks leave idle share those tasks' batches
                        self.control.threads = max(thread_count(self.n_jobs) // len(running), 1)
                    collect(None)
            except KeyboardInterrupt:
                self.control.interrupt()
                end = time.monotonic() + GRACE
                while running and (left := end - time.monotonic()) > 0:
                    try:
                        collect(left)
                    except Empty:
                        break
            except BaseException:
                self.control.interrupt()
                raise
        return answers

    def _answer(self, future: Future[Any], keep_going: bool) -> Any:
        try:
            return future.result()
        except CancelledError:
            raise RunError("The connection to the cluster was lost.") from None
        except Exception as error:
            if keep_going and not isinstance(error, RunError):
                return error
            raise

    def _announce(self, event: Progress) -> None:
        registry().announce(event)
        if self.on_progress:
            self.on_progress(event)


def _attempt(task: Task, data: Any, control: Control) -> Any:
    return None if control.should_stop() and not task.essential else task.run(data, control)
