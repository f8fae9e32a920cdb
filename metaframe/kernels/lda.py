"""Cross-validated linear discriminant analysis, plain or with shrinkage.

Genes are rescaled so that the within-class covariance is Z Zᵀ + ridge · I, with a ridge of 0 or 1. With more genes
than samples, the smaller Zᵀ Z is factored in its place.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.kernels.blas import cholesky, eigenvectors, multiply, self_products, solve_factored
from metaframe.kernels.crossval import Fold, Task, class_moments, cross_validate, share_nothing
from metaframe.kernels.jit import kernel, routine
from metaframe.kernels.metrics import for_ranking
from metaframe.kernels.vectors import add_scaled, copy, dot, fill, is_constant

LEDOIT_WOLF = -1.0
_NULL = 1e-8
"""The "svd" solver drops directions of less variance than this, the square of its tolerance."""


class Lda(NamedTuple):
    shrinkage: float
    drops_null_space: bool  # As the "svd" solver does. For the others, a singular covariance is declined.


class _Work(NamedTuple):
    means: Floats  # (classes, genes)
    variances: Floats
    weights: Floats
    kept: Floats  # (classes,): one less the shrinkage.
    units: Floats  # (genes,)
    z: Floats  # (genes, samples)
    by_sample: Floats  # (classes, samples)
    matrix: Floats
    spectrum: Floats
    room: Floats


@kernel
def linear_discriminant(task: Task, lda: Lda, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    classes, width, size = task.counts.shape[1], subsets.shape[1], task.columns.shape[1]
    side, shape = size if size < 2 * width else 2 * width, (classes, width)
    work = _Work(
        np.empty(shape),
        np.empty(shape),
        np.empty(shape),
        np.empty(classes),
        np.empty(width),
        np.empty((width, size)),
        np.empty((classes, size)),
        np.empty((side, side)),
        np.empty(side),
        np.empty(2 * (side + 4) * (side + 4)),
    )
    return cross_validate(task, lda, work, share_nothing, _predict, subsets, floors)


@routine
def _predict(task: Task, lda: Lda, work: _Work, fold: Fold, values: Floats) -> bool:
    genes, counts = len(fold.x), task.counts[fold.number]
    class_moments(task, fold, work.means, work.variances)
    ridge = _choose_units(task, lda, work, fold)
    for gene in range(genes):
        centre, unit = 0.0, 1 / work.units[gene]
        for label in range(len(counts)):
            centre += work.means[label, gene] * counts[label] / fold.size
        for label in range(len(counts)):
            varies = not is_constant(work.means[label, gene], work.variances[label, gene], counts[label])
            _deviations(task, work, fold, label, gene, varies * unit * math.sqrt(work.kept[label] / fold.size))
            work.means[label, gene] = work.weights[label, gene] = (work.means[label, gene] - centre) * unit
        fill(work.z[gene, len(task.labels) :], 0.0)
        work.variances[0, gene] = centre
    if fold.size <= len(counts) or not _solve(task, lda, work, fold, ridge):
        return False
    for label in range(len(counts)):
        weights = work.weights[label, :genes]
        constant = math.log(counts[label] / fold.size) - dot(weights, work.means[label]) / 2
        for gene in range(genes):
            weights[gene] /= work.units[gene]
        for row in range(len(values)):
            total = constant
            for gene in range(genes):
                total += weights[gene] * (fold.x[gene, fold.test[row]] - work.variances[0, gene])
            values[row, label] = total
    for_ranking(task.metric, task.probabilities, values)
    return True


@routine
def _deviations(task: Task, work: _Work, fold: Fold, label: int, gene: int, factor: float) -> None:
    start, stop, mean = task.class_starts[label], task.class_starts[label + 1], work.means[label, gene]
    z, x, member = work.z[gene, start:stop], fold.x[gene, start:stop], fold.member[start:stop]
    for i in range(len(z)):
        z[i] = (x[i] - mean) * member[i] * factor


@routine
def _choose_units(task: Task, lda: Lda, work: _Work, fold: Fold) -> float:
    """Units are the roots of what shrinkage adds to the diagonal, or with none, of the variances. Gives the ridge."""
    units, counts = work.units[: len(fold.x)], task.counts[fold.number]
    fill(units, 0.0)
    for label in range(len(counts)):
        variances, share = work.variances[label, : len(units)], counts[label] / fold.size
        if lda.shrinkage == LEDOIT_WOLF:
            work.kept[label] = 1 - _shrink_class(task, work, fold, label, units)
        else:
            work.kept[label], total = 1 - lda.shrinkage, 0.0
            for gene in range(len(units)):
                total += variances[gene]
            for gene in range(len(units)):
                units[gene] += share * lda.shrinkage * total / len(units)
    ridge = 1.0 if units[0] > 0 else 0.0
    for gene in range(len(units)):
        if ridge == 0:
            for label in range(len(counts)):
                if not is_constant(work.means[label, gene], work.variances[label, gene], counts[label]):
                    units[gene] += work.variances[label, gene] * counts[label] / fold.size
        units[gene] = math.sqrt(units[gene]) if units[gene] > 0 else 1.0
    return ridge


@routine
def _shrink_class(task: Task, work: _Work, fold: Fold, label: int, diagonal: Floats) -> float:
    """Ledoit and Wolf's shrinkage of one class's correlations. Adds the class's part of the target to `diagonal`."""
    genes, count = len(fold.x), task.counts[fold.number, label]
    start, stop = task.class_starts[label], task.class_starts[label + 1]
    lengths, scales, varying = work.by_sample[0, start:stop], work.weights[0], 0
    fill(lengths, 0.0)
    for gene in range(genes):
        varies = not is_constant(work.means[label, gene], work.variances[label, gene], count)
        scales[gene] = work.variances[label, gene] if varies else 1.0
        varying += varies
        _deviations(task, work, fold, label, gene, varies / math.sqrt(scales[gene]))
        z = work.z[gene, start:stop]
        for i in range(len(z)):
            lengths[i] += z[i] * z[i]
    of_genes, squares = genes < stop - start, 0.0
    self_products(work.z[:genes, start:stop], of_genes, work.matrix)
    for i in range(genes if of_genes else stop - start):
        squares += 2 * dot(work.matrix[i, :i], work.matrix[i]) + work.matrix[i, i] * work.matrix[i, i]
    squares, level = squares / (count * count), varying / genes
    noise, distance = (dot(lengths, lengths) / count - squares) / count, squares - level * varying
    shrinkage = 0.0 if genes == 1 or noise < 1e-12 or distance <= 0 else noise / distance if noise < distance else 1.0
    add_scaled(diagonal, shrinkage * level * count / fold.size, scales)
    return shrinkage


