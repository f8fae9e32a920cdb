"""`score_subsets` against `cross_val_score`, on one core: python benchmarks/scoring.py

Both score the same distinct subsets, and must agree. Our time includes the checks and the set-up of the call, but not
compiling. Real studies are standardised, and 10 genes are drawn from the best 50 by F unless a row says otherwise.
"""

import time
from collections.abc import Iterator
from functools import cache
from statistics import geometric_mean
from typing import Any

import numpy as np
from common import print_table, study
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from metaframe import score_subsets
from metaframe.arrays import Array, Floats

Row = tuple[str, str, float, float]
PEER = "`cross_val_score`"
STUDIES = ("colon", "leukemia", "prostate", "srbct")
LINEAR = SVC(kernel="linear")
FITNESSES = {
    "RBF SVM": SVC(gamma="auto"),
    "Polynomial SVM": SVC(kernel="poly", gamma="auto"),
    "k-NN": KNeighborsClassifier(),
    "Naive Bayes": GaussianNB(),
    "LDA": LinearDiscriminantAnalysis(),
    "Shrinkage LDA": LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
}
DEFAULTS = {"`SVC()`": SVC(), "`LogisticRegression()`": LogisticRegression()}
COMPILED = {"Linear SVM": LINEAR} | FITNESSES | DEFAULTS
SHAPES = ((60, 2, 3), (60, 5, 1000), (400, 4, 100), (2000, 2, 10), (2000, 2, 1000), (2000, 10, 3), (2000, 10, 1000))
"""Samples, classes, and genes a subset."""


def speed_up(X: Floats, y: Array, size: int, estimator: Any, cv: Any, ours: int, theirs: int) -> float:
    """The ratio of subsets a second. scikit-learn scores the first `theirs` of our subsets."""
    rng, subsets = np.random.default_rng(1), {}
    while len(subsets) < ours:
        subset = rng.choice(X.shape[1], size, replace=False)
        subsets[frozenset(subset)] = subset
    batch = list(subsets.values())
    score_subsets(*simulated(60, 2, 3), [[0, 1]], estimator, 2)
    began = time.process_time()
    scores = score_subsets(X, y, batch, estimator, cv)
    between = time.process_time()
    expected = [cross_val_score(estimator, X[:, subset], y, cv=cv).mean() for subset in batch[:theirs]]
    ended = time.process_time()
    # A sample within libsvm's tolerance of the boundary may fall on either side.
    np.testing.assert_allclose(scores[:theirs], expected, rtol=0, atol=2.5 / len(y))
    return (ended - between) / theirs / ((between - began) / ours)


@cache
def best_genes(name: str, count: int) -> tuple[Floats, Array]:
    X, y = study(name).X.to_numpy(float), np.unique(study(name).y.to_numpy(str), return_inverse=True)[1]
    return scale(X[:, np.argsort(-f_classif(X, y)[0])[:count]]), y


@cache
def simulated(samples: int, classes: int, size: int) -> tuple[Floats, Array]:
    """Correlated genes, and classes that overlap about as much whatever the size of a subset."""
    rng, genes, y = np.random.default_rng([samples, classes, size]), size + 20, np.arange(samples) % classes
    modules = rng.normal(size=(samples, 5)) @ rng.normal(scale=0.3, size=(5, genes))
    return scale(rng.normal(size=(samples, genes)) + modules + rng.normal(0, 1.5 / size**0.5, (classes, genes))[y]), y


def on_studies(estimator: Any, cv: Any = 10, pool: int = 50, ours: int = 2000, theirs: int = 10) -> list[float]:
    return [speed_up(*best_genes(name, pool), 10, estimator, cv, ours, theirs) for name in STUDIES]


def on_shape(estimator: Any, samples: int, classes: int, size: int) -> float:
    ours = min(max(300_000 // (samples * (size + 10)), 3), 200)
    return speed_up(*simulated(samples, classes, size), size, estimator, 5, ours, 3 if samples < 1000 else 1)


def measured() -> Iterator[Row]:
    for folds, cv, theirs, targets in (
        ("leave-one-out", LeaveOneOut(), 5, (1500, 500)),
        ("10-fold", 10, 30, (300, 100)),
    ):
        ratios = on_studies(LINEAR, cv, theirs=theirs)
        yield f"Linear SVM, {folds}", PEER, targets[0], geometric_mean(ratios)
        yield f"Linear SVM, {folds}, two-class studies", PEER, targets[1], geometric_mean(ratios[:3])
        ratios = on_studies(LINEAR, cv, pool=2000, ours=1000, theirs=theirs)
        yield f"Linear SVM, {folds}, genes from the best 2,000", PEER, targets[0], geometric_mean(ratios)
    for target, estimators in ((100, FITNESSES), (30, DEFAULTS)):
        for name, estimator in estimators.items():
            yield f"{name}, 10-fold", PEER, target, geometric_mean(on_studies(estimator))
    for name, estimator in COMPILED.items():
        ratios = on_studies(make_pipeline(StandardScaler(), estimator), ours=1000, theirs=5)
        yield f"{name} behind `StandardScaler`, 10-fold", PEER, 30, geometric_mean(ratios)
    for name, estimator in COMPILED.items():
        ratio, (samples, classes, size) = min((on_shape(estimator, *shape), shape) for shape in SHAPES)
        yield f"{name}, 5-fold, worst shape: {samples:,} samples, {classes} classes, {size:,} genes", PEER, 3, ratio
    ratios = on_studies(DecisionTreeClassifier(random_state=0), ours=20, theirs=20)
    yield "A decision tree, which is not compiled, 10-fold", PEER, 1, geometric_mean(ratios)


def rows() -> Iterator[Row]:
    """(work, against, target, ratio). A row over the real studies is their geometric mean."""
    with threadpool_limits(1):
        yield from measured()


if __name__ == "__main__":
    cells = ([work, against, f"{target:,}×", f"{ratio:,.1f}×"] for work, against, target, ratio in rows())
    print_table(["Work", "Against", "Target", "Measured"], cells)
