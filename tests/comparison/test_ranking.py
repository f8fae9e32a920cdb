from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2, rankdata

from metaframe.comparison.ranking import alike, data_sets_needed, rank
from metaframe.comparison.result import Ranking


def scores(data_sets, *means, noise=0.02, seed=0):
    rng = np.random.default_rng(seed)
    return {f"r{number}": rng.normal(mean, noise, data_sets) for number, mean in enumerate(means)}


def test_friedman_and_nemenyi_follow_their_definitions():
    table = scores(14, 0.8, 0.82, 0.81, 0.79)
    found, ranks = rank(table), rankdata(-np.array(list(table.values())), axis=0).mean(axis=1)
    statistic = 12 * 14 / (4 * 5) * ((ranks - 2.5) ** 2).sum()
    assert found.ranks == pytest.approx(dict(zip(table, ranks, strict=True)))
    assert list(found.ranks.values()) == sorted(ranks)
    assert (found.friedman_statistic, found.friedman_p_value) == pytest.approx((statistic, chi2.sf(statistic, 3)))
    assert found.critical_difference == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)  # q(0.05, 4) / √2


@pytest.mark.parametrize("digits", [2, 9])
def test_wilcoxon_and_holm_agree_with_brute_force_with_and_without_ties(digits):
    table = {name: row.round(digits) for name, row in scores(9, 0.8, 0.83, 0.86).items()}
    pairs = sorted(rank(table).pairs, key=lambda pair: pair.p_value)
    for pair in pairs:
        lead = (table[pair.first] - table[pair.second]).round(digits)
        lead = lead[lead != 0]
        ranks = rankdata(abs(lead))
        sums = np.array(list(product([-1, 1], repeat=len(lead)))) @ ranks
        assert pair.p_value == pytest.approx(np.mean(abs(sums) >= abs(np.sign(lead) @ ranks)))
    holm = np.maximum.accumulate([pair.p_value * (3 - place) for place, pair in enumerate(pairs)]).clip(max=1)
    assert [pair.holm_p_value for pair in pairs] == pytest.approx(holm)


@pytest.mark.parametrize("recipes", [3, 5, 9])
def test_the_data_sets_said_to_be_needed_are_just_enough(recipes):
    needed, means = data_sets_needed(recipes * (recipes - 1) // 2), np.linspace(0.1, 0.9, recipes)
    assert all(pair.differ for pair in rank(scores(needed, *means, noise=0.001)).pairs)
    assert not any(pair.differ for pair in rank(scores(needed - 1, *means, noise=0.001)).pairs)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_equal_recipes_tie_whatever_the_rounding():
    found = rank({"a": np.full(4, 0.1 + 0.2), "b": np.full(4, 0.3), "c": np.full(4, 0.3)})
    assert set(found.ranks.values()) == {2}
    assert {found.friedman_p_value, *(pair.holm_p_value for pair in found.pairs)} == {1}


@given(st.sets(st.sampled_from(list(combinations("abcdef", 2)))))
def test_bars_are_the_longest_stretches_without_a_difference(differing):
    names, apart = "abcdef", [set(pair) for pair in differing]
    pairs = [SimpleNamespace(first=first, second=second, differ=True) for first, second in differing]
    found = Ranking(ranks={name: place for place, name in enumerate(names, 1)}, means={}, pairs=pairs)
    stretches = [set(names[start : end + 1]) for start, end in combinations(range(len(names)), 2)]
    calm = [stretch for stretch in stretches if not any(pair <= stretch for pair in apart)]
    assert [set(bar) for bar in alike(found)] == [one for one in calm if not any(one < other for other in calm)]
