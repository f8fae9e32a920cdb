import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, LeaveOneOut, StratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from metaframe.arrays import pad
from metaframe.errors import MetaframeError
from metaframe.scoring import score_subsets, subset_scorer

X, y = make_classification(36, 60, n_informative=8, shuffle=False, random_state=0)
X, y = (array[np.random.default_rng(0).permutation(36)] for array in (X, y))
SUBSETS = [[0, 5, 9], [3], [59, 1, 2, 7, 4]]
FOLDS = list(StratifiedKFold(4).split(X, y))
LINEAR, TREE = SVC(kernel="linear"), DecisionTreeClassifier(random_state=0)


def expected(estimator=LINEAR, labels=y, cv=4, **options):
    return pytest.approx([cross_val_score(estimator, X[:, s], labels, cv=cv, **options).mean() for s in SUBSETS])


def read_only(array):
    return np.broadcast_to(array, array.shape)


def test_the_defaults_are_a_linear_svm_and_leave_one_out():
    assert score_subsets(X, y, SUBSETS) == expected(cv=LeaveOneOut())


@pytest.mark.parametrize(
    "form",
    [pd.DataFrame, pl.DataFrame, sparse.csr_matrix, sparse.coo_array, np.float32, np.asfortranarray, read_only, list],
)
def test_any_table(form):
    assert score_subsets(form(X), y, SUBSETS, cv=4) == expected()


@pytest.mark.parametrize("labels", [y == 1, 2 * y - 1, y * 1.0, pd.Series(y).map({0: "b", 1: "a"}), pd.Categorical(y)])
def test_any_labels(labels):
    assert score_subsets(X, labels, SUBSETS, cv=4) == expected(labels=labels)


def test_any_folds():
    groups, resampled = np.arange(36) // 3, [(np.r_[train, train[:9]], test) for train, test in FOLDS]
    overlapping = [(np.arange(30), np.arange(20, 36)), (np.arange(1, 36), np.array([1]))]
    masks = [(np.arange(36) < 25, np.arange(36) >= 25)]
    for cv in (TimeSeriesSplit(3), resampled, overlapping, masks):
        assert score_subsets(X, y, SUBSETS, cv=cv) == expected(cv=cv)
    assert score_subsets(X, y, iter(SUBSETS), cv=iter(FOLDS)) == expected()
    assert score_subsets(X, y, SUBSETS, cv=GroupKFold(3), groups=groups) == expected(cv=GroupKFold(3), groups=groups)


class Contrary(SVC):
    def predict(self, X):
        return 1 - super().predict(X)


@pytest.mark.parametrize(
    "estimator",
    [
        TREE,
        Contrary(),
        SVC(kernel="sigmoid"),
        SVC(tol=1.5),
        KNeighborsClassifier(p=1),
        GaussianNB(priors=[0.9, 0.1]),
        LogisticRegression(fit_intercept=False),
        LinearDiscriminantAnalysis(priors=[0.9, 0.1]),
        make_pipeline(MinMaxScaler(), LINEAR),
        make_pipeline(StandardScaler(with_std=False), SVC()),
    ],
    ids=repr,
)
def test_what_no_kernel_understands_goes_through_scikit_learn(estimator):
    assert score_subsets(X, y, SUBSETS, estimator, 4) == expected(estimator)
    assert not hasattr(estimator, "classes_")


@pytest.mark.parametrize("scoring", ["neg_log_loss", None, lambda model, X, y: -model.score(X, y)])
def test_any_scorer(scoring):
    assert score_subsets(X, y, SUBSETS, GaussianNB(), 4, scoring, n_jobs=2) == expected(GaussianNB(), scoring=scoring)


def test_a_regressor():
    assert score_subsets(X, X[:, 8], SUBSETS, Ridge(), 4, "r2") == expected(Ridge(), X[:, 8], scoring="r2")


