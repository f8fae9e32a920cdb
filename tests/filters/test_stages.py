import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import kruskal
from sklearn.feature_selection import RFE, f_classif
from sklearn.svm import SVC

from metaframe import mrmr
from metaframe.components import Problem, Space
from metaframe.information.relevance import rank_ratios
from metaframe.registry import registry

VARIANTS = {
    "f-test": [{}],
    "rank-test": [{}],
    "mutual-information": [{}, {"discretisation": "tertiles"}],
    "mrmr": [{}, {"variant": "quotient"}, {"variant": "f-correlation"}],
    "jmi": [{}],
    "cmim": [{}],
    "svm-rfe": [{}],
    "neighbourhood": [{}],
    "som": [{"iterations": 20}, {"iterations": 20, "winner": "euclidean"}],
}


def stage(name, **parameters):
    return registry().find("stage", name)(**parameters)


every_filter = pytest.mark.parametrize(
    "filter", [pytest.param(stage(name, **p), id=f"{name}{p or ''}") for name, ps in VARIANTS.items() for p in ps]
)


def ranked(filter, X, y, count=None, kept=0):
    count = count or X.shape[1]
    space = Space(size=X.shape[1], least=count, most=count, kept=kept)
    return list(filter.narrow(Problem(X=X, y=np.asarray(y), space=space)).genes)


def study(classes=2, genes=200):
    """The first three genes are markers."""
    X, y = np.random.default_rng(0).normal(size=(60, genes)), np.arange(60) % classes
    X[y == 1, :3] += 2
    return X, y


@every_filter
@pytest.mark.filterwarnings("error")
@given(data=st.data(), samples=st.integers(2, 7), genes=st.integers(1, 6))
def test_tiny_degenerate_inputs_give_each_gene_once_and_constants_last(filter, data, samples, genes):
    X = data.draw(arrays(float, (samples, genes), elements=st.sampled_from([0.1, 0.7, -3.0])))
    labels = data.draw(st.lists(st.integers(0, 3), min_size=samples, max_size=samples).filter(lambda y: len({*y}) > 1))
    ranking = ranked(filter, X, np.unique(labels, return_inverse=True)[1])
    constant = list(np.flatnonzero(np.ptp(X, axis=0) == 0))
    assert sorted(ranking) == list(range(genes))
    assert ranking[genes - len(constant) :] == constant


@every_filter
def test_identical_columns_come_in_their_own_order(filter):
    X, y = study(genes=1)
    assert ranked(filter, X.repeat(147, axis=1), y, 70) == list(range(70))


@every_filter
def test_a_gene_that_is_the_class_comes_first(filter):
    X, y = study(genes=20)
    X[:, 17] = y
    assert ranked(filter, (X - X.mean(axis=0)) / X.std(axis=0), y, 5)[0] == 17


@every_filter
@pytest.mark.parametrize("classes", [2, 3])
def test_leads_with_a_marker_and_short_lists_are_prefixes_of_long_ones(filter, classes):
    X, y = study(classes)
    ranking = ranked(filter, X, y, 30)
    assert ranking[0] < 3
    assert ranked(attrs.evolve(filter, genes=7), X, y, 2) == ranking[:7]


@pytest.mark.parametrize("name", ["mrmr", "cmim", "neighbourhood"])
def test_a_copy_of_a_must_keep_gene_is_passed_over(name):
    X, y = study(genes=20)
    X[:, 0] = X[:, 9] = X[:, 0] + y
    assert ranked(stage(name), X[:, 1:].copy(), y, 1) == [8]
    first, second = ranked(stage(name), X, y, 2, kept=1)
    assert first == 0
    assert second != 9


@pytest.mark.parametrize("classes", [2, 4])
def test_f_test_agrees_with_scikit_learn(classes):
    X, y = study(classes)
    assert ranked(stage("f-test"), X, y) == list(np.argsort(-f_classif(X, y)[0]))


@pytest.mark.parametrize("classes", [2, 4])
def test_rank_test_agrees_with_scipy_on_tied_values(classes):
    X, y = study(classes)
    X = X.round()
    expected = kruskal(*(X[y == label] for label in range(classes))).statistic
    assert rank_ratios(X, y) * 59 == pytest.approx(expected, abs=1e-8)
    assert ranked(stage("rank-test"), X, y) == list(np.argsort(-expected.round(9), kind="stable"))


@pytest.mark.parametrize("classes", [2, 3])
def test_svm_rfe_agrees_with_scikit_learn(classes):
    X, y = study(classes, genes=15)
    expected = RFE(SVC(kernel="linear", C=0.1, tol=1e-8), n_features_to_select=1).fit(X, y).ranking_
    assert ranked(stage("svm-rfe", C=0.1, share=0.0), X, y) == list(np.argsort(expected))


@pytest.mark.parametrize("options", [{"variant": "quotient"}, {"discretisation": "tertiles"}, {"threshold": 1.0}])
def test_the_mrmr_stage_passes_its_parameters_on(options):
    X, y = study()
    assert ranked(stage("mrmr", **options), X, y, 20) == list(mrmr(X, y, 20, **options)) != list(mrmr(X, y, 20))
