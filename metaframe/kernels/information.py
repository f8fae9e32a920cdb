"""Relevance and redundancy of genes, and the greedy selection that weighs one against the other.

A gene's states are three bit planes: its low, middle and high samples. Information is in nats times samples.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from metaframe.arrays import Floats, Ints
from metaframe.kernels.bits import Bits, popcount
from metaframe.kernels.jit import kernel

Singles = NDArray[np.float32]

DIFFERENCE, QUOTIENT, CORRELATION, JOINT, CONDITIONAL = range(5)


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
def fill_profiles(X: Floats, means: Floats, scales: Floats, profiles: Singles) -> None:
    """Centre, scale and transpose, a few genes at a time so that both arrays stay in the cache."""
    for start in range(0, X.shape[1], 64):
        for first in range(0, len(X), 64):
            rows = X[first : first + 64]
            for gene in range(start, min(start + 64, X.shape[1])):
                profile, mean, scale = profiles[gene, first:], means[gene], scales[gene]
                for sample in range(len(rows)):
                    profile[sample] = (rows[sample, np.uint64(gene)] - mean) * scale


@kernel
def _uncertainty(states: Bits, gene: int, partitions: Bits, partition: int, n_log_n: Floats) -> float:
    """The entropy that a gene has left once it is known in which cell of a partition each sample lies."""
    entropy = 0.0
    for cell in range(partitions.shape[1]):
        size = low = high = np.uint64(0)
        for word in range(states.shape[2]):
            members = partitions[partition, cell, word]
            size += popcount(members)
            low += popcount(members & states[gene, 0, word])
            high += popcount(members & states[gene, 2, word])
        entropy += n_log_n[size] - n_log_n[low] - n_log_n[high] - n_log_n[size - low - high]
    return entropy


@kernel
def uncertainties(states: Bits, cells: Bits, n_log_n: Floats) -> Floats:
    """Each gene's entropy given a partition of the samples, (1, cells, words)."""
    entropies = np.empty(len(states))
    for gene in range(len(states)):
        entropies[gene] = _uncertainty(states, gene, cells, np.int64(0), n_log_n)
    return entropies


@njit(fastmath={"reassoc", "contract"})  # type: ignore[untyped-decorator]
def _correlation(profiles: Singles, gene: int, other: int) -> float:
    total = np.float32(0)
    for sample in range(profiles.shape[1]):
        total += profiles[gene, sample] * profiles[other, sample]
    return abs(total)


@kernel
def _merit(rule: int, relevance: float, tally: float, step: int, floor: float) -> float:
    """A gene's criterion after `step` choices, up to a factor and a term that all genes share."""
    if step == 0:
        return relevance
    if rule == DIFFERENCE:
        return relevance * step - tally
    if rule in (QUOTIENT, CORRELATION):
        return relevance / max(tally, floor * step)
    return tally if rule == JOINT else relevance - tally


@kernel
def choose(
    rule: int,
    relevance: Floats,
    candidates: Ints,
    chosen: Ints,
    kept: int,
    floor: float,
    profiles: Singles,
    states: Bits,
    classes: Bits,
    entropies: Floats,
    n_log_n: Floats,
) -> None:
    """Fill `chosen` after its first `kept` places from `candidates`, which run from the most relevant gene down.

    Except under JOINT, each comparison with a chosen gene can only lower a candidate's merit. So a candidate is
    compared only while it could still win, which spares most comparisons and changes no choice.
    """
    tallies, compared = np.zeros(len(candidates)), np.zeros(len(candidates), dtype=np.int64)
    by_class = np.empty((len(chosen), 3 * len(classes), classes.shape[1]), dtype=np.uint64)
    for step in range(len(chosen)):
        best, winner, winning_place = -np.inf, len(relevance), 0
        for place in range(len(candidates) if step >= kept else 0):
            gene, tally, done = candidates[place], tallies[place], compared[place]
            if done > step:
                continue
            if rule != JOINT and _merit(rule, relevance[gene], 0.0, step, floor) < best:
                break
            while True:
                merit = _merit(rule, relevance[gene], tally, step, floor)
                leads = merit > best or (merit == best and gene < winner)
                if done == step or not (leads or rule == JOINT):
                    break
                if rule == CORRELATION:
                    tally += _correlation(profiles, gene, chosen[done])
                else:
                    left = _uncertainty(states, gene, states, chosen[done], n_log_n)
                    if rule in (DIFFERENCE, QUOTIENT):
                        tally += entropies[gene] - left
                    else:
                        gain = left - _uncertainty(states, gene, by_class, done, n_log_n)
                        tally = tally + gain if rule == JOINT else max(tally, relevance[gene] - gain)
                done += 1
            tallies[place], compared[place] = tally, done
            if leads:
                best, winner, winning_place = merit, gene, place
        if step >= kept:
            chosen[step], compared[winning_place] = candidates[winning_place], len(chosen)
        for cell in range(by_class.shape[1]):
            for word in range(by_class.shape[2]):
                by_class[step, cell, word] = states[chosen[step], cell % 3, word] & classes[cell // 3, word]
