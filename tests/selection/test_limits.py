"""Size limits, must-keep genes and ties hold for every shipped recipe."""

import numpy as np
import pytest

from metaframe import GeneSelector, MetaframeError, PanelClassifier
from support import RECIPES, has_fitness, quick, spied, toy

SEARCHES = [name for name in RECIPES if has_fitness(name)]


@pytest.mark.parametrize("name", SEARCHES)
def test_no_empty_subset_is_scored_under_a_heavy_size_penalty(name):
    X, y = toy(genes=3)
    recipe, X, spy = spied(name, X[:, :2], size_weight=0.99)
    assert len(GeneSelector(recipe, n_genes=(1, 2)).fit(X, y).genes_) >= 1
    assert min(map(len, spy.subsets)) >= 1


def test_the_first_generation_of_a_wide_mask_is_feasible():
    X, y = toy(genes=7000)
    recipe, X, spy = spied("pmbga", X, population=30)
    GeneSelector(recipe, n_genes=(1, 10)).fit(X, y)
    assert len(spy.seen[0]) == 30
    assert all(1 <= len(subset) <= 10 for subset in spy.subsets)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize(("size", "least", "most"), [(5, 5, 5), ((3, None), 3, 30)])
def test_every_scored_subset_obeys_the_size(name, size, least, most):
    X, y = toy(genes=30)
    recipe, X, spy = spied(name, X)
    assert least <= GeneSelector(recipe, n_genes=size).fit(X, y).get_support().sum() <= most
    assert all(least <= len(set(subset)) == len(subset) <= most for subset in spy.subsets)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_kept_noise_gene_is_in_every_scored_subset(name):
    X, y = toy()
    recipe, X, spy = spied(name, X)
    assert 150 in GeneSelector(recipe, n_genes=4, keep=[150]).fit(X, y).genes_
    assert all(150 in subset for subset in spy.subsets)


@pytest.mark.parametrize("name", ["gbc", "ga", "mrmr-ba", "default"])
def test_a_starting_subset_is_in_the_first_generation(name):
    X, y = toy()
    recipe, X, spy = spied(name, X)
    GeneSelector(recipe, n_genes=3, start=[190, 77, 101]).fit(X, y)
    assert [77, 101, 190] in [sorted(subset) for subset in spy.seen[0]]


@pytest.mark.parametrize("name", ["ga", "mrmr-ga-mask"])
def test_of_equal_scores_the_smaller_subset_wins(name):
    X, y = toy()
    recipe, X, _ = spied(name, X, lambda genes: len(genes) in (3, 6), size_weight=0, stop={"generations": 30})
    assert len(GeneSelector(recipe, n_genes=(3, 6)).fit(X, y).genes_) == 3


@pytest.mark.parametrize("name", ["f-test", "default"])
def test_of_identical_columns_the_earliest_are_chosen(name):
    X, y = toy()
    assert sorted(GeneSelector(name, n_genes=4).fit(X[:, [0] * 47], y).genes_) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_genes": 201}, "201 genes were asked for, but the data has only 200"),
        ({"n_genes": 0}, "1 or more"),
        ({"n_genes": (5, 3)}, "pair"),
        ({"n_genes": 2, "keep": [1, 2, 3]}, "3 genes must be kept"),
        ({"keep": ["x1999"]}, "no gene 'x1999'"),
        ({"n_genes": 5, "start": [1]}, "starting subset has 1 genes"),
        ({"random_state": -1}, "seed"),
        ({"recipe": "exhaustive", "n_genes": 9}, "too many to try"),
    ],
)
def test_an_impossible_request_is_explained(options, message):
    with pytest.raises(MetaframeError, match=message):
        GeneSelector(**options).fit(*toy())


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("classes", [2, 4])
def test_every_recipe_gives_the_asked_size_on_incomplete_data(name, classes):
    X, y = toy(classes=classes)
    X[np.random.default_rng(1).random(X.shape) < 0.02] = np.nan
    fitted = PanelClassifier(quick(name), n_genes=3).fit(X, y)
    assert fitted.transform(X).shape == (60, 3)
    np.testing.assert_array_equal(fitted.predict_proba(X).argmax(axis=1), fitted.predict(X))
