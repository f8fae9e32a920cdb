"""The functions that score subsets."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.model_selection import LeaveOneOut, check_cv
from sklearn.svm import SVC
from sklearn.utils.parallel import Parallel, delayed

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.components.stages import Scorer
from metaframe.errors import MetaframeError
from metaframe.scoring.folds import HeldOut
from metaframe.scoring.generic import GenericScorer
from metaframe.scoring.inputs import as_batch, as_labels, as_table, take_columns

_LINEAR_SVM = SVC(kernel="linear")
_LEAVE_ONE_OUT = LeaveOneOut()
_PARTS = 64
"""The pieces that a batch is cut into for workers: enough to even out their loads."""


def score_subsets(
    X: Any,
    y: ArrayLike,
    subsets: Iterable[ArrayLike],
    estimator: Any = _LINEAR_SVM,
    cv: Any = _LEAVE_ONE_OUT,
    scoring: Any = "accuracy",
    n_jobs: int | None = 1,
    groups: ArrayLike | None = None,
) -> Floats:
    """For each subset of column positions, `cross_val_score(estimator, X[:, subset], y, ...).mean()`.

    The folds are drawn once, and all subsets share them. `n_jobs` threads share the subsets; -1 is one a core.
    """
    table = as_table(X)
    labels = as_labels(y, table.shape[0])
    batch = as_batch(subsets, table.shape[1])
    if n_jobs == 0:
        raise MetaframeError("n_jobs is 0; give a number of threads, or -1 for one a core.")
    if not len(batch):
        return np.empty(0)
    columns, batch = _used_columns(batch)
    used = take_columns(table, columns)
    scorer = _scorer(used, labels, estimator, _splits(cv, used, labels, groups, estimator), scoring, columns)
    if n_jobs == 1:
        return scorer(batch, None)
    parts = np.array_split(batch, min(len(batch), _PARTS))
    return np.concatenate(Parallel(n_jobs, require="sharedmem")(delayed(scorer)(part, None) for part in parts))


def subset_scorer(X: Array, y: Array, estimator: Any, splits: Iterable[tuple[Ints, Ints]], scoring: Any) -> Scorer:
    """Do the work that all subsets share, and return the function that scores batches of them from any thread."""
    splits = splits if isinstance(splits, HeldOut) else list(splits)
    return _scorer(np.asarray(X), np.asarray(y), estimator, splits, scoring, np.arange(X.shape[1]))


def linear_weights(X: Array, y: Array, subsets: Subsets, C: float = 1.0) -> Floats:
    """Each gene's absolute weight in a linear SVM fitted to all samples on its subset, and 0 in the padding.

    With more than two classes it is the root of the summed squares over the pairs of classes.
    """
    from metaframe.scoring.compiled import compiled_weights

    columns, subsets = _used_columns(subsets)
    return compiled_weights(take_columns(X, columns), y, subsets, C)


def _used_columns(batch: Subsets) -> tuple[Ints, Subsets]:
    """The columns that the subsets name, and the subsets as positions among them."""
    used = np.bincount(batch.ravel() + 1, minlength=1)[1:] > 0
    return np.flatnonzero(used), np.append(np.cumsum(used) - 1, -1)[batch]


def _scorer(
    X: Array, y: Array, estimator: Any, splits: Iterable[tuple[Ints, Ints]], scoring: Any, columns: Ints
) -> Scorer:
    from metaframe.scoring.compiled import compiled_scorer

    generic = GenericScorer(X, y, estimator, splits, scoring, columns)
    if not generic.folds:
        raise MetaframeError("cv gives no folds; a generator of splits can be used only once.")
    return compiled_scorer(generic) or generic


def _splits(cv: Any, X: Array, y: Array, groups: ArrayLike | None, estimator: Any) -> Iterable[tuple[Ints, Ints]]:
    if type(cv) is LeaveOneOut:
        return HeldOut(list(np.arange(len(y))[:, None]), len(y))
    try:
        splitter = check_cv(cv, y, classifier=is_classifier(estimator))
        rows = np.arange(len(y))
        return [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise MetaframeError(f"Cannot split the samples for {estimator!r} with this cv: {error}") from error
