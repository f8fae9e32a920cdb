"""Tests across data sets, after Demšar (2006). Seeds reuse the same samples, so a data set counts once."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np
from scipy import stats

from metaframe.arrays import Floats
from metaframe.comparison.result import Pair, Ranking, Summary

LEVEL = 0.05
DIGITS = 10  # scores that differ only by rounding are ties


def ranking(summary: Iterable[Summary], data_sets: int, seeds: int) -> Ranking | None:
    """Of the recipes that finished every run, when there are two or more."""
    scores = defaultdict(list)
    for each in summary:
        if each.seeds == seeds:
            scores[each.recipe].append(each.held_out.mean)
    whole = {name: np.array(row) for name, row in scores.items() if len(row) == data_sets}
    return rank(whole) if len(whole) > 1 else None


def rank(scores: Mapping[str, Floats]) -> Ranking:
    """From each recipe's score on each data set. The tests need three recipes and two data sets."""
    table = np.round(list(scores.values()), DIGITS)
    mean_ranks = dict(zip(scores, stats.rankdata(-table, axis=0).mean(axis=1).tolist(), strict=True))
    order = sorted(scores, key=lambda name: (mean_ranks[name], -round(scores[name].mean(), DIGITS)))
    ranks, means = {name: mean_ranks[name] for name in order}, {name: float(scores[name].mean()) for name in order}
    recipes, data_sets = table.shape
    if recipes < 3 or data_sets < 2:
        return Ranking(ranks=ranks, means=means)
    statistic, p_value = stats.friedmanchisquare(*table) if np.ptp(table, axis=0).any() else (0, 1)
    reach = stats.studentized_range.ppf(1 - LEVEL, recipes, np.inf)
    return Ranking(
        ranks=ranks,
        means=means,
        friedman_statistic=float(statistic),
        friedman_p_value=float(p_value),
        critical_difference=float(reach * np.sqrt(recipes * (recipes + 1) / (12 * data_sets))),
        pairs=_pairs({name: scores[name] for name in order}, any_differ=p_value < LEVEL),
    )


def _pairs(scores: Mapping[str, Floats], *, any_differ: bool) -> list[Pair]:
    from statsmodels.stats.multitest import multipletests

    leads = {(a, b): np.round(scores[a] - scores[b], DIGITS) for a, b in combinations(scores, 2)}
    plain = [float(stats.wilcoxon(lead[lead != 0]).pvalue) if lead.any() else 1.0 for lead in leads.values()]
    corrected = multipletests(plain, method="holm")[1].tolist()
    return [
        Pair(
            first=first,
            second=second,
            lead=float(lead.mean()),
            wins=int((lead > 0).sum()),
            losses=int((lead < 0).sum()),
            p_value=p_value,
            holm_p_value=holm,
            differ=bool(any_differ and holm < LEVEL),
        )
        for ((first, second), lead), p_value, holm in zip(leads.items(), plain, corrected, strict=True)
    ]


def data_sets_needed(pairs: int) -> int:
    """The fewest with which any pair can differ: winning on all n gives p = 2 / 2**n, which Holm multiplies."""
    return math.floor(math.log2(2 * pairs / LEVEL)) + 1


def alike(ranking: Ranking) -> list[list[str]]:
    """The longest stretches of the ranking within which no two recipes differ."""
    names, apart = list(ranking.ranks), {(pair.first, pair.second) for pair in ranking.pairs if pair.differ}
    stretches, reached = [], 0
    for start in range(len(names)):
        end = max(end for end in range(start, len(names) + 1) if apart.isdisjoint(combinations(names[start:end], 2)))
        if end > max(reached, start + 1):
            stretches.append(names[start:end])
        reached = end
    return stretches
