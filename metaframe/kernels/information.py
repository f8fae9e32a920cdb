"""Relevance and redundancy of genes, and the greedy selection that weighs one against the other.

A gene's states are three bit planes: its low, middle and high samples. Information is in nats times samples.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaframe.arrays import Floats, Ints
from metaframe.kernels.bits import BLOCK, Bits, popcount
from metaframe.kernels.jit import kernel, routine

Singles = NDArray[np.float32]

DIFFERENCE, QUOTIENT, CORRELATION, JOINT, CONDITIONAL = range(5)


class Genes(NamedTuple):
    """What the rules compare genes by. The arrays that a rule does not read stay empty, so one kernel serves all."""

    profiles: Singles = np.empty((0, 0, BLOCK), dtype=np.float32)
    """(blocks, samples, BLOCK): centred, and of length 1."""
    states: Bits = np.empty((0, 3, 0, BLOCK), dtype=np.uint64)
    """(blocks, 3, words, BLOCK)"""
    entropies: Floats = np.empty((0, BLOCK))
    classes: Bits = np.empty((0, 0), dtype=np.uint64)
    n_log_n: Floats = np.empty(0)


@kernel
def add_moments(X: Floats, y: Ints, origins: Floats, sums: Floats, squares: Floats) -> None:
    """Add up each sample's offsets from its class's origin: `sums` by class and gene, `squares` by gene."""
    for sample in range(len(X)):
        row, origin, total = X[sample], origins[y[sample]], sums[y[sample]]
        for gene in range(len(row)):
            offset = row[gene] - origin[gene]
            total[gene] += offset
            squares[gene] += offset * offset


@kernel
def mark_states(X: Floats, lower: Floats, upper: Floats, planes: Bits) -> None:
    """Set the bits of `planes`, (3, words, genes): up to the lower cut, up to the upper cut, and above."""
    for sample in range(len(X)):
        row, word, place = X[sample], sample // 64, np.uint64(sample % 64)
        low, middle, high = planes[0, word], planes[1, word], planes[2, word]
        for gene in range(len(row)):
            is_low, is_high = row[gene] <= lower[gene], row[gene] > upper[gene]
            low[gene] |= np.uint64(is_low) << place
            middle[gene] |= np.uint64(is_low == is_high) << place
            high[gene] |= np.uint64(is_high) << place


@kernel
def fill_profiles(X: Floats, columns: Ints, means: Floats, scales: Floats, profiles: Singles) -> None:
    """Centre and scale the `columns`, (blocks, BLOCK), into `profiles`, (blocks, samples, BLOCK)."""
    for sample in range(len(X)):
        for block in range(len(columns)):
            for lane in range(BLOCK):
                value = X[sample, np.uint64(columns[block, lane])]
                profiles[block, sample, lane] = (value - means[block, lane]) * scales[block, lane]


@kernel
def _add_correlations(profiles: Singles, block: int, other: int, sums: Singles, tallies: Floats) -> None:
    """Of a block's genes with another gene, unsigned. Profiles are padded with zeros to a multiple of four samples."""
    home, place = other // BLOCK, other % BLOCK
    for lane in range(BLOCK):
        sums[lane] = 0
    for four in range(profiles.shape[1] // 4):
        i, j, k, m = 4 * four, 4 * four + 1, 4 * four + 2, 4 * four + 3
        a, b = profiles[home, i, place], profiles[home, j, place]
        c, d = profiles[home, k, place], profiles[home, m, place]
        for lane in range(BLOCK):
            first = a * profiles[block, i, lane] + b * profiles[block, j, lane]
            sums[lane] += first + (c * profiles[block, k, lane] + d * profiles[block, m, lane])
    for lane in range(BLOCK):
        tallies[lane] += abs(sums[lane])


@routine
def _uncertainties(states: Bits, block: int, cells: Bits, n_log_n: Floats, counts: Bits, out: Floats) -> None:
    """The entropy that a block's genes have left, once it is known in which of the cells each sample lies."""
    for lane in range(BLOCK):
        out[lane] = 0
    for cell in range(len(cells)):
        size = np.uint64(0)
        for word in range(cells.shape[1]):
            members = cells[cell, word]
            size += popcount(members)
            for lane in range(BLOCK):
                counts[lane] += popcount(members & states[block, 0, word, lane])
                counts[BLOCK + lane] += popcount(members & states[block, 2, word, lane])
        whole = n_log_n[size]
        for lane in range(BLOCK):
            low, high = counts[lane], counts[BLOCK + lane]
            out[lane] += whole - n_log_n[low] - n_log_n[high] - n_log_n[size - low - high]
        for lane in range(2 * BLOCK):
            counts[lane] = 0


@kernel
def uncertainties(states: Bits, cells: Bits, n_log_n: Floats) -> Floats:
    """Each gene's entropy given a partition of the samples into `cells`. `states` is (blocks, 3, words, BLOCK)."""
    entropies, counts = np.empty((len(states), BLOCK)), np.zeros(2 * BLOCK, dtype=np.uint64)
    for block in range(len(states)):
        _uncertainties(states, block, cells, n_log_n, counts, entropies[block])
    return entropies


@kernel
def _merit(rule: int, relevance: float, tally: float, step: int, floor: float) -> float:
    """A gene's criterion after `step` choices, up to a factor and a term that all genes share."""
    if step == 0 or relevance == -np.inf:
        return relevance
    if rule == DIFFERENCE:
        return relevance * step - tally
    if rule == JOINT:
        return tally
    return relevance - tally if rule == CONDITIONAL else relevance / max(tally, floor * step)


@kernel
def _add_comparison(rule: int, relevance: Floats, entropy: Floats, left: Floats, tallies: Floats) -> None:
    """Count in one chosen gene. `left` is a block's entropy given that gene, and then given the class too."""
    for lane in range(BLOCK):
        gain = left[0, lane] - left[1, lane]
        if rule == JOINT:
            tallies[lane] += gain
        elif rule == CONDITIONAL:
            tallies[lane] = max(tallies[lane], relevance[lane] - gain)
        else:
            tallies[lane] += entropy[lane] - left[0, lane]


@kernel
def choose(rule: int, genes: Genes, columns: Ints, relevance: Floats, floor: float, kept: int, chosen: Ints) -> None:
    """Fill `chosen`, after its first `kept`, with places in `columns`. A relevance of -inf marks a gene as taken.

    Except under JOINT, each comparison with a chosen gene can only lower a merit. So a block is compared only when
    one of its genes could still win. That changes no choice, and spares most work if relevant genes come first.
    """
    profiles, states, entropies, classes, n_log_n = genes
    tallies, compared = np.zeros(columns.shape), np.zeros(len(columns), dtype=np.int64)
    by_state = np.empty((len(chosen), 3, classes.shape[1]), dtype=np.uint64)
    by_class = np.empty((len(chosen), 3 * len(classes), classes.shape[1]), dtype=np.uint64)
    counts, sums, left = np.zeros(2 * BLOCK, np.uint64), np.empty(BLOCK, np.float32), np.zeros((2, BLOCK))
    for step in range(len(chosen)):
        best, winner = -np.inf, -1
        for block in range(len(columns) if step >= kept else 0):
            while True:
                contenders, done = 0, compared[block]
                for lane in range(BLOCK):
                    contenders += _merit(rule, relevance[block, lane], tallies[block, lane], step, floor) >= best
                if done == step or (contenders == 0 and rule != JOINT):
                    break
                # Going further than needed saves fetching the block from memory again at the next step.
                compared[block] = min(step, done + 1 + done // 2)
                for earlier in range(done, compared[block]):
                    if rule == CORRELATION:
                        _add_correlations(profiles, block, chosen[earlier], sums, tallies[block])
                        continue
                    _uncertainties(states, block, by_state[earlier], n_log_n, counts, left[0])
                    if rule in (JOINT, CONDITIONAL):
                        _uncertainties(states, block, by_class[earlier], n_log_n, counts, left[1])
                    _add_comparison(rule, relevance[block], entropies[block], left, tallies[block])
            for lane in range(BLOCK if contenders else 0):
                merit = _merit(rule, relevance[block, lane], tallies[block, lane], step, floor)
                if merit > best or (merit == best and columns[block, lane] < winner):
                    best, winner, chosen[step] = merit, columns[block, lane], block * BLOCK + lane
        block, lane = chosen[step] // BLOCK, chosen[step] % BLOCK
        relevance[block, lane] = -np.inf
        for cell in range(by_class.shape[1]):
            for word in range(classes.shape[1]):
                by_state[step, cell % 3, word] = members = states[block, cell % 3, word, lane]
                by_class[step, cell, word] = members & classes[cell // 3, word]
