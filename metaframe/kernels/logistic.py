"""Cross-validated ridge logistic regression, two-class and multinomial.

scikit-learn stops well short of the optimum, so each fold takes its path: L-BFGS from zero, with no warm start.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.kernels.blas import multiply
from metaframe.kernels.crossval import Fold, Task, cross_validate, share_nothing
from metaframe.kernels.jit import inlined, kernel, routine
from metaframe.kernels.lbfgs import SCALARS, VECTORS, minimise
from metaframe.kernels.metrics import for_ranking
from metaframe.kernels.vectors import add_scaled, decay, dot, fill, reshaped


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
    vectors, shape = np.empty(VECTORS * classes * (subsets.shape[1] + 1)), (classes, size)
    work = _Work(np.empty(shape), np.empty(shape), np.empty(size), np.empty(size), vectors, np.empty(SCALARS))
    return cross_validate(task, model, work, share_nothing, _predict, subsets, floors)


@routine
def _predict(task: Task, model: Logistic, work: _Work, fold: Fold, values: Floats) -> bool:
    classes = values.shape[1]
    vectors = reshaped(work.vectors, VECTORS, (1 if classes == 2 else classes) * (len(fold.x) + 1))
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
    x, genes, binary = fold.x, len(fold.x), len(work.logits) == 2
    fitted = 1 if binary else len(work.logits)
    intercepts, class_weights = fitted * genes, model.class_weights[fold.number]
    if binary:
        fill(work.logits[0], 0.0)
        fill(work.logits[1], point[genes])
        for gene in range(genes):
            add_scaled(work.logits[1], point[gene], x[gene])
    else:
        multiply(reshaped(point, fitted, genes), x, False, work.logits)
        for label in range(fitted):
            for i in range(x.shape[1]):
                work.logits[label, i] += point[intercepts + label]
    total = dot(class_weights, task.counts[fold.number])
    loss = _cross_entropy(task, work, fold.member, class_weights, total)
    if binary:
        for gene in range(genes):
            gradient[gene] = dot(work.slopes[1], x[gene])
    else:
        multiply(work.slopes, x, True, reshaped(gradient, fitted, genes))
    for label in range(fitted):
        gradient[intercepts + label] = dot(work.slopes[label + binary], fold.member)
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
