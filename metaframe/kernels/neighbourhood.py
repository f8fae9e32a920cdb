"""Neighbourhoods as bit sets. Under the maximum norm, a sample's neighbourhood in several genes is an intersection.

`genes` is (genes, 64 × words): a gene a row, padded with inf, which is near nothing. Words are made when they are
needed, since all genes' neighbourhoods would take genes × samples² bits. Information is in nats times samples.
"""

import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels.bits import Bits, popcount
from metaframe.kernels.jit import inlined, kernel


@inlined
def _near(genes: Floats, gene: int, sample: int, word: int, reach: float) -> np.uint64:
    """One word of a sample's neighbourhood in one gene."""
    bits, centre = np.uint64(0), genes[gene, sample]
    for place in range(64):
        is_near = abs(genes[gene, np.uint64(64 * word + place)] - centre) <= reach
        bits |= np.uint64(is_near) << np.uint64(place)
    return bits


@kernel
def neighbourhoods(genes: Floats, samples: int, reach: float) -> Bits:
    """Each sample's neighbours in each gene, (genes, samples, words)."""
    sets = np.empty((len(genes), samples, genes.shape[1] // 64), dtype=np.uint64)
    for gene in range(len(genes)):
        for sample in range(samples):
            for word in range(sets.shape[2]):
                sets[gene, sample, word] = _near(genes, gene, sample, word, reach)
    return sets


@inlined
def _entropy(sets: Bits, row: int, others: Bits, other: int, logs: Floats) -> float:
    entropy: float = sets.shape[1] * logs[sets.shape[1]]
    for sample in range(sets.shape[1]):
        size = np.uint64(0)
        for word in range(sets.shape[2]):
            size += popcount(sets[row, sample, word] & others[other, sample, word])
        entropy -= logs[size]
    return entropy


@kernel
def informations(sets: Bits, others: Bits, logs: Floats) -> tuple[Floats, Floats]:
    """The mutual information and the joint entropy of each of `sets` with each of `others`."""
    mutual, joint = np.empty((len(sets), len(others))), np.empty((len(sets), len(others)))
    alone = np.empty(len(others))
    for other in range(len(others)):
        alone[other] = _entropy(others, other, others, other, logs)
    for row in range(len(sets)):
        entropy = _entropy(sets, row, sets, row, logs)
        for other in range(len(others)):
            joint[row, other] = _entropy(sets, row, others, other, logs)
            mutual[row, other] = entropy + alone[other] - joint[row, other]
    return mutual, joint


@kernel
def impurities(
    genes: Floats, subsets: Subsets, reach: float, samples: Ints, sets: Bits, own: Bits, logs: Floats, racing: bool
) -> Floats:
    """For each subset, the sum over `samples` of log(neighbours / neighbours in the sample's `own` class).

    Neighbours are sought within `sets`. With `racing`, only the first of the lowest sums is sure to be complete:
    no term is negative, so a sum stops once it has reached an earlier one.
    """
    sums, lowest = np.zeros(len(subsets)), np.inf
    for row in range(len(subsets)):
        total = 0.0
        for sample in samples:
            if racing and total >= lowest:
                break
            size = alike = np.uint64(0)
            for word in range(sets.shape[1]):
                bits = sets[sample, word]
                for place in range(subsets.shape[1]):
                    if not bits or subsets[row, place] < 0:
                        break
                    bits &= _near(genes, subsets[row, place], sample, word, reach)
                size += popcount(bits)
                alike += popcount(bits & own[sample, word])
            total += logs[size] - logs[alike]
        sums[row], lowest = total, min(lowest, total)
    return sums
