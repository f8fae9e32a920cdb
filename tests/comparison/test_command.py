import json
from pathlib import Path

import numpy as np
import pytest

from metaframe import load_comparison
from metaframe.components import Filter, component
from metaframe.registry import registry
from support import toy, write_study


@pytest.fixture
def fragile(command, monkeypatch):
    """The words of a comparison with a recipe that does whatever `fragile.faults` lists, one for each task."""

    @component("fragile")
    class Fragile(Filter):
        def rank(self, problem, count):
            words.calls += 1
            if words.faults:
                raise words.faults.pop()
            return np.arange(count)

    class Words(list):
        calls, faults = 0, ()

    monkeypatch.setitem(registry().components["stage"], "fragile", Fragile)
    Path("mine.toml").write_text('[[stage]]\nuse = "fragile"\n')
    studies = [write_study(f"{name}.csv", *toy(20, 30, seed=seed)) for seed, name in enumerate("ab")]
    small = ["--genes", 2, "--budget", 100, "--seeds", 1, "--folds", 2, "--jobs", 1]
    words = Words(["compare", *studies, "--recipes", "mine.toml", *small])
    return words


def held_out(folder):
    return [(run.data, run.recipe, run.held_out) for run in load_comparison(folder).runs]


def test_a_failing_task_is_shown_the_rest_finish_and_resume_tries_only_it_again(command, fragile):
    fragile.faults = [ZeroDivisionError("<oops>")]
    printed = command(*fragile, "--out", "run", status=1)
    result = load_comparison("run")
    assert "mine on a, seed 0, fold 1: ZeroDivisionError: <oops>" in printed.err
    assert "metaframe resume run" in printed.err
    assert "ZeroDivisionError: &lt;oops&gt;" in Path("run/report.html").read_text()
    assert (result.finished, len(result.failures), len(result.runs)) == (False, 1, 5)
    assert set(result.ranking.ranks) == {"random", "f-test"}

    fragile.calls = 0
    assert json.loads(command("resume", "run", "--json").out)["finished"]
    assert fragile.calls == 1
    assert "already finished" in command("resume", "run").out
    command(*fragile, "--out", "whole")
    assert held_out("run") == held_out("whole")


def test_a_time_limit_leaves_a_run_that_refuses_changed_inputs_and_then_finishes(command, fragile):
    assert "0 of 6 runs ended" in command(*fragile, "--out", "run", "--time-limit", 0).out
    original = Path("mine.toml").read_text()
    Path("mine.toml").write_text(original + "genes = 5\n")
    assert "recipes > mine > stage > 1 > genes" in command("resume", "run", status=2).err
    Path("mine.toml").write_text(original)
    write_study("b.csv", *toy(20, 30, seed=9))
    assert "data > b > values" in command("resume", "run", status=2).err
    write_study("b.csv", *toy(20, 30, seed=1))
    assert "the best mean rank" in command("resume", "run").out
    assert len(held_out("run")) == 6


def test_ctrl_c_says_how_to_resume(command, fragile):
    fragile.faults = [KeyboardInterrupt()]
    assert "metaframe resume run" in command(*fragile, "--out", "run", status=130).err
    assert not Path("run/result.json").exists()
    command("resume", "run")
    assert load_comparison("run").finished
