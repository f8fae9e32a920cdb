from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import metaframe
from metaframe.arrays import pad
from metaframe.components import Problem, Space
from metaframe.information.neighbourhoods import Neighbourhoods
from metaframe_neighbourhood import NeighbourhoodFilter, NeighbourhoodFitness, Som

SAMPLES = st.sampled_from([2, 3, 17, 63, 64, 65, 130])
SEEDS = st.integers(0, 999)
DELTAS = st.sampled_from([Fraction(twentieths, 20) for twentieths in (0, 1, 3, 7, 20)])


def whole_numbers(rng, samples, genes):
    """From 0 to 20, so that many distances are exactly delta, and the equations can be read without rounding."""
    X = rng.integers(21, size=(samples, genes))
    X[:2] = [[0], [20]]
    return X


def near(X, delta):
    return np.abs(X[:, None] - X).max(axis=2) <= int(20 * delta)


def entropy(neighbours):
    return -np.log(neighbours.mean(axis=1)).mean()


def mutual(r, s):
    return -np.log(r.sum(axis=1) * s.sum(axis=1) / (len(r) * (r & s).sum(axis=1))).mean()


def problem(X, y, count=1, seed=0):
    return Problem(X=X * 0.37 - 5, y=y, space=Space(size=X.shape[1], least=count, most=count), key=(seed,))


@given(SAMPLES, st.integers(1, 3), DELTAS, st.booleans(), st.booleans(), SEEDS)
def test_measures_equal_the_equations(samples, genes, delta, scale, labels, seed):
    rng = np.random.default_rng(seed)
    R, S = whole_numbers(rng, samples, genes), whole_numbers(rng, samples, 2)
    r, s = near(R, delta), S[:, :1] % 3 == S[:, 0] % 3 if labels else near(S, delta)
    both = r & s if labels else near(np.hstack((R, S)), delta)
    R = R * 0.37 - 5 if scale else R / 20
    S = np.array(["a", "b", "c"])[S[:, 0] % 3] if labels else S / 20
    options = {"delta": float(delta), "scale": scale}
    assert metaframe.neighbourhood_entropy(R, **options) == pytest.approx(entropy(r), abs=1e-8)
    for measure, expected in {
        metaframe.neighbourhood_joint_entropy: entropy(both),
        metaframe.neighbourhood_mutual_information: mutual(r, s),
        metaframe.neighbourhood_redundancy: mutual(r, s) / (entropy(both) or 1),
    }.items():
        assert measure(R, S, labels=labels, **options) == pytest.approx(expected, abs=1e-7)


def test_a_distance_of_exactly_delta_counts_and_a_little_more_does_not():
    assert metaframe.neighbourhood_entropy([0.3, 0.45], scale=False) == 0
    assert metaframe.neighbourhood_entropy([0.3, 0.450001], scale=False) == pytest.approx(np.log(2))


@pytest.mark.parametrize(
    ("S", "options", "message"),
    [
        ([1, 2], {}, "R has 3 samples and S has 2"),
        ([1, 2, np.nan], {}, "S has nan at row 2"),
        (["a", "b", "a"], {}, "S must hold real numbers"),
        ([1, 2, 3], {"delta": -0.1}, "delta must be"),
        ([0.1, 0.2, 0.3], {"labels": True}, "S is continuous"),
    ],
)
def test_bad_input_is_named(S, options, message):
    with pytest.raises(metaframe.MetaframeError, match=message):
        metaframe.neighbourhood_mutual_information([1, 2, 3], S, **options)


@given(SAMPLES, DELTAS, SEEDS)
def test_the_fitness_is_information_over_class_entropy(samples, delta, seed):
    X, y = whole_numbers(np.random.default_rng(seed), samples, 4), np.arange(samples) % 3
    subsets = [list(subset) for size in (1, 2, 4) for subset in combinations(range(4), size)]
    same = y[:, None] == y
    scores = NeighbourhoodFitness(delta=float(delta)).bind(problem(X, y))(pad(subsets), None)
    assert scores == pytest.approx([mutual(near(X[:, s], delta), same) / entropy(same) for s in subsets], abs=1e-7)


@given(SAMPLES, DELTAS, SEEDS)
def test_the_filter_equals_a_plain_greedy_search(samples, delta, seed):
    X, y = whole_numbers(np.random.default_rng(seed), samples, 10), np.arange(samples) % 2

    def information(genes):
        return round(mutual(near(X[:, genes], delta), y[:, None] == y), 10) if genes else 0

    left, this_round, expected = sorted(range(10), key=lambda gene: -information([gene])), [], []
    while left:
        best = max(left, key=lambda gene: information([*this_round, gene]))
        if information([*this_round, best]) <= information(this_round):
            best, this_round = left[0], []
        this_round.append(best)
        expected.append(left.pop(left.index(best)))
    assert list(NeighbourhoodFilter(delta=float(delta)).rank(problem(X, y), 10)) == expected


def test_redundancies_of_many_genes_equal_those_of_pairs():
    X = np.random.default_rng(0).random((600, 100))
    genes = Neighbourhoods.of(X, 0.15)
    expected = [[metaframe.neighbourhood_redundancy(gene, other) for other in X.T[:2]] for gene in X.T]
    assert genes.redundancies(genes[:2]) == pytest.approx(np.array(expected))


def modules(mirrored=False):
    """Three modules of 20 co-expressed genes; the first follows the class."""
    rng = np.random.default_rng(1)
    y = np.arange(60) % 2
    X = (rng.random((60, 3)) + np.outer(y, [1, 0, 0])).repeat(20, axis=1) + rng.normal(0, 0.01, (60, 60))
    return X * (np.resize([1, -1], 60) if mirrored else 1), y


@pytest.mark.parametrize("winner", ["nr", "euclidean"])
def test_the_map_keeps_modules_apart_and_its_clusters_take_turns(winner):
    X, y = modules()
    som = Som(winner=winner, rows=1, columns=3, radius=0.5)
    ranking = som.rank(problem(X, y), 6)
    assert ranking[0] < 20
    assert sorted(ranking[:3] // 20) == sorted(ranking[3:] // 20) == [0, 1, 2]


def test_only_nr_puts_a_gene_with_its_mirror_image():
    X, _ = modules(mirrored=True)
    genes = Neighbourhoods.of(np.hstack((X, -X)), 0.15)
    for winner, together in {"nr": True, "euclidean": False}.items():
        clusters = Som(winner=winner).clusters(genes, np.random.default_rng(0))
        assert ((clusters[:60] == clusters[60:]) == together).all()


def test_the_map_follows_the_seed():
    X, y = np.random.default_rng(0).random((30, 80)), np.arange(30) % 2
    first, again, other = (list(Som().rank(problem(X, y, seed=seed), 20)) for seed in (0, 0, 1))
    assert first == again != other
