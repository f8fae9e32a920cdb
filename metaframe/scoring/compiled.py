"""Scoring on compiled kernels. Importing this module imports numba."""

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.multiclass import type_of_target

from metaframe.arrays import Array, Floats, Subsets
from metaframe.components.stages import Scorer
from metaframe.errors import MetaframeError
from metaframe.kernels.svm import linear_svm_weights
from metaframe.kernels.vectors import MOST_SAMPLES
from metaframe.scoring.generic import GenericScorer
from metaframe.scoring.inputs import require_finite
from metaframe.scoring.models import recognise, svm_parameters
from metaframe.scoring.task import lay_out

_NO_FLOORS = np.empty(0)


def compiled_scorer(generic: GenericScorer) -> Scorer | None:
    """A faster equal of the generic scorer, if there is one."""
    recognised = recognise(generic.estimator)
    if recognised is None:
        return None
    bind, standardise = recognised
    require_finite(generic.X, generic.columns)
    if not _are_classes(generic.y) or len(generic.y) >= MOST_SAMPLES:
        return None
    classes, labels = np.unique(generic.y, return_inverse=True)
    task = lay_out(generic.X, labels, classes, generic.splits, generic.scoring, standardise)
    run = None if task is None else bind(task, classes)
    if run is None:
        return None

    def score(subsets: Subsets, floors: Floats | None = None) -> Floats:
        # Copies are writable and contiguous, so the kernel compiles once.
        subsets = np.array(subsets, np.int64, order="C")
        if floors is not None and len(floors) != len(subsets):
            raise MetaframeError(f"There are {len(floors)} floors for {len(subsets)} subsets; give one for each.")
        scores, declined = run(subsets, _NO_FLOORS if floors is None else np.array(floors, np.float64))
        if declined:
            left = np.isposinf(scores)
            scores[left] = generic(subsets[left], None if floors is None else floors[left])
        return scores

    return score


def compiled_weights(X: Array, y: Array, subsets: Subsets, C: float) -> Floats:
    """The work of `linear_weights`."""
    require_finite(X)
    classes, labels = np.unique(y, return_inverse=True)
    task = lay_out(X, labels, classes, [], "accuracy", standardise=False)
    if task is None or len(classes) < 2 or not 0 < C < np.inf:
        raise MetaframeError(f"An SVM needs two classes and a positive C, not {len(classes)} and {C}.")
    model = svm_parameters(SVC(kernel="linear", C=C), task, np.ones_like(task.counts))
    given = subsets >= 0
    squares = linear_svm_weights(task, model, np.array(subsets, np.int64, order="C"))
    weights = np.zeros(subsets.shape)
    weights[given] = np.sqrt(squares[np.arange(subsets.shape[1]) < given.sum(axis=1, keepdims=True)])
    return weights


def _are_classes(y: Array) -> bool:
    try:
        return type_of_target(y) in {"binary", "multiclass"}
    except (TypeError, ValueError):
        return False
