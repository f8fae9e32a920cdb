"""Cross-validated support vector machines, one against one.

Each pair of classes is solved once on all samples, and each fold goes on from that solution. The optimum does not
depend on the start, so nothing leaks.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels.crossval import Fold, Task, all_samples, cross_validate, gather
from metaframe.kernels.dual import NOTES, STIFFEST, Dual, account, solve
from metaframe.kernels.gram import LINEAR, POLYNOMIAL, RADIAL, Rows, fetch, measure_pairs, new_rows, set_kernel
from metaframe.kernels.jit import inlined, kernel, routine, template
from metaframe.kernels.metrics import AUC
from metaframe.kernels.vectors import add_scaled, copy, dot, is_constant, moments

SCALE, AUTO = -1.0, -2.0
"""Values of gamma that stand for scikit-learn's rules."""
_MOST_FREE_LINEAR, _MOST_FREE = 400, 64
"""With more free vectors than this, SMO beats the active set."""
_ROOM = 1024
"""The most vectors in a shrunk problem, which borrows the active set's room. A power of two."""
_FEW_OTHERS = 200
"""With fewer samples than this outside a pair, keeping their residuals fresh is cheaper than catching up."""


class Svm(NamedTuple):
    costs: Floats  # (folds + 1, classes): C times the class's weight.
    kind: int
    gamma: float  # The linear kernel has a gamma and a degree of 1, and no constant.
    degree: int
    constant: float
    warm: bool  # Whether the folds are enough like all samples to start from their solution.


class _Work(NamedTuple):
    """The solution on all samples, for each pair of classes, and room for the others."""

    rows: Rows
    dual: Dual
    signs: Floats  # 1 in the pair's earlier class, -1 in its later, else 0.
    betas: Floats
    residuals: Floats
    supports: Ints  # The samples whose β is not 0, then -1.
    biases: Floats  # NaN where no free vector pins it: there, leaving out any sample can move it.


@kernel
def support_vector_machine(task: Task, svm: Svm, subsets: Subsets, floors: Floats) -> tuple[Floats, int]:
    return cross_validate(task, svm, _new_work(task, subsets.shape[1]), _begin, _predict, subsets, floors)


@kernel
def linear_svm_weights(task: Task, svm: Svm, subsets: Subsets) -> Floats:
    """For each gene of each subset, its squared weights summed over the pairs of classes. NaN if a solver fails."""
    padded = task.columns.shape[1]
    work, x = _new_work(task, subsets.shape[1]), np.empty((subsets.shape[1], padded))
    squares, member, risks = np.empty((len(subsets), subsets.shape[1])), np.empty(padded), np.empty(padded)
    for place in range(len(subsets)):
        genes = gather(task.columns, subsets[place], x)
        solved = genes > 0 and _begin(task, svm, work, all_samples(task, x[:genes], member), risks)
        for gene in range(genes):
            squares[place, gene] = 0.0 if solved else math.nan
            for pair in range(len(work.betas)):
                weight = dot(x[gene], work.betas[pair]) * work.rows.shape[1]
                squares[place, gene] += weight * weight
    return squares


@template
def _new_work(task: Task, most_genes: int) -> _Work:
    size, classes = task.columns.shape[1], task.counts.shape[1]
    pairs, room = classes * (classes - 1) // 2, size + 1 if size < _ROOM else _ROOM + 1
    own, shared = np.empty((4, size)), np.empty((3 * pairs, size))
    lists = np.empty((pairs + 1, size + 1), np.int64)
    factor, notes = np.empty((room, room)), np.empty((NOTES, room))
    spans, owners = np.empty((2, 4), np.int64), np.empty(_ROOM, np.int64)
    for slot in range(len(owners)):
        owners[slot] = slot
    dual = Dual(own[0], own[1], own[2], own[3], spans[0], lists[pairs], factor, notes, spans[1], owners)
    signs, betas, residuals = shared[:pairs], shared[pairs : 2 * pairs], shared[2 * pairs :]
    return _Work(new_rows(size, most_genes), dual, signs, betas, residuals, lists, np.empty(pairs))


@routine
def _begin(task: Task, svm: Svm, work: _Work, whole: Fold, risks: Floats) -> bool:
    measure_pairs(work.rows.pairs, whole.x)
    _renew_kernel(svm, work.rows, whole)
    pair = -1
    for first in range(task.counts.shape[1]):
        for second in range(first + 1, task.counts.shape[1]):
            pair += 1
            signs, supports, count = work.signs[pair], work.supports[pair], 0
            for i in range(len(signs)):
                label = task.labels[i] if i < len(task.labels) else -1
                signs[i] = work.residuals[pair, i] = int(label == first) - int(label == second)
                work.betas[pair, i] = 0.0
            supports[0], work.biases[pair] = -1, math.nan
            if svm.warm:
                bias, pinned = _refit(task, svm, work, whole, pair, first, second)
                if bias != bias:
                    return False
                copy(work.betas[pair], work.dual.beta)
                copy(work.residuals[pair], work.dual.residual)
                for i in range(len(signs)):
                    if work.dual.beta[i] != 0:
                        supports[count] = i
                        count += 1
                        risks[i] += signs[i] * (work.dual.residual[i] - bias + work.dual.beta[i])
                supports[count], work.biases[pair] = -1, bias if pinned else math.nan
    return True


