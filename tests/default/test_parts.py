"""The default recipe's parts, each against a plain statement of its maths."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import mahalanobis
from scipy.special import softmax
from scipy.stats import median_abs_deviation, multivariate_normal
from sklearn.utils.estimator_checks import parametrize_with_checks

from metaframe.arrays import pad
from metaframe.components import Problem, Space
from metaframe_default.discriminant import SoftDiscriminant
from metaframe_default.moments import Moments
from metaframe_default.screen import PairScreen
from metaframe_default.separation import Separation

class_sizes = st.lists(st.integers(2, 12), min_size=2, max_size=5)
seeds = st.integers(0, 2**32 - 1)


def study(sizes, genes, seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    return rng.standard_t(3, (len(y), genes)) + rng.normal(size=(len(sizes), genes))[y], y


def problem_of(X, y):
    return Problem(X=X, y=y, space=Space(size=X.shape[1], least=1, most=X.shape[1]))


def softened(X, y):
    """The values on the soft scale, their class means, and the mean of the classes' covariances."""
    knee = 1.5 * median_abs_deviation(X) + 0.05 * abs(X - np.median(X, axis=0)).mean(axis=0)
    values, weights = np.arcsinh((X - np.median(X, axis=0)) / knee).clip(-2.5, 2.5), 1 / np.bincount(y)[y]
    values -= np.average(values, axis=0, weights=weights)
    values /= np.sqrt(np.average(values**2, axis=0, weights=weights))
    classes = [values[y == code] for code in np.unique(y)]
    within = np.mean([np.cov(rows.T, bias=True) for rows in classes], axis=0)
    return values, np.array([rows.mean(axis=0) for rows in classes]), within


@given(class_sizes, seeds)
def test_moments_match_their_definition(sizes, seed):
    X, y = study(sizes, 6, seed)
    values, means, within = softened(X, y)
    moments = Moments.of(X, y)
    np.testing.assert_allclose(moments.scale.apply(X), values, atol=1e-10)
    np.testing.assert_allclose(moments.means, means, atol=1e-10)
    np.testing.assert_allclose(moments.residuals.T @ moments.residuals, within, atol=1e-10)


@given(class_sizes, seeds, st.lists(st.sets(st.integers(0, 6), min_size=1), min_size=1, max_size=12))
def test_separation_matches_its_definition_in_any_batch(sizes, seed, chosen):
    X, y = study(sizes, 7, seed)
    values, means, within = softened(X, y)
    strengths, directions = np.linalg.eigh(np.cov(values.T, aweights=1 / np.bincount(y)[y], bias=True))
    damped = means @ directions * (strengths / (strengths + 0.75 * 7 / len(y))) @ directions.T
    damped *= np.linalg.lstsq(damped.reshape(-1, 1), means.ravel())[0]
    ridge = 20 / np.sqrt(len(y))
    covariance = (within + ridge * np.eye(7)) / (1 + ridge)

    def expected(genes):
        inverse = np.linalg.inv(covariance[np.ix_(genes, genes)])
        squares = np.array([mahalanobis(a, b, inverse) ** 2 for a, b in combinations(damped[:, genes], 2)])
        return np.mean(squares / (squares + 4))

    subsets, score = [sorted(genes) for genes in chosen], Separation().bind(problem_of(X, y))
    scores = score(pad(subsets), None)
    np.testing.assert_allclose(scores, [expected(genes) for genes in subsets], atol=1e-10)
    assert scores.tolist() == [score(pad([genes]), None)[0] for genes in subsets]


def test_borrowing_prefers_a_gene_of_a_module_to_an_equally_good_loner():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    X = (1.5 * y + rng.normal(size=60))[:, None] + rng.normal(0, 0.7, (60, 40))
    X[:, 20:] = rng.normal(size=(60, 20))
    X[:, -1] = X[np.roll(np.arange(60), 2), 0]  # gene 0's values in each class, in other samples
    member, loner = Separation(borrowing=0).bind(problem_of(X, y))(pad([[0], [39]]), None)
    assert member == pytest.approx(loner)
    member, loner = Separation().bind(problem_of(X, y))(pad([[0], [39]]), None)
    assert member > loner + 0.01


@given(class_sizes, seeds, st.integers(1, 30))
def test_screen_takes_each_pairs_genes_in_turn(sizes, seed, count):
    X, y = study(sizes, 30, seed)
    means = softened(X, y)[1]
    places = np.min([np.argsort(np.argsort(-abs(a - b))) for a, b in combinations(means, 2)], axis=0)
    ranked = PairScreen().rank(problem_of(X, y), count)
    assert len(set(ranked)) == count
    assert places[ranked].tolist() == sorted(places)[:count]


def test_constant_genes_rank_last_in_order_and_separate_nothing():
    X, y = study([5, 5], 5, seed=0)
    X[:, :3] = 0
    assert PairScreen().rank(problem_of(X, y), 5)[2:].tolist() == [0, 1, 2]
    assert Separation().bind(problem_of(X[:, :3], y))(pad([[0, 1]]), None).tolist() == [0]


@given(class_sizes, seeds, st.sampled_from([2, 70]))
def test_model_gives_the_gaussian_posterior_with_few_genes_or_many(sizes, seed, genes):
    X, y = study(sizes, genes, seed)
    values, means, within = softened(X, y)
    covariance = within + 8 / np.sqrt(len(y)) * np.eye(genes)
    densities = np.column_stack([multivariate_normal(mean, covariance).logpdf(values) for mean in means])
    np.testing.assert_allclose(SoftDiscriminant().fit(X, y).predict_proba(X), softmax(densities, axis=1), atol=1e-8)


@parametrize_with_checks([SoftDiscriminant()])
def test_model_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)
