"""The default recipe as a whole, on studies whose answer is known."""

import attrs
import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

from metaframe import GeneSelector, PanelClassifier, read
from metaframe.arrays import pad
from metaframe.components import Problem, Space
from metaframe.recipes import load_recipe


def planted(samples=80, genes=500, shift=2.0, seed=0):
    """Two classes that differ in genes 10, 20 and 30."""
    y = np.arange(samples) % 2
    X = np.random.default_rng(seed).normal(size=(samples, genes))
    X[:, [10, 20, 30]] += shift * y[:, None]
    return X, y


def searched(least, most, kept):
    """The outcome of the recipe's search on 40 genes, and its fitness."""
    X, y = planted(genes=40, shift=0.7)
    problem = Problem(X=X, y=y, space=Space(size=40, least=least, most=most, kept=kept))
    search = load_recipe("default").stage[-1]
    outcome = search.narrow(problem)
    assert outcome.evaluations == search.narrow(attrs.evolve(problem, key=(1,))).evaluations
    return outcome, search.fitness.bind(problem)


@pytest.mark.parametrize("kept", [0, 2])
def test_a_range_of_sizes_gives_the_path_of_forward_selection(kept):
    outcome, score = searched(max(kept, 1), 8, kept)
    panel = list(range(kept))
    while len(panel) < 8:
        longer = [[*panel, gene] for gene in range(40) if gene not in panel]
        panel = longer[score(pad(longer), None).argmax()]
        assert set(outcome.front[len(panel)][1]) == set(panel)


@pytest.mark.parametrize("kept", [0, 2])
def test_at_one_size_no_swap_improves_the_panel(kept):
    outcome, score = searched(6, 6, kept)
    panel = set(outcome.genes.tolist())
    swaps = [[*panel - {old}, new] for old in panel - set(range(kept)) for new in set(range(40)) - panel]
    assert score(pad(swaps), None).max() < outcome.score


@pytest.mark.parametrize("n_genes", [3, None])
def test_finds_the_planted_genes_and_their_number(n_genes):
    assert sorted(GeneSelector(n_genes=n_genes).fit(*planted()).genes_) == [10, 20, 30]


def test_a_wild_value_does_not_hide_a_gene():
    X, y = planted()
    X[0, 10] = 1000
    assert sorted(GeneSelector(n_genes=3).fit(X, y).genes_) == [10, 20, 30]


def test_an_easy_class_does_not_crowd_out_the_others():
    y = np.arange(3).repeat([40, 40, 10])
    X = np.random.default_rng(0).normal(size=(90, 600))
    X[y == 0, :400] += 5
    X[y == 2, 599] += 3
    genes = sorted(GeneSelector(n_genes=2).fit(X, y).genes_)
    assert genes[0] < 400
    assert genes[1] == 599


def test_a_kept_gene_counts_in_the_choice_of_the_rest():
    X, y = planted(samples=400, genes=40, shift=1.0)
    X[:, 10] += 0.3 * y
    X[:, 0] = X[:, 10]
    assert GeneSelector(n_genes=1).fit(X, y).genes_[0] in (0, 10)
    assert set(GeneSelector(n_genes=2, keep=[0]).fit(X, y).genes_) in ({0, 20}, {0, 30})


def test_units_and_origins_make_no_difference():
    X, y = planted(shift=1.0)
    rng = np.random.default_rng(1)
    other = X * rng.uniform(-50, 50, 500) + rng.normal(0, 100, 500)
    first, second = (PanelClassifier(n_genes=5).fit(values, y).predict_proba(values) for values in (X, other))
    np.testing.assert_allclose(first, second, atol=1e-8)


def test_a_rare_class_is_recalled_as_well_as_a_common_one():
    rng, y = np.random.default_rng(0), (np.arange(4000) % 10 == 0).astype(int)
    X = rng.normal(size=(4000, 5)) + 0.7 * y[:, None]
    right = PanelClassifier(n_genes=5).fit(X[:2000], y[:2000]).predict(X[2000:]) == y[2000:]
    assert right[y[2000:] == 1].mean() == pytest.approx(right[y[2000:] == 0].mean(), abs=0.1)


def test_five_genes_hold_out_well_on_three_leukemias(shared):
    data = read(shared / "data" / "leukemia-3c.csv.gz")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(PanelClassifier(n_genes=5), data.X, data.y, cv=folds, scoring="balanced_accuracy")
    assert scores.mean() > 0.85
