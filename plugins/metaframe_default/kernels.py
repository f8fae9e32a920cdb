"""The compiled part of the `separation` fitness."""

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.kernels.jit import kernel


@kernel
def pair_separations(subsets: Subsets, covariance: Floats, means: Floats) -> Floats:
    """For each subset, the mean over pairs of classes of d² / (d² + 4); `means` is (genes, classes).

    The Cholesky factor grows a gene at a time, so the rows for a beginning shared with the last subset still stand.
    """
    count, width = subsets.shape
    classes = means.shape[1]
    pairs = classes * (classes - 1) // 2
    factor = np.empty((width, width))
    whitened = np.empty((classes, width))
    distances = np.zeros((width + 1, pairs))  # row k: d² over the first k genes
    scores = np.empty(count)
    for row in range(count):
        genes, size = subsets[row], 0
        while row > 0 and size < width and genes[size] >= 0 and genes[size] == subsets[row - 1, size]:
            size += 1
        while size < width and genes[size] >= 0:
            gene = genes[size]
            for earlier in range(size + 1):
                rest = covariance[gene, genes[earlier]]
                for k in range(earlier):
                    rest -= factor[size, k] * factor[earlier, k]
                factor[size, earlier] = rest / factor[earlier, earlier] if earlier < size else np.sqrt(rest)
            pair = 0
            for first in range(classes):
                rest = means[gene, first]
                for k in range(size):
                    rest -= factor[size, k] * whitened[first, k]
                whitened[first, size] = rest / factor[size, size]
                for second in range(first):
                    gap = whitened[first, size] - whitened[second, size]
                    distances[size + 1, pair] = distances[size, pair] + gap * gap
                    pair += 1
            size += 1
        total = 0.0
        for pair in range(pairs):
            total += distances[size, pair] / (distances[size, pair] + 4)
        scores[row] = total / pairs
    return scores
