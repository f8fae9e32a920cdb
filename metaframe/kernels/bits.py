"""Sets of samples as bits, the logarithms of their sizes, and genes in blocks."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from metaframe.arrays import Array, Floats, Ints

Bits = NDArray[np.uint64]
"""The last axis is one set: sample i is bit i % 64 of word i // 64."""
BLOCK = 64
"""Genes that lie side by side, so that a loop along them becomes vector instructions."""


def _popcount(_context: Any, _word: Any) -> Any:
    return types.uint64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


popcount = intrinsic(_popcount)
"""Inside a kernel, the number of bits that are set in a word."""


def words_for(samples: int) -> int:
    return -(-samples // 64)


def in_blocks(values: Array, order: Ints) -> Array:
    """From (..., genes) to (blocks, ..., BLOCK), in the given order. Repeats fill the last block."""
    columns = np.resize(order, (-(-len(order) // BLOCK), BLOCK))
    return np.ascontiguousarray(np.moveaxis(values.take(columns, axis=-1), -2, 0))


def class_members(y: Ints) -> Bits:
    """The samples of each class, (classes, words)."""
    members = np.zeros((y.max() + 1, 64 * words_for(len(y))), dtype=bool)
    members[y, np.arange(len(y))] = True
    return np.packbits(members, axis=1, bitorder="little").view("<u8")


@lru_cache(maxsize=16)
def exact_logs(most: int) -> Floats:
    """log(n) for n up to `most`, with 0 for n = 0.

    Each is the sum of its prime factors' logarithms, rounded to a multiple of 2⁻³². Sums of them lose no digit and
    log(ab) is exactly log(a) + log(b), so entropies that are equal on paper are equal here, and ties are real ties.
    """
    logs = np.zeros(most + 1)
    for number in range(2, most + 1):
        if not logs[number]:
            power, rounded = number, np.rint(np.log(number) * 2**32) / 2**32
            while power <= most:
                logs[power::power] += rounded
                power *= number
    return logs