@inlined
def _predict(task: Task, svm: Svm, work: _Work, fold: Fold, values: Floats) -> bool:
    """Votes, or for AUC the decision value of the later class."""
    new_kernel = _kernel_varies(task, svm)
    if task.standardise:
        measure_pairs(work.rows.pairs, fold.x)
    if new_kernel:
        _renew_kernel(svm, work.rows, fold)
    classes, pair = values.shape[1], -1
    for row in range(len(values)):
        for label in range(classes):
            values[row, label] = 0.0
    for first in range(classes):
        for second in range(first + 1, classes):
            pair += 1
            if task.counts[fold.number, first] == 0 or task.counts[fold.number, second] == 0:
                continue
            bias, residual = work.biases[pair], work.residuals[pair]
            if new_kernel or not _still_holds(task, svm, work, fold, pair, first, second):
                bias, residual = _refit(task, svm, work, fold, pair, first, second)[0], work.dual.residual
                if bias != bias:
                    return False
            for row in range(len(values)):
                decision = work.signs[pair, fold.test[row]] - residual[fold.test[row]] + bias
                if task.metric >= AUC:  # Rounded, so that noise does not rank the samples that tie.
                    values[row, 1] = -np.rint(decision * 1e9)
                else:
                    values[row, first if decision > 1e-12 else second] += 1
    return True


@inlined
def _kernel_varies(task: Task, svm: Svm) -> bool:
    """Whether each fold has a kernel of its own."""
    return task.standardise or svm.gamma == SCALE


@inlined
def _still_holds(task: Task, svm: Svm, work: _Work, fold: Fold, pair: int, first: int, second: int) -> bool:
    """Whether the solution on all samples predicts as the fold's own would."""
    costs, bias, sample = svm.costs, work.biases[pair], fold.test[0]
    if bias != bias or costs[fold.number, first] != costs[-1, first] or costs[fold.number, second] != costs[-1, second]:
        return False
    alone = len(fold.test) == 1 and len(fold.left_out) == 1 and fold.left_out[0] == sample
    if alone and work.signs[pair, sample] * (work.residuals[pair, sample] - bias) > 1.001:
        return True  # Leaving a sample out cannot lower its loss, so an error stays one.
    supports = 0
    for i in range(len(fold.left_out)):
        supports += work.betas[pair, fold.left_out[i]] != 0
    return supports == 0


@routine
def _renew_kernel(svm: Svm, rows: Rows, fold: Fold) -> None:
    genes, gamma = len(fold.x), svm.gamma
    if gamma == SCALE:
        centre = spread = 0.0
        for gene in range(genes):  # Welford's update, over the genes' means.
            mean, variance = moments(fold.x[gene], fold.member, fold.size)
            spread += variance + (mean - centre) * (mean - centre) * gene / (gene + 1)
            centre += (mean - centre) / (gene + 1)
        gamma = 1.0 if is_constant(centre, spread / genes, fold.size) else 1 / spread
    gamma, cost = 1 / genes if gamma == AUTO else gamma, 0.0
    for label in range(svm.costs.shape[1]):
        cost = svm.costs[-1, label] if svm.costs[-1, label] > cost else cost
    stiffness = cost * set_kernel(rows, svm.kind, gamma, svm.degree, svm.constant)
    if stiffness > STIFFEST and svm.kind != RADIAL:
        # Shrinking the kernel is lowering C, and at so large a C the boundary has all but stopped moving.
        shrink = (STIFFEST / stiffness) ** (1 / svm.degree)
        set_kernel(rows, POLYNOMIAL, gamma * shrink, svm.degree, svm.constant * shrink)


@routine
def _refit(task: Task, svm: Svm, work: _Work, fold: Fold, pair: int, first: int, second: int) -> tuple[float, bool]:
    """Solve one pair for one fold, from the solution on all samples cut down to the fold's bounds."""
    dual, signs, supports, new_kernel = work.dual, work.signs[pair], work.supports[pair], _kernel_varies(task, svm)
    high, low = svm.costs[fold.number, first], svm.costs[fold.number, second]
    starts, spans = task.class_starts, dual.spans
    spans[0], spans[1], spans[2], spans[3] = starts[first], starts[first + 1], starts[second], starts[second + 1]
    whole = len(signs) - (spans[1] - spans[0] + spans[3] - spans[2]) < _FEW_OTHERS
    if whole:
        spans[0], spans[1], spans[2], spans[3] = 0, len(signs), 0, 0
    for i in range(len(signs)):
        dual.way[i] = signs[i] * fold.member[i]
    for i in range(len(signs)):
        dual.bound[i] = dual.way[i] * (high if dual.way[i] > 0 else low)
    copy(dual.beta, work.betas[pair])
    copy(dual.residual, signs if new_kernel else work.residuals[pair])
    free, place, excess = 0, 0, 0.0
    while supports[place] >= 0:
        sample = supports[place]
        before, bound = dual.beta[sample], dual.bound[sample]
        if abs(before) >= abs(bound) or abs(before) == svm.costs[-1, first if before > 0 else second]:
            dual.beta[sample], dual.way[sample] = bound, -dual.way[sample]
        else:
            dual.free[free], dual.way[sample] = sample, 0.0
            free += 1
        excess += dual.beta[sample] - before
        change = dual.beta[sample] - (0.0 if new_kernel else before)
        if change != 0:
            account(work.rows, fold.x, dual, sample, change)
        place += 1
    solution = solve(work.rows, fold.x, dual, free, _MOST_FREE_LINEAR if svm.kind == LINEAR else _MOST_FREE, excess)
    if not whole:
        copy(dual.residual, signs if new_kernel else work.residuals[pair])
        for sample in range(len(signs)):
            change = dual.beta[sample] - (0.0 if new_kernel else work.betas[pair, sample])
            if change != 0:
                add_scaled(dual.residual, -change, work.rows.cells[fetch(work.rows, fold.x, sample)])
    return solution
