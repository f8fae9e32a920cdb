"""Compiled repair and decoding. Random choices come from a counter that starts at `seed`."""

import numpy as np

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.kernels.jit import kernel


@kernel
def _draw(counter: int, below: int) -> int:
    # Lehmer's generator: repairs need evenness and speed, and each call is seeded afresh.
    return counter * below >> 31


@kernel
def _next(counter: int) -> int:
    return counter * 48271 % 2147483647


@kernel
def repair_positions(genomes: Floats, slots: int, low: int, high: int, least: int, seed: int) -> Ints:
    """Round and clip the first `slots` columns to low..high and redraw repeats; a further column is a length."""
    repaired = np.empty(genomes.shape, np.int64)
    used_by = np.zeros(high + 1, np.int64)
    for row in range(len(genomes)):
        positions, mark = repaired[row], row + 1
        for slot in range(slots):
            position = int(min(max(genomes[row, slot], low), high) + 0.5)
            positions[slot] = -1 if used_by[position] == mark else position
            used_by[position] = mark
        for slot in range(slots):
            while positions[slot] < 0:
                seed = _next(seed)
                position = low + _draw(seed, high - low + 1)
                if used_by[position] != mark:
                    positions[slot], used_by[position] = position, mark
        if len(positions) > slots:
            positions[slots] = int(min(max(genomes[row, slots], least), slots) + 0.5)
    return repaired


@kernel
def repair_bits(bits: Array, least: int, most: int, kept: int, seed: int) -> None:
    """In place: switch the must-keep bits on, then random bits on or off until the count is within the limits."""
    candidates = np.empty(bits.shape[1], np.int64)
    for row in bits:
        for gene in range(kept):
            row[gene] = True
        count = 0
        for gene in range(len(row)):
            count += row[gene]
        if least <= count <= most:
            continue
        surplus, found = count > most, 0
        for gene in range(kept, len(row)):
            candidates[found] = gene
            found += row[gene] == surplus
        for _ in range(count - most if surplus else least - count):
            seed = _next(seed)
            choice = _draw(seed, found)
            row[candidates[choice]] = not surplus
            found -= 1
            candidates[choice] = candidates[found]


@kernel
def positions_of_bits(bits: Array, width: int) -> Subsets:
    subsets = np.empty((len(bits), width), np.int64)
    found = np.empty(bits.shape[1] + 1, np.int64)
    for row in range(len(bits)):
        count = 0
        for gene in range(bits.shape[1]):
            found[count] = gene
            count += bits[row, gene]
        for place in range(width):
            subsets[row, place] = found[place] if place < count else -1
    return subsets


def seed_from(rng: np.random.Generator) -> int:
    return 1 + int(rng.random() * 2147483646)
