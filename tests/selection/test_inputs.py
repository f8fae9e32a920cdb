"""Data as users pass it gives the clean data's panel, or a clear refusal."""

import numpy as np
import pandas as pd
import polars
import pytest
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from metaframe import GeneSelector, MetaframeError, PanelClassifier
from metaframe.selection.prepare import Preparation, fill_from_neighbours
from support import named, quick, toy

GA = quick("ga")


def panel(X, y, recipe=GA, **options):
    return GeneSelector(recipe, n_genes=4, **options).fit(X, y).genes_.tolist()


@pytest.mark.parametrize("recipe", [GA, None])
@pytest.mark.parametrize("names", [["healthy", "ill"], [-1, 1], [False, True], pd.Categorical(["a", "b"])])
def test_labels_of_any_type_give_the_same_genes_and_come_back_in_predictions(recipe, names):
    X, y = toy()
    labels = pd.Series(names)[y]
    fitted = PanelClassifier(recipe, n_genes=4).fit(X, labels)
    assert fitted.genes_.tolist() == panel(X, y, recipe)
    assert set(fitted.predict(X)) == set(names)


def read_only(X):
    X = np.asfortranarray(X)
    X.flags.writeable = False
    return X


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, np.float32, read_only, named, polars.DataFrame])
def test_any_container_gives_the_dense_answer(form):
    X, y = toy()
    X = X.astype(np.float32).astype(np.float64)
    assert panel(form(X), y) == panel(X, y)


def test_a_gene_missing_everywhere_is_dropped_and_named():
    X, y = toy(genes=5)
    X[:, 0] = np.nan
    with pytest.warns(UserWarning, match="dropped: g0"):
        assert sorted(panel(named(X), y)) == [1, 2, 3, 4]


def test_preparation_agrees_with_scikit_learn_on_new_samples():
    X, _ = toy()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    X[:, 5] = 0.1
    oracle = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(X[:40])
    np.testing.assert_allclose(Preparation.learn(X[:40], "standard")[0].apply(X), oracle.transform(X), atol=1e-9)


def test_a_gap_is_filled_from_the_genes_that_move_with_it():
    rng = np.random.default_rng(0)
    X = np.hstack([rng.standard_normal((50, 1)) * np.arange(1, 7) + np.arange(6), rng.standard_normal((50, 30))])
    row = X[:, 2].argmax()
    truth, X[row, 2] = X[row, 2], np.nan
    assert fill_from_neighbours(X)[row, 2] == pytest.approx(truth, rel=0.15)


@pytest.mark.parametrize("recipe", [quick("abc"), quick("gbc"), None])
def test_a_constant_gene_is_never_chosen_over_a_varying_one(recipe):
    X, y = toy(genes=30)
    X[:, 4:], X[0, 4], X[:, 3] = 7.0, 8.0, X[:, 2]
    assert set(panel(X, y, recipe)) <= {0, 1, 2, 3, 4}
    overfull = GeneSelector(recipe, n_genes=6).fit(X, y)
    assert sorted(overfull.genes_) == [0, 1, 2, 3, 4, 5]
    assert np.isfinite(overfull.search_score_)


def test_folds_adapt_to_a_small_class_and_say_so():
    with pytest.warns(UserWarning, match="3 folds rather than 10.*'rare'"):
        assert len(panel(toy()[0], ["a"] * 30 + ["b"] * 27 + ["rare"] * 3, cv=10)) == 4


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a"] * 30 + ["b"] * 29 + ["lone"], "'lone'"),
        (np.linspace(0, 1, 60), "continuous"),
        (np.arange(60), "continuous"),
        (["a"] * 60, "one class"),
    ],
)
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_labels_that_teach_nothing_are_refused(y, message):
    with pytest.raises(MetaframeError, match=message):
        panel(toy()[0], y)


def test_reordered_columns_are_refused():
    X, y = toy()
    fitted = PanelClassifier(n_genes=3).fit(named(X), y)
    for method in (fitted.transform, fitted.predict):
        with pytest.raises(ValueError, match="same order"):
            method(named(X).iloc[:, ::-1])
