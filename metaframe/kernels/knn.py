"""Cross-validated k nearest neighbours, by Euclidean distance.

A wide subset's distances come from float32 products, at twice the speed. Those whose rounding could change a vote are
measured again in float64.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.kernels.blas import multiply
from metaframe.kernels.crossval import Fold, Task, cross_validate
from metaframe.kernels.gram import WIDE, Pairs, measure_pairs, new_pairs, squared_distances, squared_norms
from metaframe.kernels.jit import inlined, kernel, routine
from metaframe.kernels.metrics import AUC
from metaframe.kernels.vectors import dot, fill

_BLOCK = 512


class Knn(NamedTuple):
    neighbours: int
    by_distance: bool  # Whether a vote weighs the inverse of its distance.


class _Work(NamedTuple):
    norms: Floats  # Squared.
    rough: Array  # A wide subset's genes, centred. Like `pairs`, `queries` and `products`, it is float32.
    pairs: Pairs
    queries: Array  # (block, genes)
    products: Array  # (block, samples)
    distances: Floats  # From one sample, squared.
    nearest: Ints  # One more than vote, to show a tie.
    nearest_distances: Floats


@kernel
def nearest_neighbours(task: Task, knn: Knn, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    size, width = task.columns.shape[1], subsets.shape[1]
    block = task.largest_test if task.largest_test < _BLOCK else _BLOCK
    pairs = new_pairs(size, 0 if task.standardise else width, np.float32)  # A fold needs only its test samples' rows.
    rough, queries = np.empty((width, size), np.float32), np.empty((block, width), np.float32)
    products, nearest = np.empty((block, size), np.float32), np.empty(knn.neighbours + 1, np.int64)
    work = _Work(np.empty(size), rough, pairs, queries, products, np.empty(size), nearest, np.empty(len(nearest)))
    return cross_validate(task, knn, work, _begin, _predict, subsets, floors)


@inlined
def _begin(task: Task, knn: Knn, work: _Work, whole: Fold, risks: Floats) -> bool:
    if not task.standardise:
        _measure(work, whole)
    return True


@inlined
def _predict(task: Task, knn: Knn, work: _Work, fold: Fold, values: Floats) -> bool:
    if task.standardise:
        _measure(work, fold)
    distances, found, error = work.distances, work.nearest_distances, _rough_error(task, work, len(fold.x))
    if not error < 1e25:  # Too near the end of float32.
        return False
    for row in range(len(values)):
        sample = fold.test[row]
        _measure_distances(work, fold, row)
        _find_nearest(distances, fold.member, work.nearest, found)
        rounding = 1e-9 * found[-2] + 1e-14 * work.norms[sample]
        reach = found[-2] + 2 * (error + rounding)
        if error > 0 and (knn.by_distance or found[-1] <= reach):
            _make_exact(fold, sample, reach, distances)
            _find_nearest(distances, fold.member, work.nearest, found)
        if not found[-2] < math.inf:
            return False
        _vote(knn, task.labels, work.nearest[:-1], found, values[row])
        if found[-1] - found[-2] <= rounding and _tie_matters(task, knn, fold, distances, found, rounding, values[row]):
            return False
    return True


@routine
def _measure(work: _Work, fold: Fold) -> None:
    x = fold.x
    squared_norms(x, work.norms)
    if len(x) >= WIDE:
        for gene in range(len(x)):
            mean = dot(x[gene], fold.member) / fold.size
            for i in range(x.shape[1]):
                work.rough[gene, i] = x[gene, i] - mean
        measure_pairs(work.pairs, work.rough[: len(x)])


@inlined
def _rough_error(task: Task, work: _Work, genes: int) -> float:
    """The most by which a squared distance can be wrong. Each of its four sums rounds once a gene, in any order."""
    if genes < WIDE:
        return 0.0
    largest = 1e-30  # Covers underflow.
    for i in range(len(task.labels)):
        largest = work.pairs.norms[i] if work.pairs.norms[i] > largest else largest
    return 4 * math.expm1((genes + 8) * 2.0**-24) * largest


@routine
def _measure_distances(work: _Work, fold: Fold, row: int) -> None:
    """From one test sample. Rows must come in order, as they are made a block at a time."""
    genes, norms, place = len(fold.x), work.pairs.norms, row % _BLOCK
    if genes < WIDE or len(work.pairs.products) or len(fold.test) < 4:
        squared_distances(work.pairs, fold.x, fold.test[row], work.distances)
        return
    if place == 0:
        block = fold.test[row : row + _BLOCK]
        for gene in range(genes):
            for i in range(len(block)):
                work.queries[i, gene] = work.rough[gene, block[i]]
        multiply(work.queries[: len(block), :genes], work.rough[:genes], False, work.products)
    own = norms[fold.test[row]]
    for i in range(len(norms)):
        work.distances[i] = own + norms[i] - 2 * work.products[place, i]


@routine
def _make_exact(fold: Fold, sample: int, reach: float, distances: Floats) -> None:
    """Measure again, in float64, the training samples within reach."""
    for i in range(len(distances)):
        if distances[i] <= reach and fold.member[i]:
            total = 0.0
            for gene in range(len(fold.x)):
                gap = fold.x[gene, i] - fold.x[gene, sample]
                total += gap * gap
            distances[i] = total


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
