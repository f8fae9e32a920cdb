"""Labels shuffled in a way that keeps the study's design."""

import numpy as np

from metaframe.arrays import Ints
from metaframe.scoring.folds import members


def shuffled_labels(y: Ints, groups: Ints | None, rng: np.random.Generator) -> Ints:
    """Groups of one class swap labels whole; a group with several classes, such as a pair, is shuffled within."""
    if groups is None:
        return rng.permutation(y)
    shuffled = y.copy()
    pure = []
    for rows in members(groups):
        if (y[rows] == y[rows[0]]).all():
            pure.append(rows)
        else:
            shuffled[rows] = rng.permutation(y[rows])
    for rows, label in zip(pure, rng.permutation([y[rows[0]] for rows in pure]), strict=True):
        shuffled[rows] = label
    return shuffled
