"""Recognises the estimators that have kernels. Any parameter that is not understood leaves one to scikit-learn."""

from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from metaframe.arrays import Array, Floats, Subsets
from metaframe.kernels import bayes, gram, knn, lda, logistic, svm
from metaframe.kernels.crossval import Task

Run = Callable[[Subsets, Floats], tuple[Floats, int]]
"""A kernel bound to its task: from subsets and floors to scores, and how many of them it declined."""
Binder = Callable[[Any, Task, Array], Run | None]
Check = Callable[[Any], bool]


def recognise(estimator: Any) -> tuple[Callable[[Task, Array], Run | None], bool] | None:
    """What binds the estimator's kernel to a task and its classes, and whether a StandardScaler comes first."""
    standardise = False
    if type(estimator) is Pipeline and _understood(
        estimator, Pipeline([]), {"steps": _anything, "transform_input": _anything}
    ):
        *before, estimator = (step for _, step in estimator.steps)
        before = [step for step in before if step not in (None, "passthrough")]
        if not all(type(step) is StandardScaler and step.with_mean and step.with_std for step in before):
            return None
        standardise = bool(before)
    if type(estimator) not in _KERNELS:
        return None
    bind, checks = _KERNELS[type(estimator)]
    return (partial(bind, estimator), standardise) if _understood(estimator, type(estimator)(), checks) else None


def _understood(estimator: Any, default: Any, checks: dict[str, Check]) -> bool:
    """Whether each parameter passes its check, or has no check and is at its default."""
    defaults = default.get_params(deep=False)
    return all(
        checks.get(name, _one_of(defaults[name]))(value) for name, value in estimator.get_params(deep=False).items()
    )


def _anything(value: Any) -> bool:
    return True


def _one_of(*choices: Any) -> Check:
    return lambda value: (value is None or np.isscalar(value)) and value in choices


def _between(least: float, most: float = 1e100, kind: Any = Real) -> Check:
    return lambda value: isinstance(value, kind) and least <= value <= most


def _either(first: Check, second: Check) -> Check:
    return lambda value: first(value) or second(value)


_positive, _count = _between(1e-100), _between(1, 2**62, Integral)
_weighting = _either(
    _one_of(None, "balanced"), lambda value: type(value) is dict and all(map(_positive, value.values()))
)


def _class_weights(rule: Any, task: Task, classes: Array) -> Floats | None:
    """Each class's weight in each fold."""
    counts = task.counts
    if rule == "balanced":
        shares: Floats = counts.sum(axis=1, keepdims=True) / np.count_nonzero(counts, axis=1, keepdims=True)
        return shares / np.maximum(counts, 1)
    if rule and not (set(rule) <= set(classes.tolist()) and counts.all()):
        return None
    return np.full(counts.shape, [(rule or {}).get(name, 1.0) for name in classes.tolist()], np.float64)


def svm_parameters(estimator: Any, task: Task, weights: Floats) -> svm.Svm:
    """The estimator as its kernel reads it. Centres the task's genes where that only improves precision."""
    kind = {"linear": gram.LINEAR, "poly": gram.POLYNOMIAL, "rbf": gram.RADIAL}[estimator.kernel]
    gamma = {"scale": svm.SCALE, "auto": svm.AUTO}.get(estimator.gamma, estimator.gamma)
    degree, constant = int(estimator.degree), float(estimator.coef0)
    if kind == gram.LINEAR:
        gamma, degree, constant = 1.0, 1, 0.0
        values = task.columns[:, : len(task.labels)]
        values -= values.mean(axis=1, keepdims=True)
    *sizes, samples = task.counts.sum(axis=1)
    warm = not sizes or sum(size * size for size in sizes) > 1.5 * samples * samples
    return svm.Svm(float(estimator.C) * weights, kind, float(gamma), degree, constant, bool(warm))


def _svm(estimator: Any, task: Task, classes: Array) -> Run | None:
    weights = _class_weights(estimator.class_weight, task, classes)
    if weights is None or task.probabilities or len(classes) > 40:  # Memory grows with the pairs of classes.
        return None
    return partial(svm.support_vector_machine, task, svm_parameters(estimator, task, weights))


def _knn(estimator: Any, task: Task, classes: Array) -> Run | None:
    if estimator.n_neighbors > task.counts.sum(axis=1).min():
        return None
    return partial(knn.nearest_neighbours, task, knn.Knn(int(estimator.n_neighbors), estimator.weights == "distance"))


def _bayes(estimator: Any, task: Task, classes: Array) -> Run | None:
    return partial(bayes.naive_bayes, task, float(estimator.var_smoothing))


def _lda(estimator: Any, task: Task, classes: Array) -> Run | None:
    by_svd, shrinkage = estimator.solver == "svd", estimator.shrinkage
    if by_svd and shrinkage is not None:
        return None
    model = lda.Lda(lda.LEDOIT_WOLF if shrinkage == "auto" else float(shrinkage or 0), by_svd)
    return partial(lda.linear_discriminant, task, model)


def _logistic(estimator: Any, task: Task, classes: Array) -> Run | None:
    weights = _class_weights(estimator.class_weight, task, classes)
    if weights is None or not task.counts.all():
        return None
    C = 1 / estimator.alpha if estimator.C == "deprecated" else estimator.C  # scikit-learn 1.10 takes alpha
    model = logistic.Logistic(weights, float(C), float(estimator.tol), int(estimator.max_iter))
    return partial(logistic.logistic_regression, task, model)


_KERNELS: dict[type, tuple[Binder, dict[str, Check]]] = {
    SVC: (
        _svm,
        {
            "C": _positive,
            "kernel": _one_of("linear", "poly", "rbf"),
            "gamma": _either(_one_of("scale", "auto"), _positive),
            "degree": _between(1, 7, Integral),
            "coef0": _between(0),
            "class_weight": _weighting,
            "tol": _between(1e-100, 1e-3),
            "shrinking": _one_of(True, False),
            "cache_size": _positive,
            "decision_function_shape": _one_of("ovr", "ovo"),
            "random_state": _anything,
        },
    ),
    KNeighborsClassifier: (
        _knn,
        {
            "n_neighbors": _count,
            "weights": _one_of("uniform", "distance"),
            "metric": _one_of("minkowski", "euclidean"),
            "algorithm": _one_of("auto", "ball_tree", "brute", "kd_tree"),
            "leaf_size": _count,
            "n_jobs": _anything,
        },
    ),
    GaussianNB: (_bayes, {"var_smoothing": _positive}),
    LinearDiscriminantAnalysis: (
        _lda,
        {
            "solver": _one_of("svd", "lsqr", "eigen"),
            "shrinkage": _either(_one_of(None, "auto"), _between(0, 1)),
            "store_covariance": _one_of(True, False),
        },
    ),
    LogisticRegression: (
        _logistic,
        {
            "C": _either(_positive, _one_of("deprecated")),
            "alpha": _positive,
            "solver": _one_of("lbfgs", "auto"),
            "class_weight": _weighting,
            "tol": _between(1e-7),
            "max_iter": _count,
            "random_state": _anything,
        },
    ),
}
