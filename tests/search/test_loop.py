import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from metaframe import GeneSelector, MetaframeError, read, score_subsets
from metaframe.components import Classifier, Problem, Space
from metaframe.search import Evaluator, evaluator
from metaframe.selection.prepare import Preparation
from metaframe_genetic.levy import Levy
from metaframe_genetic.pareto import fronts
from support import quick, spied, toy


def story(selector):
    front = {size: (score, genes.tolist()) for size, (score, genes) in selector.front_.items()}
    return selector.genes_.tolist(), selector.history_, selector.n_evaluations_, front


@pytest.mark.parametrize("name", ["gbc", "anneal", "mrmr-ba"])
def test_giving_up_on_hopeless_children_changes_no_result(name, monkeypatch):
    X, y = toy(seed=3)
    selector = GeneSelector(quick(name, stop={"generations": 25}), n_genes=(2, 6))
    hurried, bind, given_up = story(selector.fit(X[:, 2:], y)), Classifier.bind, []

    def patient(self, problem):
        score = bind(self, problem)

        def to_the_end(subsets, floors):
            given_up.extend(np.isinf(score(subsets, floors)))
            return score(subsets, None)

        return to_the_end

    monkeypatch.setattr(Classifier, "bind", patient)
    assert story(selector.fit(X[:, 2:], y)) == hurried
    assert any(given_up)


@pytest.mark.parametrize("name", ["gbc", "ga-levy", "mrmr-ba"])
@pytest.mark.parametrize("batch", [1, 100])
def test_the_budget_counts_proposals_and_evaluations_count_distinct_subsets(name, batch):
    X, y = toy()
    recipe, X, spy = spied(name, X, stop={"evaluations": 301}, batch=batch)
    selector = GeneSelector(recipe, n_genes=2).fit(X, y)
    assert selector.history_[-1][0] == 301
    assert selector.n_evaluations_ == len(spy.subsets) == len({frozenset(genes) for genes in spy.subsets})
    assert max(map(len, spy.seen[1:])) <= 2 * batch


def test_rounds_shrink_the_pool_without_losing_score_and_share_one_budget():
    selector = GeneSelector(quick("eda-svm", population=20, stop={"generations": 8})).fit(*toy())
    pools, scores = selector.stages_[-1]["pools"], [score for _, score in selector.history_]
    assert pools == sorted(pools, reverse=True)
    assert pools[-1] == pools[-2] == len(selector.genes_) < 20
    assert scores == sorted(scores)
    limited = GeneSelector(quick("eda-svm", stop={"generations": 3, "evaluations": 35})).fit(*toy())
    assert limited.history_[-1][0] == 35


@pytest.mark.parametrize("subset", [[0, 1, 1], [1, 2, 3], [0, -1, -1], [0, 1, 5]])
def test_a_subset_outside_the_limits_never_reaches_the_fitness(subset):
    _, X, spy = spied("ga", toy(genes=5)[0])
    problem = Problem(X=X, y=toy()[1], space=Space(size=5, least=2, most=3, kept=1))
    with pytest.raises(MetaframeError, match="no subset"):
        Evaluator(spy, problem)(np.array([subset]))
    assert not spy.seen


def test_exhaustive_finds_the_best_pair():
    X, y = toy(30, 7, seed=5)
    scores = score_subsets(scale(X), y, list(combinations(range(7), 2)), SVC(kernel="linear"), LeaveOneOut())
    selector = GeneSelector("exhaustive").fit(X, y)
    assert (selector.search_score_, selector.n_evaluations_) == (pytest.approx(scores.max()), 21)


@pytest.mark.parametrize("study", ["colon", "srbct", "lymphoma"])
def test_scikit_learn_confirms_the_score_of_a_returned_subset(study, shared):
    data = read(shared / "data" / f"{study}.csv.gz")
    selector = GeneSelector("gbc", n_genes=4).fit(data.X, data.y)
    panel = Preparation.learn(selector.transform(data.X), "standard")[1]
    expected = cross_val_score(SVC(kernel="linear", tol=1e-8), panel, data.y, cv=LeaveOneOut()).mean()
    assert selector.search_score_ == pytest.approx(expected)


def test_memory_stays_bounded_on_a_long_search_of_a_whole_array(monkeypatch):
    monkeypatch.setattr(evaluator, "CACHE_ENTRIES", 1000)
    X, y = toy(100, 54_675)
    selector = GeneSelector("gbc", settings={"search.stop.generations": 1, "search.population": 10})
    selector.fit(X[:, :100], y).set_params(recipe__search__stop__generations=500)
    tracemalloc.start()
    selector.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * X.nbytes


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 6)), min_size=1, unique=True))
def test_fronts_equal_their_definition(points):
    def front(point):
        rivals = [other for other in points if other != point and other[0] >= point[0] and other[1] <= point[1]]
        return 1 + max(map(known.__getitem__, rivals), default=-1)

    known = {}
    for point in sorted(points, key=lambda point: (point[1], -point[0])):
        known[point] = front(point)
    scores, sizes = np.array(points).T
    assert fronts(scores.astype(float), sizes).tolist() == [known[point] for point in points]


def test_levy_steps_have_the_tail_of_their_exponent():
    steps = np.abs(Levy().flights((1_000_000,), np.random.default_rng(0)))
    assert np.log((steps > 10).mean() / (steps > 40).mean()) / np.log(4) == pytest.approx(1.5, abs=0.1)


def test_a_subset_that_fell_short_is_scored_again_only_for_a_lower_floor():
    asked = []

    class FirstGene:
        def bind(self, problem):
            def score(subsets, floors):
                asked.extend(subsets[:, 0].tolist())
                scores = subsets[:, 0] / 10
                return scores if floors is None else np.where(scores < floors, -np.inf, scores)

            return score

    X, y = toy(genes=10)
    evaluate = Evaluator(FirstGene(), Problem(X=X, y=y, space=Space(size=10, least=1, most=1)))
    evaluate(np.array([[9]]))
    found = [evaluate(np.array([[3]]), np.array([floor]))[0][0] for floor in (0.6, 0.6, 0.8, 0.5, 0.2, 0.1)]
    assert found == [-np.inf] * 4 + [0.3] * 2
    assert asked == [9, 3, 3, 3]
