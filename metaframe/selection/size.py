"""Picks a panel's size by inner cross-validation."""

import attrs
import numpy as np

from metaframe.components import Problem
from metaframe.recipes import Recipe
from metaframe.scoring.folds import stratified_splits
from metaframe.selection.model import PanelModel
from metaframe.selection.stages import panel_of_size, run_stages

FOLDS = 5
LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500)


def candidate_sizes(least: int, most: int) -> list[int]:
    return sorted({least, most, *(size for size in LADDER if least < size < most)})


def smallest_good_size(recipe: Recipe, problem: Problem) -> int:
    """The smallest size whose inner score is within one standard error of the best.

    The score is the probability given to the true class, with all classes weighing the same. Counted errors are so
    noisy on small studies that the rule would settle for too few genes.
    """
    sizes, y, groups = candidate_sizes(problem.space.least, problem.space.most), problem.y, problem.groups
    classifier, classes, weights = recipe.final_model(), np.unique(problem.labels), 1 / np.bincount(y)[y]
    scores = []
    for fold, (train, test) in enumerate(stratified_splits(y, groups, FOLDS, seed=problem.key[0]), 1):
        if len(np.unique(y[train])) < len(classes):  # a class too small to be both learnt and tested
            continue
        inner = attrs.evolve(
            problem,
            X=problem.X[train],
            y=y[train],
            groups=None if groups is None else groups[train],
            key=(problem.key[0], fold),
        )
        outcome = run_stages(recipe.stage, inner)
        row = np.zeros(len(sizes))
        for place, size in enumerate(sizes):
            if (genes := panel_of_size(outcome, size)) is not None:
                model = PanelModel(classifier, recipe.scale, inner.X[:, genes], inner.y, inner.groups, classes)
                probabilities = model.probabilities(problem.X[np.ix_(test, genes)])
                row[place] = np.average(probabilities[np.arange(len(test)), y[test]], weights=weights[test])
        scores.append(row)
    if len(scores) < 2:
        return sizes[len(sizes) // 2]
    means = np.mean(scores, axis=0)
    error = np.std(scores, axis=0, ddof=1)[means.argmax()] / np.sqrt(len(scores))
    return sizes[int(np.argmax(means >= means.max() - error - 1e-12))]
