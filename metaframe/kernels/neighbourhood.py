"""Neighbourhoods as bit sets. Under the maximum norm, a sample's neighbourhood in several genes is an intersection.

`genes` is (genes, 64 × words): a gene a row, padded with inf, which is near nothing. Words are made when they are
needed, since all genes' neighbourhoods would take genes × samples² bits. Information is in nats times samples.
"""

import numpy as np
from numpy.typing import NDArray

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels.bits import BLOCK, Bits, popcount
from metaframe.kernels.jit import inlined, kernel

Int32s = NDArray[np.int32]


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
def impurities(genes: Floats, subsets: Subsets, reach: float, everyone: Bits, own: Bits, logs: Floats) -> Floats:
    """For each subset, the sum over samples of log(neighbours / neighbours in the sample's `own` class)."""
    sums = np.zeros(len(subsets))
    for row in range(len(subsets)):
        for sample in range(len(own)):
            size = alike = np.uint64(0)
            for word in range(own.shape[1]):
                bits = everyone[sample, word]
                for place in range(subsets.shape[1]):
                    if not bits or subsets[row, place] < 0:
                        break
                    bits &= _near(genes, subsets[row, place], sample, word, reach)
                size += popcount(bits)
                alike += popcount(bits & own[sample, word])
            sums[row] += logs[size] - logs[alike]
    return sums


@inlined
def _count_near(blocks: Int32s, block: int, sample: int, word: int, bits: np.uint64, reach: int, out: Int32s) -> None:
    """For each gene of a block, add to `out` how many of the samples in one word are near `sample`."""
    while bits:
        below = bits - np.uint64(1)
        other = np.uint64(64 * word) + popcount(below & ~bits)
        for lane in range(BLOCK):
            # One unsigned comparison tests both ends of -reach to reach.
            offset = blocks[block, other, lane] - blocks[block, sample, lane] + reach
            out[lane] += np.uint32(offset) <= np.uint32(2 * reach)
        bits &= below


@kernel
def add_impurities(
    blocks: Int32s, reach: int, samples: Ints, sets: Bits, own: Bits, logs: Floats, racing: bool, sums: Floats
) -> None:
    """Add to `sums` the impurity of `samples` when each gene of `blocks`, (blocks, samples, BLOCK), narrows `sets`.

    With `racing`, only the first of the lowest sums is sure to be complete: no term is negative, so a block stops
    once all its sums have reached an earlier one.
    """
    lowest, alike, unlike = np.inf, np.empty(BLOCK, dtype=np.int32), np.empty(BLOCK, dtype=np.int32)
    for block in range(len(blocks)):
        for sample in samples:
            contenders = 0
            for lane in range(BLOCK):
                contenders += sums[block, lane] < lowest
            if racing and not contenders:
                break
            for lane in range(BLOCK):
                alike[lane] = unlike[lane] = 0
            for word in range(sets.shape[1]):
                _count_near(blocks, block, sample, word, sets[sample, word] & own[sample, word], reach, alike)
                _count_near(blocks, block, sample, word, sets[sample, word] & ~own[sample, word], reach, unlike)
            for lane in range(BLOCK):
                sums[block, lane] += logs[np.uint32(alike[lane] + unlike[lane])] - logs[np.uint32(alike[lane])]
        for lane in range(BLOCK):
            lowest = min(lowest, sums[block, lane])
