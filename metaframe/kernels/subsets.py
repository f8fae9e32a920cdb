"""The evaluator's bookkeeping: checks subsets against the limits, and keeps their scores in a hash table.

A subset's key is the sum of its genes' hashes. With 63 bits, a full table holds a clash once in about 10^8 runs.
"""

import numpy as np

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.kernels.jit import kernel, routine

GRID = 1e12  # equal scores may differ in their last bits, and a tie must go to the smaller subset
MARGIN = 1e-9  # keeps that rounding from pushing a tie under a floor


@routine
def _hash(gene: int) -> np.uint64:
    """SplitMix64's output function."""
    value = np.uint64(gene + 1) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@routine
def _slot(keys: Array, key: np.uint64) -> int:
    """Where the key is, or else the empty place where it belongs. The table's length is a power of two."""
    slot = int(np.int64(key >> np.uint64(1))) & (len(keys) - 1)
    while keys[slot] != 0 and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@routine
def _sort(subset: Ints, genes: Ints, pool: int) -> int:
    """Copy the genes in ascending order, and count them; -1 if one repeats or is outside the pool."""
    count = 0
    for gene in subset:
        if gene >= 0:
            place = count
            while place > 0 and genes[place - 1] > gene:
                genes[place] = genes[place - 1]
                place -= 1
            if gene >= pool or (place > 0 and genes[place - 1] == gene):
                return -1
            genes[place] = gene
            count += 1
    for place in range(count, len(genes)):
        genes[place] = -1
    return count


@kernel
def look_up(
    subsets: Subsets,
    floors: Floats,
    limits: tuple[int, int, int, int],
    weight: float,
    records: Floats,
    keys: Array,
    scores: Floats,
    tried: Floats,
) -> tuple[Subsets, Floats, Ints, int, int]:
    """The distinct subsets that need scoring and their floors, notes for `settle`, the count of keys that are new,
    and a row that breaks the limits or else -1.

    The notes' rows are each subset's size, each subset's slot, and the slot of each that needs scoring. `tried` holds,
    for each slot, the lowest floor that its subset was scored against.
    """
    pool, least, most, kept = limits
    count, width = subsets.shape
    needed, needed_floors = np.empty((count, width), np.int64), np.empty(count, np.float64)
    notes = np.empty((3, count), np.int64)
    asked = new = 0
    for row in range(count):
        genes = needed[asked]
        size = _sort(subsets[row], genes, pool)
        if size < least or size > most or (kept > 0 and genes[kept - 1] != kept - 1):
            return needed[:0], needed_floors[:0], notes, new, row
        key = np.uint64(0)
        for place in range(size):
            key += _hash(genes[place])
        key |= np.uint64(1)
        slot = _slot(keys, key)
        notes[0, row], notes[1, row] = size, slot
        if keys[slot] != 0 and not np.isnan(scores[slot]):
            continue
        # A subset that would be the best of its size is worth finishing, whatever the keep needs.
        floor = (floors[row] - weight * (1 - size / pool)) / (1 - weight) if len(floors) else -np.inf
        floor = min(floor, records[size]) - MARGIN
        if floor >= tried[slot]:  # It fell short of no more than this, or is in this batch already.
            continue
        tried[slot] = floor
        twin = asked if keys[slot] == 0 else 0
        while twin < asked and notes[2, twin] != slot:
            twin += 1
        if twin < asked:
            needed_floors[twin] = floor
            continue
        new += keys[slot] == 0
        keys[slot], scores[slot], notes[2, asked], needed_floors[asked] = key, np.nan, slot, floor
        asked += 1
    return needed[:asked], needed_floors[:asked], notes, new, -1


@kernel
def settle(
    fresh: Floats, notes: Ints, pool: int, weight: float, records: Floats, scores: Floats
) -> tuple[Floats, Ints]:
    """Store the fresh scores and raise the records. Gives each subset's objective, and the rows that set a record."""
    for asked in range(len(fresh)):
        score = fresh[asked]  # -inf was given up on, so it stays unknown; NaN is known, and ranks last
        scores[notes[2, asked]] = np.nan if score == -np.inf else -np.inf if np.isnan(score) else _rounded(score)
    count, found = notes.shape[1], 0
    objectives, record_rows = np.empty(count, np.float64), np.empty(count, np.int64)
    for row in range(count):
        size, score = notes[0, row], scores[notes[1, row]]
        objectives[row] = -np.inf if np.isnan(score) else score
        if weight:
            objectives[row] = _rounded((1 - weight) * objectives[row] + weight * (1 - size / pool))
        if score > records[size]:
            records[size], record_rows[found] = score, row
            found += 1
    return objectives, record_rows[:found]


@kernel
def _rounded(score: float) -> float:
    return np.rint(score * GRID) / GRID  # type: ignore[no-any-return]


@kernel
def rehash(old_keys: Array, old_scores: Floats, keys: Array, scores: Floats) -> None:
    for old in range(len(old_keys)):
        if old_keys[old] != 0:
            slot = _slot(keys, old_keys[old])
            keys[slot], scores[slot] = old_keys[old], old_scores[old]
