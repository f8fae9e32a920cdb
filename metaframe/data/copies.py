"""Samples that are near copies of one another, and would leak across folds."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from metaframe.arrays import Array, Ints

_GENES = 512  # Distances over this many genes are within a few percent of those over all.
_FEWEST_GENES = 20  # With fewer, samples come close by chance.
_LARGEST_SET = 6  # A larger tight cluster is taken for a class.
_CLOSENESS = 0.45
_FALSE_PAIRS = 0.01
_LEAF = 512
_TREES = 5


def near_copies(X: Array) -> list[list[int]]:
    """Sets of rows that are over twice as close to one another as to their next neighbours."""
    points = _standardised(X)
    if len(points) < 5 or points.shape[1] < _FEWEST_GENES:
        return []
    rng = np.random.default_rng(0)
    set_of = np.arange(len(points))
    for _ in range(1 if len(points) <= _LEAF else _TREES):
        for rows in _leaves(points, np.arange(len(points)), rng):
            for first, second in rows[_close_pairs(points[rows])]:
                if set_of[first] != set_of[second]:
                    set_of[set_of == set_of[second]] = set_of[first]
    sets = defaultdict(list)
    for row, number in enumerate(set_of.tolist()):
        sets[number].append(row)
    return [rows for rows in sets.values() if len(rows) > 1]


def _standardised(X: Array) -> Array:
    """Some of the genes that vary, each with mean 0 and variance 1, and 0 where a value is missing."""
    glimpse = X[:: max(1, len(X) // 64)]
    varying = np.flatnonzero(np.fmax.reduce(glimpse, initial=-np.inf) > np.fmin.reduce(glimpse, initial=np.inf))
    points = X[:, np.random.default_rng(0).permutation(varying)[:_GENES]].astype(np.float64, copy=False)
    missing = np.isnan(points)
    points[missing] = 0
    points -= points.sum(axis=0) / (~missing).sum(axis=0)
    points[missing] = 0
    points /= np.sqrt(np.einsum("ij,ij->j", points, points) / len(points))
    return np.ascontiguousarray(points, dtype=np.float32)


def _leaves(points: Array, rows: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    """Halve the rows along random directions, which seldom part two copies, until each part is small."""
    if len(rows) <= _LEAF:
        yield rows
        return
    along = points[rows] @ rng.standard_normal(points.shape[1], dtype=np.float32)
    for half in np.array_split(rows[np.argsort(along)], 2):
        yield from _leaves(points, half, rng)


def _close_pairs(points: Array) -> Ints:
    products = points @ points.T
    lengths = np.diag(products)
    squared = lengths[:, None] + lengths - 2 * products
    rank = min(_LARGEST_SET, max(2, len(points) // 4))
    near, far = np.partition(squared, [rank, 2 * rank], axis=1)[:, [rank, 2 * rank]].T.clip(1e-3)
    # In d dimensions, a share c**d of a row's neighbours lie within c times the distance by chance, and twice as many
    # neighbours reach 2**(1/d) times as far. So data with few dimensions need a stricter c.
    chance = (_FALSE_PAIRS / (rank * len(points))) ** (np.median(np.log2(far / near)) / 2)
    reach = np.clip(chance, 0.01, _CLOSENESS) ** 2 * near
    return np.argwhere(np.triu(squared < np.minimum(reach[:, None], reach), 1))
