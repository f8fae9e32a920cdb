"""Checks a batch of subsets against the limits, and names each by its genes."""

import numpy as np

from metaframe.arrays import Array, Ints, Subsets
from metaframe.kernels.jit import kernel


@kernel
def scramble(value: np.uint64) -> np.uint64:
    """One step of SplitMix64: near inputs give unrelated outputs."""
    value = value + np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def canonical(subsets: Subsets, size: int, least: int, most: int, kept: int) -> tuple[Subsets, Ints, Array, int]:
    """The subsets in ascending order, their sizes, their 64-bit keys, and a row that breaks the limits or else -1."""
    count, width = subsets.shape
    ordered = np.empty((count, width), np.int64)
    sizes = np.empty(count, np.int64)
    keys = np.empty(count, np.uint64)
    for row in range(count):
        genes, length, key = ordered[row], 0, np.uint64(0)
        for gene in subsets[row]:
            if gene < 0:
                continue
            place = length
            while place > 0 and genes[place - 1] > gene:
                genes[place] = genes[place - 1]
                place -= 1
            if gene >= size or (place > 0 and genes[place - 1] == gene):
                return ordered, sizes, keys, row
            genes[place] = gene
            length += 1
            key += scramble(np.uint64(gene))
        if not least <= length <= most or (kept > 0 and genes[kept - 1] != kept - 1):
            return ordered, sizes, keys, row
        for place in range(length, width):
            genes[place] = -1
        sizes[row], keys[row] = length, key
    return ordered, sizes, keys, -1
