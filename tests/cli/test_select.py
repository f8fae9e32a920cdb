import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metaframe import load_result, validate
from metaframe.recipes import as_toml, load_recipe
from support import RECIPES, named, quick, toy, write_study


def test_the_demo_leads_with_held_out_accuracy_and_names_the_planted_genes(command):
    text = command("select", "demo").out
    assert text.index("on new samples") < text.index("optimistic")
    assert "simulated" in text
    result = load_result("metaframe-runs/demo-default-1")
    found = set(result.genes) & set(result.data.planted)
    assert f"Planted genes found: {len(found)} of 6" in text
    assert len(found) >= 3


@pytest.mark.parametrize(("study", "least"), [("colon", 0.65), ("srbct", 0.8), ("lymphoma", 0.75)])
def test_the_bee_colony_runs_on_real_studies(command, shared, study, least):
    words = ["--recipe", "gbc", "--genes", 10, "--set", "search.stop.generations=10", "--repeats", 1, "--json"]
    result = json.loads(command("select", shared / "data" / f"{study}.csv.gz", *words).out)
    low, high = result["held_out"]["interval"]
    assert len(result["genes"]) == 10
    assert least < result["held_out"]["balanced_accuracy"]
    assert low < result["held_out"]["balanced_accuracy"] <= high <= 1
    assert study != "srbct" or "EWS-C6 = EWS-C9" in " ".join(result["notes"])


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_runs_validated_on_incomplete_data_of_three_classes(command, name, monkeypatch):
    monkeypatch.setattr("metaframe.report.render_report", lambda result: "")
    X, y = toy(30, 40, classes=3)
    X[::7, ::3] = np.nan
    Path("quick.toml").write_text(as_toml(load_recipe(quick(name))))
    words = ["--recipe", "quick.toml", "--genes", 3, "--folds", 2, "--repeats", 1, "--json"]
    result = json.loads(command("select", write_study("study.csv", X, y), *words).out)
    assert len(result["genes"]) == 3
    assert 0 <= result["held_out"]["accuracy"] <= 1


def test_the_folder_holds_what_repeats_the_run_and_equals_the_function(command):
    X, y = toy()
    study = write_study("study.csv", X, y)
    words = ["--recipe", "ga", "--set", "search.stop.generations=2", "--genes", "2-4", "--seed", 7]
    command("select", study, *words, "--out", "first", "--jobs", 1)
    command("select", study, "--recipe", "first/recipe.toml", *words[4:], "--out", "second", "--jobs", 3)
    first = load_result("first")
    assert first == load_result("second")
    assert first.seed == 7
    assert {"python", "numba", "metaframe-select"} <= first.versions.keys()
    assert pd.read_csv("first/genes.csv").gene.tolist() == first.genes
    own = validate(X, y, recipe="first/recipe.toml", n_genes=(2, 4), random_state=7)
    assert own.held_out.interval == first.held_out.interval
    own.save("third")
    assert load_result("third") == own


def test_no_run_overwrites_another(command):
    words = ["select", write_study("study.csv", *toy()), "--recipe", "f-test", "--no-validate", "--json"]
    first, second = (json.loads(command(*words).out) for _ in range(2))
    assert first["held_out"] is None
    assert first["run_dir"] != second["run_dir"]
    before = Path(first["run_dir"], "result.json").read_bytes()
    assert "not an empty folder" in command(*words, "--seed", 1, "--out", first["run_dir"], status=2).err
    assert Path(first["run_dir"], "result.json").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["demo", "--recipe", "gcb"], "Did you mean 'gbc'"),
        (["demo", "--genes", 5000], "only 2000"),
        (["demo", "--recipe", "ga", "--set", "search.populaton=3"], "Did you mean 'population'"),
        (["demo", "--recipe", "exhaustive", "--genes", 8], "too many"),
        (["demo", "--keep", "G12"], "no gene 'G12'"),
        (["demo", "--folds", 1], "2 folds"),
        (["demo", "--jobs", 0], "jobs"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_folder(command, words, message):
    assert message in command("select", *words, "--out", "run", status=2).err
    assert not Path("run").exists()


def test_labels_in_another_order_are_joined_by_id_and_the_unmatched_listed(command):
    X, y = toy()
    named(X).to_csv("values.csv", index_label="sample")
    sheet = pd.DataFrame({"sample": named(X).index, "class": np.where(y, "ill", "well")})
    sheet[:0:-1].to_csv("sheet.csv", index=False)
    result = json.loads(command("select", "values.csv", "--labels", "sheet.csv", "--genes", 3, "--json").out)
    assert sorted(result["genes"]) == ["g0", "g1", "g2"]
    assert "s0" in " ".join(result["notes"])


def test_names_stay_text_in_the_terminal_and_in_tables(command):
    X, y = toy()
    table = named(X).rename(columns={"g0": "=1+1", "g1": "[bold]x[/]", "g2": "<script>"}, index={"s0": "@SUM(A1)"})
    table.insert(0, "class", np.where(y, "+ve", "-ve"))
    table.to_csv("study.csv", index_label="sample")
    assert "[bold]x[/]" in command("select", "study.csv", "--genes", 3, "--out", "run").out
    command("predict", "run", "study.csv", "--out", "run/new.csv")
    cells = {
        cell for path in Path("run").glob("*.csv") for row in csv.reader(path.read_text().splitlines()) for cell in row
    }
    assert {"'=1+1", "'@SUM(A1)", "'+ve", "'-ve"} <= cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