@routine
def _solve(task: Task, lda: Lda, work: _Work, fold: Fold, ridge: float) -> bool:
    """Multiply the weights, which start as the class means, by the inverse of the covariance."""
    genes, samples = fold.x.shape
    z, weights = work.z[:genes], work.weights[:, :genes]
    dual = genes > fold.size - len(weights) and samples <= 2 * genes
    size, targets = (samples, work.by_sample[:, :samples]) if dual else (genes, weights)
    power = 2 if dual and ridge == 0 else 1
    if dual:
        multiply(weights, z, False, work.by_sample)
    _form_matrix(task, work, fold, dual, ridge)
    regular = cholesky(work.matrix, size)
    for i in range(size):
        regular &= work.matrix[i, i] * work.matrix[i, i] > (1e-4 if lda.drops_null_space else 1e-10) * work.spectrum[i]
    if regular:
        for _ in range(power):
            solve_factored(work.matrix, size, targets)
    elif lda.drops_null_space:
        _form_matrix(task, work, fold, dual, ridge)
        regular = _apply_pseudo_inverse(work, size, power, targets)
    if dual:
        multiply(targets, z, True, work.weights)
        for label in range(len(weights) if ridge else 0):  # Woodbury's identity.
            for gene in range(genes):
                weights[label, gene] = work.means[label, gene] - weights[label, gene]
    return regular and (power == 1 or lda.drops_null_space)


@routine
def _form_matrix(task: Task, work: _Work, fold: Fold, dual: bool, ridge: float) -> None:
    """The matrix to invert, with a copy of its diagonal in the spectrum."""
    matrix, member = work.matrix, fold.member
    self_products(work.z[: len(fold.x)], not dual, matrix)
    for i in range(len(member) if dual else len(fold.x)):
        if dual and ridge == 0:  # Fill the null space that centring and unused samples leave: no target lies in it.
            if member[i]:
                for j in range(task.class_starts[task.labels[i]], i + 1):
                    matrix[i, j] += member[j]
            else:
                matrix[i, i] += 1
        matrix[i, i] += ridge
        work.spectrum[i] = matrix[i, i]


@routine
def _apply_pseudo_inverse(work: _Work, size: int, power: int, targets: Floats) -> bool:
    spectrum, result = work.spectrum, work.room[:size]
    if not eigenvectors(work.matrix, size, spectrum, work.room[: 2 * (size + 4) * (size + 4)]):
        return False
    for label in range(len(targets)):
        target = targets[label]
        fill(result, 0.0)
        for i in range(size):
            if spectrum[i] > _NULL:
                length = dot(work.matrix[i, :size], target) / spectrum[i]
                add_scaled(result, length / spectrum[i] if power == 2 else length, work.matrix[i])
        copy(target, result)
    return bool(spectrum[size - 1] > _NULL)