@pytest.mark.parametrize(
    "estimator",
    [LINEAR, SVC(), KNeighborsClassifier(), GaussianNB(), LinearDiscriminantAnalysis(), LogisticRegression(), TREE],
    ids=repr,
)
def test_a_score_depends_on_nothing_but_its_subset(estimator):
    rng = np.random.default_rng(0)
    subsets = [rng.permutation(60)[:size] for size in (1, 50, 4, 4, 33, 9, 2, 20)]
    scorer = subset_scorer(X, y, estimator, FOLDS, "roc_auc")
    scores = scorer(read_only(pad(subsets)), None)
    assert np.array_equal(scorer(pad(subsets)[::-1], None)[::-1], scores)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(np.concatenate(list(pool.map(lambda one: scorer(one[None], None), subsets))), scores)


@pytest.mark.parametrize("scoring", ["accuracy", "matthews_corrcoef"])
@pytest.mark.parametrize(
    ("estimator", "splits"),
    [(LINEAR, FOLDS), (LINEAR, list(LeaveOneOut().split(X))), (GaussianNB(), FOLDS), (TREE, FOLDS)],
)
def test_floors_drop_only_the_subsets_that_are_under_them(estimator, splits, scoring):
    scorer, batch = subset_scorer(X, y, estimator, splits, scoring), np.arange(24).reshape(8, 3)
    scores = scorer(batch, None)
    for floors in (scores, scores - 0.1, np.full(8, -np.inf), np.full(8, np.nan)):
        assert np.array_equal(scorer(batch, floors), scores)
    assert np.isneginf(scorer(batch, scores + 0.01)).all()


def test_floors_never_drop_a_subset_under_an_unbounded_scorer():
    scorer = subset_scorer(X, y, GaussianNB(), FOLDS, lambda model, X, y: 100 * model.score(X, y))
    scores = scorer(pad(SUBSETS), None)
    assert np.array_equal(scorer(pad(SUBSETS), scores), scores)


def test_a_failed_fit_gives_nan():
    one_class = [*FOLDS, (np.flatnonzero(y == 0), np.flatnonzero(y == 1))]
    assert np.isnan(score_subsets(X, y, SUBSETS, cv=one_class)).all()
    assert np.isnan(score_subsets(X, y, SUBSETS, make_pipeline(PCA(2), LINEAR), 4)).tolist() == [False, True, False]


def test_missing_values_matter_only_where_they_are_used_and_not_imputed():
    holed = X.copy()
    holed[4, 30] = np.nan
    assert score_subsets(holed, y, SUBSETS, cv=4) == expected()
    assert np.isfinite(score_subsets(holed, y, [[30]], make_pipeline(SimpleImputer(), LINEAR), 4)).all()
    for estimator in (LINEAR, SVC(kernel="sigmoid")):
        with pytest.raises(MetaframeError, match="NaN in row 4, column 30"):
            score_subsets(holed, y, [[1], [2, 30]], estimator, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"subsets": [[1], []]}, "Subset 1 is empty"),
        ({"subsets": [[60]]}, "columns 0 to 59"),
        ({"subsets": [[0, -1]]}, "names column -1"),
        ({"subsets": [[2, 5, 2]]}, "column 2 twice"),
        ({"subsets": [[True, False]]}, "flatnonzero"),
        ({"subsets": [1, 2]}, "list of subsets"),
        ({"X": X[0]}, "samples by genes"),
        ({"X": np.full(X.shape, "high")}, "not a number"),
        ({"y": y[1:]}, "one label a sample"),
        ({"y": X[:, 0]}, "continuous"),
        ({"y": y * 0}, "class"),
        ({"y": np.where(y, "a", "b"), "scoring": "f1"}, "pos_label"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"scoring": ["accuracy"]}, "one scorer"),
        ({"scoring": "neg_log_loss"}, "predict_proba"),
        ({"estimator": SVC(C=-1)}, "'C' parameter"),
        ({"estimator": "svm"}, "svm"),
        ({"cv": GroupKFold(3)}, "groups"),
        ({"cv": iter([])}, "no folds"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(MetaframeError, match=message):
        score_subsets(**{"X": X, "y": y, "subsets": SUBSETS, "cv": 4} | change)


def test_no_subsets_give_no_scores():
    assert score_subsets(X, y, []).shape == (0,)


def test_the_folds_load_without_numba():
    code = "import sys, metaframe.scoring.folds; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
