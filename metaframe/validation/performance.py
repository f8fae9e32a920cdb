"""Scores of held-out predictions."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from metaframe.arrays import Array, Floats, Ints, Splits
from metaframe.results.result import Performance
from metaframe.validation.intervals import Design


def by_repeat(splits: Splits, per_fold: Sequence[Sequence[object]], samples: int) -> Array:
    """Each fold's values for its held-out samples, laid out as (repeats, samples, ...)."""
    rows = np.concatenate([test for _, test in splits]).reshape(-1, samples)
    values = np.concatenate([np.asarray(fold) for fold in per_fold])
    values = values.reshape(*rows.shape, *values.shape[1:])
    return np.stack([repeat[order] for repeat, order in zip(values, rows.argsort(axis=1), strict=True)])


def performance(design: Design, predicted: Ints, probabilities: Floats, classes: Sequence[str]) -> Performance:
    """Of (repeats, samples) and (repeats, samples, classes). A class with no sample counts in no average."""
    y = design.y
    hits, present, even = (predicted == y).astype(np.float64), np.unique(y), np.ones(len(y))
    balanced, accuracy = design.mean(hits, design.balanced), design.mean(hits, even)
    members = {classes[code]: (y == code).astype(np.float64) for code in present}
    recall = {name: design.mean(hits, weights) for name, weights in members.items()}
    auc = float(np.mean([_auc(y == code, probabilities[:, :, code]) for code in present]))
    cells = np.bincount((y * len(classes) + predicted).ravel(), minlength=len(classes) ** 2)
    return Performance(
        balanced_accuracy=balanced,
        interval=design.interval(balanced, design.balanced),
        accuracy=accuracy,
        accuracy_interval=design.interval(accuracy, even),
        auc=auc,
        auc_interval=design.auc_interval(auc),
        recall=recall,
        recall_intervals={name: design.interval(recall[name], weights) for name, weights in members.items()},
        confusion=cells.reshape(len(classes), -1).tolist(),
        folds=design.folds,
        repeats=len(probabilities),
    )


def _auc(positive: Array, scores: Floats) -> float:
    """Mann and Whitney's statistic, averaged over repeats."""
    mean_rank = rankdata(scores, axis=1)[:, positive].mean()
    return float((mean_rank - (positive.sum() + 1) / 2) / (~positive).sum())
