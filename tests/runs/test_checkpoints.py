"""A stopped run goes on to the unbroken run's result, or is refused with the reason."""

import errno
import json
import os
from pathlib import Path

import numpy as np
import pytest

from metaframe import load_result
from metaframe.components import Control
from metaframe.data.frames import as_dataset
from metaframe.recipes import as_toml, load_recipe
from metaframe.runs import progress
from metaframe.runs.folder import open_run
from metaframe.search.loop import Loop
from metaframe.selection.plan import make_plan
from metaframe.validation.study import make_study
from metaframe.validation.trial import Trial
from support import quick, toy, write_study


class Killed(BaseException):
    pass


@pytest.fixture
def eager(monkeypatch):
    """Checkpoints at every generation."""
    monkeypatch.setattr(progress, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(progress, "WORK_PER_SAVE", 0)


@pytest.fixture
def phases(monkeypatch):
    """The generation of each phase run. `phases.trap` may act before one."""

    class Phases(list):
        trap = None

    ran, run_phase = Phases(), Loop._run_phase

    def counted(loop, phase):
        if ran.trap:
            ran.trap(loop)
        ran.append(loop.generation)
        run_phase(loop, phase)

    monkeypatch.setattr(Loop, "_run_phase", counted)
    return ran


def attempt(recipe, folder, control=None):
    (folder / "checkpoints").mkdir(exist_ok=True)
    study = make_study(as_dataset(*toy()))
    trial = Trial(make_plan(load_recipe(recipe), study.genes, (2, 8)))
    return trial(study, progress.Store(folder).control("task", control or Control())) | {"seconds": 0}


def kill_at_seven(loop):
    if loop.generation == 7:
        raise Killed


@pytest.mark.parametrize("name", ["gbc", "mrmr-ba", "pso", "eda-svm", "anneal"])
@pytest.mark.parametrize("damage", [None, "cut", "flip"])
def test_a_search_killed_at_generation_seven_resumes_exactly(name, damage, tmp_path, eager, phases):
    recipe = quick(name, stop={"generations": 20})
    phases.trap = kill_at_seven
    with pytest.raises(Killed):
        attempt(recipe, tmp_path)
    (checkpoint,) = tmp_path.glob("checkpoints/*.npz")
    content = bytearray(checkpoint.read_bytes())
    content[len(content) // 2] ^= damage == "flip"
    checkpoint.write_bytes(content[: len(content) // 2] if damage == "cut" else content)

    phases.trap, phases[:] = None, []
    resumed = attempt(recipe, tmp_path)
    assert phases[0] in {None: [7], "cut": [1], "flip": [1, 7]}[damage]  # a flipped header bit may be harmless
    (other := tmp_path / "unbroken").mkdir()
    assert resumed == attempt(recipe, other)


def test_stages_after_a_stop_leave_no_misleading_checkpoint(tmp_path, eager, phases):
    recipe, control = quick("ga", stop={"generations": 20}), Control()
    recipe["stage"].append(recipe["stage"][-1])
    phases.trap = lambda loop: loop.generation == 2 and control.interrupt()
    assert not attempt(recipe, tmp_path, control)["finished"]
    assert len(list(tmp_path.glob("checkpoints/*.npz"))) == 1


@pytest.fixture
def select(command):
    """The words of a run whose unbroken result is in `whole`."""
    Path("mine.toml").write_text(as_toml(load_recipe(quick("ga", stop={"generations": 5}))))
    words = ["select", write_study("study.csv", *toy()), "--recipe", "mine.toml", "--genes", 3, "--repeats", 1]
    command(*words, "--out", "whole")
    return [*words, "--out", "run", "--jobs", 1]


def test_a_time_limit_gives_an_unfinished_panel_that_resume_finishes(command, select, monkeypatch):
    printed = command(*select, "--time-limit", 0, "--json")
    result = json.loads(printed.out)
    assert (result["finished"], result["held_out"], len(result["genes"])) == (False, None, 3)
    assert "unfinished" in result["verdict"][0]
    assert "metaframe resume run" in printed.err
    monkeypatch.chdir("whole")
    command("resume", "../run")
    for name in ("result.json", "report.html", "model.json", "held-out.csv"):
        assert Path("../run", name).read_bytes() == Path(name).read_bytes()
    assert "already finished" in command("resume", "../run").out


@pytest.mark.parametrize("change", ["values", "labels", "mine.toml", "run/recipe.toml"])
def test_changed_inputs_are_refused_by_name(command, select, change):
    command(*select, "--time-limit", 0)
    X, y = toy()
    if change.endswith(".toml"):
        Path(change).write_text(Path(change).read_text().replace("population = 8", "population = 9"))
        change = "population (was 8, is 9)"
    else:
        write_study("study.csv", X + (change == "values"), np.roll(y, change == "labels"))
    assert change in command("resume", "run", status=2).err


def test_two_processes_cannot_write_one_folder(command, select):
    command(*select, "--time-limit", 0)
    with open_run(Path("run")):
        assert "Another process" in command("resume", "run", status=2).err


def test_a_full_disk_harms_nothing_and_damage_costs_only_its_own_task(command, select, monkeypatch, phases):
    writes = iter(range(100))

    def fill(path, mode="r", *others, opener=Path.open, **options):
        if mode == "wb" and next(writes) >= 5:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return opener(path, mode, *others, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fill)
        message = command(*select, status=2).err
    assert "No space left on device" in message
    assert "metaframe resume run" in message
    kept = sorted(Path("run/work").glob("*.json"))
    assert len(kept) == 3
    kept[0].write_text(kept[0].read_text().replace('"genes": [', '"genes": [1'))
    phases.clear()
    command("resume", "run")
    assert 4 <= phases.count(1) <= 5  # of six tasks; the stopped run's thread may have begun one more
    assert load_result("run") == load_result("whole")
