"""Cross-validated ridge logistic regression, two-class and multinomial.

scikit-learn stops well short of the optimum, so each fold takes its path: L-BFGS from zero, with no warm start.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.kernels.crossval import Fold, Task, cross_validate, share_nothing
from metaframe.kernels.jit import inlined, kernel, routine
from metaframe.kernels.lbfgs import SCALARS, VECTORS, minimise
from metaframe.kernels.metrics import for_ranking
from metaframe.kernels.vectors import add_dots, add_rows, add_scaled, decay, dot, fill, new_table

_TILE = 512


class Logistic(NamedTuple):
    class_weights: Floats  # (folds + 1, classes)
    C: float
    tolerance: float
    most_steps: int


class _Work(NamedTuple):
    logits: Floats  # (classes, samples). With two classes, the first's are 0.
    slopes: Floats  # Of the loss, by the logits.
    tops: Floats  # (samples,)
    totals: Floats
    vectors: Floats
    scalars: Floats


@kernel
def logistic_regression(task: Task, model: Logistic, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    classes, size = task.counts.shape[1], task.columns.shape[1]
    logits, slopes = new_table(classes, size), new_table(classes, size)
    vectors = np.empty(VECTORS * classes * (subsets.shape[1] + 1))
    work = _Work(logits, slopes, np.empty(size), np.empty(size), vectors, np.empty(SCALARS))
    return cross_validate(task, model, work, share_nothing, _predict, subsets, floors)


@routine
def _predict(task: Task, model: Logistic, work: _Work, fold: Fold, values: Floats) -> bool:
    classes = values.shape[1]
    unknowns = (1 if classes == 2 else classes) * (len(fold.x) + 1)
    vectors = work.vectors[: VECTORS * unknowns].reshape((VECTORS, unknowns))
    if not minimise(_loss, (task, model, work, fold), vectors, work.scalars, model.tolerance, model.most_steps):
        return False
    for row in range(len(values)):
        for label in range(classes):
            values[row, label] = work.logits[label, fold.test[row]]
    for_ranking(task.metric, task.probabilities, values)
    return True


@inlined
def _loss(problem: tuple[Task, Logistic, _Work, Fold], point: Floats, gradient: Floats) -> float:
    """The penalised mean loss. The point holds each class's weights, then the intercepts."""
    task, model, work, fold = problem
    genes, samples = fold.x.shape
    fixed = 1 if len(work.logits) == 2 else 0
    fitted, class_weights = len(work.logits) - fixed, model.class_weights[fold.number]
    intercepts, total = fitted * genes, dot(class_weights, task.counts[fold.number])
    fill(work.logits[0], 0.0)
    for row in range(fitted):
        fill(work.logits[fixed + row], point[intercepts + row])
    for gene in range(0, genes, 4):  # Each tile of x serves all classes while it is in the cache.
        for start in range(0, samples, _TILE):
            for row in range(fitted):
                logits = work.logits[fixed + row, start : start + _TILE]
                add_rows(logits, point[row * genes + gene :], fold.x[gene : gene + 4], start)
    loss = _cross_entropy(task, work, fold.member, class_weights, total)
    fill(gradient, 0.0)
    for gene in range((genes - 1) // 4 * 4, -1, -4):  # Backwards, to begin with what the cache still holds.
        for start in range(0, samples, _TILE):
            for row in range(fitted):
                slopes = work.slopes[fixed + row, start : start + _TILE]
                add_dots(gradient[row * genes + gene :], slopes, fold.x[gene : gene + 4], start)
    for row in range(fitted):
        gradient[intercepts + row] = dot(work.slopes[fixed + row], fold.member)
    penalty = 1 / (model.C * total)
    add_scaled(gradient[:intercepts], penalty, point)
    return loss + penalty * dot(point[:intercepts], point) / 2


@routine
def _cross_entropy(task: Task, work: _Work, member: Floats, class_weights: Floats, total: float) -> float:
    """The weighted mean loss of the logits. Writes the slopes."""
    logits, slopes, tops, totals = work.logits, work.slopes, work.tops, work.totals
    fill(tops, -math.inf)
    fill(totals, 0.0)
    for label in range(len(logits)):
        for i in range(len(tops)):
            tops[i] = logits[label, i] if logits[label, i] > tops[i] else tops[i]
    for label in range(len(logits)):
        for i in range(len(tops)):
            slopes[label, i] = decay(tops[i] - logits[label, i])
            totals[i] += slopes[label, i]
    loss = 0.0
    for label in range(len(logits)):
        weight, product, own = class_weights[label] / total, 1.0, 0.0
        for i in range(task.class_starts[label], task.class_starts[label + 1]):
            own += member[i] * (tops[i] - logits[label, i])
            product *= totals[i] if member[i] else 1.0  # One logarithm serves many samples.
            if product > 1e200:
                own, product = own + math.log(product), 1.0
            slopes[label, i] -= totals[i]
            tops[i] = member[i] * weight
        loss += weight * (own + math.log(product))
    fill(tops[len(task.labels) :], 0.0)
    for label in range(len(logits)):
        for i in range(len(tops)):
            slopes[label, i] *= tops[i] / totals[i]
    return loss
