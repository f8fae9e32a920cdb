"""Files that version 0.1.0 wrote, from a simulated study. They never change, and every later version must open them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from metaframe import load_comparison, load_result
from metaframe.recipes import load_recipe
from metaframe.report import render_report
from metaframe.search.loop import Loop


@pytest.fixture(autouse=True)
def stored(command):
    shutil.copytree(Path(__file__).parent / "format-1", ".", dirs_exist_ok=True)


def holds(new, old):
    """Whether all that was stored is still there."""
    if isinstance(old, dict):
        return all(key == "format" or holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(("folder", "load"), [("default", load_result), ("comparison", load_comparison)])
def test_results_open_whole(folder, load):
    assert holds(load(folder).as_dict(), json.loads(Path(folder, "result.json").read_text()))


def test_a_stored_result_still_makes_its_report():
    result = load_result("default")
    assert result.genes[0] in render_report(result)


@pytest.mark.parametrize("folder", ["default", "stopped"])
def test_recipes_open(folder):
    assert load_recipe(f"{folder}/recipe.toml").stage[-1].name == "search"


def test_the_model_predicts_as_it_did(command):
    command("predict", "default", "study.csv", "--out", "now.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), pd.read_csv("predictions.csv"))


def test_a_stopped_run_resumes_from_its_tasks_and_its_checkpoint(command, monkeypatch):
    starts, run = [], Loop.run
    monkeypatch.setattr(Loop, "run", lambda loop: starts.append(loop.generation) or run(loop))
    (saved,) = Path("stopped/work").glob("*.json")
    panel = json.loads(saved.read_text())["answer"]
    result = json.loads(command("resume", "stopped", "--json", "--jobs", 1).out)
    assert starts == [3, 0]
    assert result["finished"]
    assert result["evaluations"] == panel["evaluations"]
