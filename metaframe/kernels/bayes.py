"""Cross-validated Gaussian naive Bayes."""

import math

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.kernels.crossval import Fold, Task, class_moments, cross_validate, share_nothing
from metaframe.kernels.jit import kernel, routine
from metaframe.kernels.metrics import AUC
from metaframe.kernels.vectors import is_constant, moments


@kernel
def naive_bayes(task: Task, smoothing: float, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    shape = (task.counts.shape[1], subsets.shape[1])
    work = (np.empty(shape), np.empty(shape), np.empty(subsets.shape[1]))
    return cross_validate(task, smoothing, work, share_nothing, _predict, subsets, floors)


@routine
def _predict(task: Task, smoothing: float, work: tuple[Floats, Floats, Floats], fold: Fold, values: Floats) -> bool:
    (means, spreads, sample), genes, counts = work, len(fold.x), task.counts[fold.number]
    class_moments(task, fold, means, spreads)
    widest = 0.0
    for gene in range(genes):
        mean, variance = moments(fold.x[gene], fold.member, fold.size)
        widest = variance if variance > widest and not is_constant(mean, variance, fold.size) else widest
    if widest == 0:
        return False
    for label in range(len(counts)):
        constant = math.log(counts[label] / fold.size)
        for gene in range(genes):
            variance = spreads[label, gene] + smoothing * widest
            constant -= math.log(2 * math.pi * variance) / 2
            spreads[label, gene] = 0.5 / variance
        for row in range(len(values)):
            values[row, label] = constant
    for row in range(len(values)):
        for gene in range(genes):
            sample[gene] = fold.x[gene, fold.test[row]]
        for label in range(len(counts)):
            distance = 0.0
            for gene in range(genes):
                deviation = sample[gene] - means[label, gene]
                distance += deviation * deviation * spreads[label, gene]
            values[row, label] -= distance
        if task.metric >= AUC:
            _normalise(values[row])
    return True


@routine
def _normalise(logs: Floats) -> None:
    """Probabilities, rounded as GaussianNB's are: many reach exactly 1, and AUC counts those as ties."""
    best, others = 0, 0.0
    for label in range(len(logs)):
        best = label if logs[label] > logs[best] else best
    for label in range(len(logs)):
        others += math.exp(logs[label] - logs[best]) if label != best else 0.0
    logs_total = logs[best] + math.log1p(others)
    for label in range(len(logs)):
        logs[label] = math.exp(logs[label] - logs_total)
