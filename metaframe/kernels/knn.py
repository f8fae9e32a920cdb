"""Cross-validated k nearest neighbours, by Euclidean distance."""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels.blas import multiply
from metaframe.kernels.crossval import Fold, Task, cross_validate
from metaframe.kernels.gram import WIDE, Pairs, measure_pairs, new_pairs, squared_distances
from metaframe.kernels.jit import inlined, kernel, routine
from metaframe.kernels.metrics import AUC
from metaframe.kernels.vectors import fill

_BLOCK = 128


class Knn(NamedTuple):
    neighbours: int
    by_distance: bool  # Whether a vote weighs the inverse of its distance.


class _Work(NamedTuple):
    pairs: Pairs
    queries: Floats  # (block, genes)
    distances: Floats  # (block, samples), squared.
    nearest: Ints  # One more than vote, to show a tie.
    nearest_distances: Floats


@kernel
def nearest_neighbours(task: Task, knn: Knn, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    size, width = task.columns.shape[1], subsets.shape[1]
    block = task.largest_test if task.largest_test < _BLOCK else _BLOCK
    pairs = new_pairs(size, 0 if task.standardise else width)  # A fold needs only its own test samples' rows.
    nearest = np.empty(knn.neighbours + 1, np.int64)
    work = _Work(pairs, np.empty((block, width)), np.empty((block, size)), nearest, np.empty(len(nearest)))
    return cross_validate(task, knn, work, _begin, _predict, subsets, floors)


@inlined
def _begin(task: Task, knn: Knn, work: _Work, whole: Fold, risks: Floats) -> bool:
    measure_pairs(work.pairs, whole.x)
    return True


@inlined
def _predict(task: Task, knn: Knn, work: _Work, fold: Fold, values: Floats) -> bool:
    if task.standardise:
        measure_pairs(work.pairs, fold.x)
    for row in range(len(values)):
        if row % _BLOCK == 0:
            _measure_block(work, fold.x, fold.test[row : row + _BLOCK])
        distances, found = work.distances[row % _BLOCK], work.nearest_distances
        _find_nearest(distances, fold.member, work.nearest, found)
        if not found[-2] < math.inf:
            return False
        _vote(knn, task.labels, work.nearest[:-1], found, values[row])
        rounding = 1e-9 * found[-2] + 1e-14 * work.pairs.norms[fold.test[row]]
        if found[-1] - found[-2] <= rounding and _tie_matters(task, knn, fold, distances, found, rounding, values[row]):
            return False
    return True


@routine
def _measure_block(work: _Work, x: Floats, samples: Ints) -> None:
    distances, norms = work.distances, work.pairs.norms
    if len(x) < WIDE or len(work.pairs.products) or len(samples) < 4:
        for row in range(len(samples)):
            squared_distances(work.pairs, x, samples[row], distances[row])
        return
    for gene in range(len(x)):
        for row in range(len(samples)):
            work.queries[row, gene] = -2 * x[gene, samples[row]]
    multiply(work.queries[: len(samples), : len(x)], x, False, distances)
    for row in range(len(samples)):
        own = norms[samples[row]]
        for i in range(len(norms)):
            distances[row, i] += own + norms[i]


@routine
def _find_nearest(distances: Floats, member: Floats, nearest: Ints, found: Floats) -> None:
    """The nearest training samples and their distances, in order."""
    fill(found, math.inf)
    limit = math.inf
    for i in range(len(distances)):
        if distances[i] < limit and member[i]:
            place = len(found) - 1
            while place > 0 and found[place - 1] > distances[i]:
                found[place], nearest[place] = found[place - 1], nearest[place - 1]
                place -= 1
            found[place], nearest[place] = distances[i], i
            limit = found[-1]


@routine
def _tie_matters(
    task: Task, knn: Knn, fold: Fold, distances: Floats, found: Floats, rounding: float, shares: Floats
) -> bool:
    """Whether the choice among samples that tie for last place could change the score. scikit-learn's is arbitrary."""
    label, mixed = -1, False
    for i in range(len(task.labels)):
        if fold.member[i] and abs(distances[i] - found[-2]) <= rounding:
            mixed |= label >= 0 and label != task.labels[i]
            label = task.labels[i]
    places, first, second = 0, 0.0, 0.0
    for i in range(knn.neighbours):
        places += found[-2] - found[i] <= rounding
    for i in range(len(shares)):
        first, second = (
            (shares[i], first) if shares[i] > first else (first, shares[i] if shares[i] > second else second)
        )
    lead = (first - second) * knn.neighbours
    return mixed and (task.metric >= AUC or knn.by_distance or lead < 2 * places + 0.5)


@inlined
def _vote(knn: Knn, labels: Ints, nearest: Ints, distances: Floats, shares: Floats) -> None:
    """When votes go by distance, identical samples take them all."""
    fill(shares, 0.0)
    total = 0.0
    for i in range(len(nearest)):
        weight = 1.0
        if knn.by_distance:
            weight = 1 / math.sqrt(distances[i]) if distances[0] > 0 else 1.0 * (distances[i] <= 0)
        shares[labels[nearest[i]]] += weight
        total += weight
    for label in range(len(shares)):
        shares[label] /= total
