"""The loop over subsets and folds that every compiled classifier shares."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels.jit import inlined, routine, template
from metaframe.kernels.metrics import measure
from metaframe.kernels.vectors import copy, fill, is_constant, moments, new_table

DECLINED = math.inf
"""The score of a subset on which a kernel cannot promise scikit-learn's answer."""
LANES = 8
"""Vectors over samples are padded to a multiple of this, so that SIMD loops have no remainder."""


class Task(NamedTuple):
    """What all subsets share. Samples are sorted by class."""

    columns: Floats  # (genes, samples and padding)
    labels: Ints  # (samples,)
    class_starts: Ints  # (classes + 1,)
    rows: Ints  # For each fold in turn: the samples that it does not train on, then those that it tests.
    marks: Ints  # (2 folds + 1,): where each of those lists starts.
    counts: Floats  # (folds + 1, classes): training samples. The last row is all samples.
    largest_test: int
    metric: int
    positive: int  # The class whose F1 is wanted.
    probabilities: bool  # Whether the metric ranks probabilities, and not decision values.
    standardise: bool  # Whether each fold scales genes by its own training samples.


class Fold(NamedTuple):
    """What a classifier is given for one fit."""

    number: int
    x: Floats  # (genes of the subset, samples and padding)
    member: Floats  # 1 for a training sample, else 0.
    size: float  # How many train.
    left_out: Ints
    test: Ints


@template
def cross_validate(
    task: Task,
    model: Any,
    work: Any,
    begin: Callable[[Task, Any, Any, Fold, Floats], bool],
    predict: Callable[[Task, Any, Any, Fold, Floats], bool],
    subsets: Subsets,
    floors: Floats,
) -> tuple[Floats, int]:
    """Each subset's mean score, or -inf once it cannot reach its floor; and how many subsets are DECLINED.

    `begin` sees all samples, once a subset, and may say how likely each is to be misclassified. `predict` fits one
    fold, and writes a value for each test sample and class. Either returns False to decline.
    """
    samples, padded = len(task.labels), task.columns.shape[1]
    folds, classes = len(task.counts) - 1, task.counts.shape[1]
    raw = new_table(subsets.shape[1], padded)
    scaled = new_table(subsets.shape[1] if task.standardise else 0, padded)
    member, risks, fold_scores = np.empty(padded), np.empty(padded), np.empty(folds)
    values, tally = np.empty((task.largest_test, classes)), np.empty((classes, 3))
    scores, order = np.empty(len(subsets)), np.empty(folds, np.int64)
    declined = 0
    for place in range(len(subsets)):
        genes = gather(task.columns, subsets[place], raw)
        x = scaled[:genes] if task.standardise else raw[:genes]
        fill(risks, 0.0)
        whole = all_samples(task, x, member)
        if task.standardise:
            _standardise(raw, member, whole.size, x)
        score = 0.0 if genes > 0 and begin(task, model, work, whole, risks) else DECLINED
        floor = floors[place] if len(floors) else -math.inf
        _riskiest_first(task.rows, task.marks, risks, floor > 0, fold_scores, order)
        allowance, done = (1 - floor + 1e-9) * folds, 0
        while score == 0 and done < folds:
            number = order[done]
            left_out = task.rows[task.marks[2 * number] : task.marks[2 * number + 1]]
            test = task.rows[task.marks[2 * number + 1] : task.marks[2 * number + 2]]
            fold = Fold(number, x, member, float(samples - len(left_out)), left_out, test)
            _set_members(member, left_out, 0.0)
            if task.standardise:
                _standardise(raw, member, fold.size, x)
            if predict(task, model, work, fold, values[: len(test)]):
                fold_scores[number] = measure(task.metric, task.positive, task.labels, test, values, tally)
                allowance -= 1 - fold_scores[number]
                score = -math.inf if allowance < 0 else 0.0
            else:
                score = DECLINED
            _set_members(member, left_out, 1.0)
            done += 1
        if score == 0:
            for number in range(folds):
                score += fold_scores[number]
        scores[place] = score / folds
        declined += score == DECLINED
    return scores, declined


@routine
def gather(columns: Floats, subset: Ints, x: Floats) -> int:
    """Copy the subset's genes into x, and count them. A position outside the table gives none."""
    genes = 0
    for i in range(len(subset)):
        if subset[i] >= len(columns):
            return 0
        if subset[i] >= 0:
            copy(x[genes], columns[subset[i]])
            genes += 1
    return genes


@template
def all_samples(task: Task, x: Floats, member: Floats) -> Fold:
    """The fit that leaves nothing out."""
    for i in range(len(member)):
        member[i] = i < len(task.labels)
    return Fold(len(task.counts) - 1, x, member, float(len(task.labels)), task.rows[:0], task.rows[:0])


@inlined
def share_nothing(task: Task, model: Any, work: Any, whole: Fold, risks: Floats) -> bool:
    """The `begin` of a classifier whose folds have no work in common."""
    return True


@routine
def class_moments(task: Task, fold: Fold, means: Floats, variances: Floats) -> None:
    """Write each class's mean and variance of each gene, over the training samples; 0 for a class with none."""
    for gene in range(len(fold.x)):
        for label in range(len(means)):
            start, stop, count = task.class_starts[label], task.class_starts[label + 1], task.counts[fold.number, label]
            found = moments(fold.x[gene, start:stop], fold.member[start:stop], count if count else 1.0)
            means[label, gene], variances[label, gene] = found


@inlined
def _set_members(member: Floats, samples: Ints, value: float) -> None:
    for i in range(len(samples)):
        member[samples[i]] = value


@routine
def _standardise(raw: Floats, member: Floats, count: float, x: Floats) -> None:
    for gene in range(len(x)):
        mean, variance = moments(raw[gene], member, count)
        factor = 1.0 if is_constant(mean, variance, count) else 1 / math.sqrt(variance)
        for i in range(x.shape[1]):
            x[gene, i] = (raw[gene, i] - mean) * factor


@routine
def _riskiest_first(rows: Ints, marks: Ints, risks: Floats, wanted: bool, totals: Floats, order: Ints) -> None:
    """Order the folds so that a hopeless subset shows itself soon."""
    for fold in range(len(order)):
        total, place = 0.0, fold
        if wanted:
            for i in range(marks[2 * fold + 1], marks[2 * fold + 2]):
                total += risks[rows[i]]
            while place > 0 and totals[place - 1] < total:
                totals[place], order[place] = totals[place - 1], order[place - 1]
                place -= 1
        totals[place], order[place] = total, fold
