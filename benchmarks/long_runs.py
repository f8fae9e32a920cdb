"""What saving progress and using Dask cost: python benchmarks/long_runs.py"""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import print_table, study
from distributed import Client, LocalCluster

from metaframe.components import Control
from metaframe.recipes import load_recipe
from metaframe.runs.progress import Checkpoints, Store
from metaframe.runs.tasks import Runner, Task
from metaframe.selection.plan import make_plan
from metaframe.validation.study import make_study
from metaframe.validation.trial import Trial
from metaframe.validation.validate import Validation

TASKS = 1000


def share_spent_saving(recipe: str, settings: dict[str, object], **evidence: int) -> str:
    data, saving = study("colon"), []
    colon = make_study(data)
    validation = Validation(data, colon, make_plan(load_recipe(recipe, settings), colon.genes), **evidence)

    def timed(method):
        def call(*arguments, **options):
            began = time.perf_counter()
            method(*arguments, **options)
            saving.append(time.perf_counter() - began)

        return call

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(Store, "save", timed(Store.save)),
        patch.object(Checkpoints, "checkpoint", timed(Checkpoints.checkpoint)),
    ):
        Path(folder, "checkpoints").mkdir()
        began = time.perf_counter()
        validation.run(Runner(store=Store(Path(folder))))
        return f"{sum(saving) / (time.perf_counter() - began):.1%}"


class Idle:
    """Travels like a real trial, and does nothing."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial

    def __call__(self, data: object, control: Control) -> dict[str, object]:
        return {"finished": True, "genes": list(range(10)), "predicted": self.trial.test.tolist()}


def dask_milliseconds() -> tuple[float, float]:
    """For a task: the time from end to end, and the processor time of the client and scheduler, which is serial."""
    colon = make_study(study("colon"))
    idle = Idle(Trial(make_plan(load_recipe("gbc"), colon.genes), np.arange(12)))
    tasks = [Task(str(number), "colon", idle) for number in range(TASKS)]
    local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with local, Client(local) as client:
        Runner(client=client).run(tasks[:20], {"colon": colon}, {})
        began, processor = time.perf_counter(), time.process_time()
        Runner(client=client).run(tasks, {"colon": colon}, {})
        return (time.perf_counter() - began) / TASKS * 1000, (time.process_time() - processor) / TASKS * 1000


if __name__ == "__main__":
    runs = {
        "`default`, validated": lambda: share_spent_saving("default", {}),
        "`gbc`, validated": lambda: share_spent_saving("gbc", {}),
        "`default`, 100 permutations": lambda: share_spent_saving("default", {}, permutations=100),
        "`anneal`, one long search": lambda: share_spent_saving(
            "anneal", {"search.stop.evaluations": 2_000_000}, repeats=0
        ),
    }
    print_table(["Run on colon", "Time spent saving"], ((name, share()) for name, share in runs.items()))
    whole, serial = dask_milliseconds()
    print(f"\nAn empty task on Dask: {whole:.1f} ms, with {serial:.1f} ms of it in the client and scheduler.")
    # A worker waits `whole` between tasks, and all workers together cannot be served faster than one per `serial`.
    efficiencies = ((ms, min(ms / (ms + whole), ms / (100 * serial))) for ms in (100, 300, 1000, 10_000))
    print_table(
        ["Task", "Estimated efficiency on 100 workers"], ((f"{ms / 1000:g} s", f"{e:.0%}") for ms, e in efficiencies)
    )
