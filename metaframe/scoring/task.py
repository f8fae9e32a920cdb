"""Lays out data, folds and a metric as the kernels read them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.kernels import metrics
from metaframe.kernels.crossval import LANES, Task

_METRICS = {
    None: metrics.ACCURACY,
    "accuracy": metrics.ACCURACY,
    "balanced_accuracy": metrics.BALANCED_ACCURACY,
    "f1": metrics.F1,
    "f1_macro": metrics.F1_MACRO,
    "f1_weighted": metrics.F1_WEIGHTED,
    "matthews_corrcoef": metrics.MCC,
    "roc_auc": metrics.AUC,
    "roc_auc_ovr": metrics.AUC_OVR,
    "roc_auc_ovr_weighted": metrics.AUC_OVR_WEIGHTED,
    "roc_auc_ovo": metrics.AUC_OVO,
}


def lay_out(
    X: Array, labels: Ints, classes: Array, splits: Iterable[tuple[Ints, Ints]], scoring: Any, standardise: bool
) -> Task | None:
    """The task, or None where the metric has no kernel or scikit-learn would fail on a fold."""
    if callable(scoring) or scoring not in _METRICS:
        return None
    metric, binary = _METRICS[scoring], len(classes) == 2
    positives = [place for place, name in enumerate(classes.tolist()) if name == 1]
    if (metric in {metrics.F1, metrics.AUC} and not binary) or (metric == metrics.F1 and not positives):
        return None
    order = np.argsort(labels, kind="stable")
    places, totals = np.argsort(order), np.bincount(labels)
    lists, counts = [np.empty(0, np.int64)], []
    for train, test in splits:
        uses = np.bincount(places[train], minlength=len(labels))
        count = np.bincount(labels[train], minlength=len(classes))
        if uses.max() > 1 or np.count_nonzero(count) < 2 or not len(test):
            return None
        if metric >= metrics.AUC and not (count.all() and len(np.unique(labels[test])) == len(classes)):
            return None
        lists += [np.flatnonzero(uses == 0), np.sort(places[test])]
        counts.append(count)
    return Task(
        columns=_columns(X, order),
        labels=labels[order].astype(np.int64),
        class_starts=np.cumsum([0, *totals], dtype=np.int64),
        rows=np.concatenate(lists, dtype=np.int64),
        marks=np.cumsum([len(rows) for rows in lists], dtype=np.int64),
        counts=np.array([*counts, totals], dtype=np.float64),
        largest_test=max(map(len, lists[::2])),
        metric=metrics.AUC if binary and metric > metrics.AUC else metric,
        positive=positives[0] if positives else 0,
        probabilities=metric > metrics.AUC,
        standardise=standardise,
    )


def _columns(X: Array, order: Ints) -> Floats:
    samples, genes = X.shape
    columns = np.zeros((genes, -(-samples // LANES) * LANES))
    columns[:, :samples] = X[order].T
    return columns
