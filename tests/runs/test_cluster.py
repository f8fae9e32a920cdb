"""A real scheduler and two worker processes, on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

from metaframe import MetaframeError, load_result, validate
from metaframe.components import hookimpl
from metaframe.registry import Registry, registry
from support import quick, toy, write_study


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    shared = ["--scheduler-file", "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *shared, "--dashboard-address", "127.0.0.1:0"], cwd=folder
        )
        for role in roles
    ]
    try:
        while not (folder / "scheduler.json").exists():
            assert processes[0].poll() is None
            time.sleep(0.1)
        with Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as connected:
            connected.wait_for_workers(2, timeout=120)
            yield connected
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_commands_give_one_threads_results(client, command):
    study = write_study("study.csv", *toy())
    select = ["select", study, "--genes", 3, "--permutations", 2]
    command(*select, "--out", "local", "--jobs", 1)
    command(*select, "--out", "remote", "--time-limit", 0)
    command("resume", "remote", "--scheduler", client.scheduler.address)
    assert load_result("remote") == load_result("local")

    def timeless(*words):
        printed = command("compare", study, "--recipes", "ga", "--seeds", 1, "--budget", 200, "--json", *words).out
        return json.loads(printed, object_hook=lambda t: {k: t[k] for k in t if "seconds" not in k and k != "run_dir"})

    assert timeless("--scheduler", client.scheduler.address) == timeless("--jobs", 1)


@pytest.mark.parametrize(
    ("provider", "message"), [("metaframe-absent", "lacks metaframe-absent 9"), ("attrs", r"has attrs \S+, not 9")]
)
def test_a_worker_that_differs_is_reported_before_any_work(client, monkeypatch, provider, message):
    monkeypatch.setitem(registry().providers, ("move", "crossover"), provider)
    monkeypatch.setitem(registry().versions, provider, "9")
    with pytest.raises(MetaframeError, match=f"(?s)nothing was started.*{message}"):
        validate(*toy(), recipe="ga", client=client)


def test_an_address_with_no_scheduler_is_explained(command):
    assert "Cannot reach" in command("select", "demo", "--scheduler", "nonsense://127.0.0.1:1", status=2).err
    assert not any(Path("metaframe-runs").iterdir())


def test_a_worker_killed_mid_run_changes_nothing(client, monkeypatch):
    victims = list(client.run(os.getpid).values())[:1]
    options = {"recipe": quick("gbc", stop={"generations": 60}), "n_genes": 4, "permutations": 3}
    expected = validate(*toy(), **options)

    class Killer:
        @hookimpl
        def metaframe_progress(self, event):
            if event.done == 3:
                os.kill(victims.pop(), signal.SIGKILL)

    listeners = Registry()
    listeners.add_plugin(Killer(), "test")
    monkeypatch.setattr(registry(), "announce", listeners.announce)
    assert validate(*toy(), **options, client=client) == expected
    assert not victims
    assert len(client.nthreads()) == 1
