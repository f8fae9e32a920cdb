"""Real processes, really killed. METAFRAME_KILLS sets how many moments each command is killed at."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from support import toy, write_study

KILLS = int(os.environ.get("METAFRAME_KILLS", 2))
# The command as installed, but with checkpoints frequent enough that a short run is killed among them.
EAGER = """
from metaframe.runs import progress
progress.CHECKPOINT_SECONDS, progress.WORK_PER_SAVE = 0.01, 3
import metaframe.__main__
"""
WORDS = {
    "select": ["--recipe", "gbc", "--genes", "4", "--repeats", "1", "--set", "search.stop.generations=40"],
    "compare": ["--recipes", "gbc", "--genes", "4", "--seeds", "1", "--budget", "5000"],
}


def launch(*words):
    command = [sys.executable, "-c", EAGER, *words]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for(pattern, process):
    while not any(Path().glob(pattern)):
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


def outcome(folder):
    """The result, less the measured times that a comparison holds."""

    def timeless(table):
        return {key: value for key, value in table.items() if "seconds" not in key}

    return json.loads(Path(folder, "result.json").read_text(), object_hook=timeless)


@pytest.mark.parametrize("name", WORDS)
def test_a_killed_run_resumes_to_the_unbroken_result(name, command):
    words = [name, write_study("study.csv", *toy()), *WORDS[name]]
    command(*words, "--out", "warm")
    began = time.perf_counter()
    command(*words, "--out", "whole")
    span = time.perf_counter() - began

    for number, share in enumerate(np.random.default_rng(1).random(KILLS)):
        process = launch(*words, "--out", f"run{number}")
        wait_for(f"run{number}/run.json", process)
        time.sleep(share * (span + 0.5))
        process.kill()
        process.communicate()
        command("resume", f"run{number}")
        assert outcome(f"run{number}") == outcome("whole")


def test_ctrl_c_gives_the_best_panel_so_far_and_says_how_to_resume(command):
    endless = ["--recipe", "ga", "--set", "search.stop.generations=1000000000", "--json", "--out", "run"]
    process = launch("select", write_study("study.csv", *toy()), *endless, "--jobs", "1")
    wait_for("run/work/checkpoints/*.npz", process)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "metaframe resume run" in err
    assert "Traceback" not in err
    assert (json.loads(out)["finished"], len(json.loads(out)["genes"])) == (False, 10)
