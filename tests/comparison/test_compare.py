import re

import numpy as np
import pandas as pd
import pytest

from metaframe import MetaframeError, compare, load_comparison, validate
from metaframe.comparison.compare import read_all
from metaframe.comparison.entrants import load_entrants
from support import named, quick, spied, toy, write_study

NAME = "=[a]_1 & <b>|50%"
SMALL = {"n_genes": 3, "budget": 120, "seeds": 1, "folds": 2}


@pytest.fixture(scope="module")
def result():
    data = {"two": toy(30, 40), NAME: toy(30, 40, classes=3)}
    return compare(data, [quick("ga") | {"name": NAME}, "default"], **SMALL | {"seeds": 3, "random_state": 4})


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    result.save(path := tmp_path_factory.mktemp("comparison"))
    return path


def test_the_yardsticks_join_and_every_search_spends_the_budget(result):
    assert list(result.recipes) == [NAME, "default", "random", "f-test"]
    assert (result.finished, len(result.runs), len(result.folds)) == (True, 2 * 4 * 3, 2 * 4 * 3 * 2)
    spent = {(fold.recipe, fold.proposed) for fold in result.folds}
    assert spent == {(NAME, 120), ("default", 120), ("random", 120), ("f-test", 0)}


@pytest.mark.parametrize("recipe", ["default", "f-test"])
def test_a_run_is_what_validate_gives_on_the_same_seed(result, recipe):
    run = next(run for run in result.runs if (run.data, run.recipe, run.seed) == ("two", recipe, 5))
    alone = validate(*toy(30, 40), recipe=result.recipes[recipe].recipe, n_genes=3, folds=2, repeats=1, random_state=5)
    assert (run.held_out, run.stability) == pytest.approx((alone.held_out.balanced_accuracy, alone.stability.index))


def test_searches_that_pick_the_size_are_paid_from_the_budget():
    X, y = toy(40, 30)
    recipe, X, spy = spied("ga", X)
    recipe |= {"size": "one-standard-error", "stage": recipe["stage"][-1:] * 2}
    found = compare((X, y), recipe, **SMALL | {"n_genes": (2, 3), "budget": 240})
    assert found.recipes["ga"].searches == 12
    assert 0 < len(spy.subsets) <= 2 * 240
    assert "could not keep" not in " ".join(found.verdict)


def test_recipes_that_spend_more_or_less_than_the_budget_are_pointed_out():
    hasty = quick("eda-svm", stop={"generations": 1})
    verdict = " ".join(compare(toy(20, 30), [quick("exhaustive"), hasty], **SMALL | {"budget": 50}).verdict)
    assert "exhaustive could not keep to the budget, and spent up to 112% of it" in verdict  # 8 choose 3 is 56
    assert "eda-svm ended by its own rule" in verdict
    assert "random could not" not in verdict


def test_the_summary_is_that_of_the_tidy_table(result, folder):
    runs = pd.read_csv(folder / "runs.csv").replace(f"'{NAME}", NAME).groupby(["data", "recipe"])
    for each in result.summary:
        own = runs.get_group((each.data, each.recipe))
        assert (each.search_score is None) == (each.recipe == "f-test")
        for measure, best, worst in [
            ("held_out", "max", "min"),
            ("stability", "max", "min"),
            ("seconds", "min", "max"),
        ]:
            spread = getattr(each, measure)
            expected = own[measure].agg([best, "mean", worst, "std"]).tolist()
            assert [spread.best, spread.mean, spread.worst, spread.sd] == pytest.approx(expected)


def test_a_curve_ends_at_the_mean_search_score(result):
    ends = {(curve.data, curve.recipe): curve.points[-1][1] for curve in result.curves}
    means = {(each.data, each.recipe): each.search_score.mean for each in result.summary if each.search_score}
    assert ends == pytest.approx(means, abs=1e-6)


def test_search_scores_carry_their_warning_and_fitness_wherever_shown(result, folder):
    assert [each.fitness for each in result.recipes.values()] == ["A", "B", "A", None]
    for name in ("tables.md", "tables.tex", "report.html"):
        assert re.search("never an accuracy.*not comparable", (folder / name).read_text())


def test_too_few_data_sets_are_said_to_be(result):
    assert "2 data sets are too few" in " ".join(result.verdict)
    assert "No difference was tested" in " ".join(compare(toy(20, 30), [], **SMALL).verdict)


def test_names_stay_text_in_every_format(folder):
    assert NAME not in {*pd.read_csv(folder / "folds.csv")[["data", "recipe"]].to_numpy().ravel()}
    assert r"| =\[a\]\_1 \& \<b\>\|50% |" in (folder / "tables.md").read_text()
    assert r"={[}a{]}\_1 \& \textless{}b\textgreater{}\textbar{}50\% &" in (folder / "tables.tex").read_text()
    assert "<b>|" not in (folder / "report.html").read_text()


def test_a_saved_comparison_opens_again(result, folder):
    assert load_comparison(folder) == result


def test_a_setting_reaches_the_recipes_that_have_its_stage_or_those_named():
    recipes = load_entrants(["ga", "gbc"], {"search.population": 12, "ga,gbc:search.fitness.cv": 3})
    searches = [recipes[name].stage[-1] for name in ("ga", "gbc", "random")]
    assert [(each.population, each.fitness.cv) for each in searches] == [(12, 3), (12, 3), (12, 10)]


def test_data_sets_are_named_after_their_files(tmp_path):
    (tmp_path / "b").mkdir()
    paths = [write_study(tmp_path / name, *toy(20, 30)) for name in ("x.csv", "y.csv", "b/y.csv")]
    assert list(read_all([*paths, (named(toy()[0]), toy()[1])])) == ["x", *paths[1:], "data 4"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipes": [quick("ga") | {"name": "random"}]}, "Two different recipes are called 'random'"),
        ({"settings": {"serch.population": 3}}, "Did you mean 'search'"),
        ({"settings": {"gb:search.population": 3}}, "no recipe here is called 'gb'"),
        ({"settings": {"f-test:search.population": 3}}, "f-test: Cannot set"),
        ({"settings": {"search.population": 0}}, "(?s)at least 1.*To change only some"),
        ({"n_genes": 500}, "data 1: 500 genes were asked for"),
        ({"data": ["demo", "demo"]}, "Several data sets are called 'demo'"),
        ({"data": np.zeros((4, 4))}, "Labels are needed"),
        ({"data": []}, "at least 1 data set"),
        ({"seeds": 0}, "1 seed"),
        ({"budget": 0}, "budget"),
    ],
)
def test_mistakes_are_refused_before_any_work(options, message):
    with pytest.raises(MetaframeError, match=message):
        compare(**{"data": toy(), "recipes": ["ga"]} | options)
