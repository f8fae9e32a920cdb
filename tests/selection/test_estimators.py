"""The estimators behave as scikit-learn users expect."""

import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
import sklearn
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from metaframe import GeneSelector, MetaframeError, PanelClassifier
from support import quick, spied, toy

GA = quick("ga")


@parametrize_with_checks([GeneSelector(), PanelClassifier(), PanelClassifier(GA)])
@pytest.mark.filterwarnings("ignore:The search uses")
def test_estimator_checks(estimator, check):
    check(estimator)


def test_clone_pickle_pipeline_and_a_grid_over_a_recipe_parameter():
    X, y = toy()
    pipeline = make_pipeline(GeneSelector(GA, n_genes=3), SVC())
    grid = GridSearchCV(pipeline, {"geneselector__recipe__search__population": [11]}, cv=2).fit(X, y)
    selector = pickle.loads(pickle.dumps(grid.best_estimator_))[0]
    assert selector.recipe_.stage[-1].population == 11
    assert clone(selector).fit(X, y).genes_.tolist() == selector.genes_.tolist()


@pytest.mark.parametrize("recipe", [GA, None])
@pytest.mark.parametrize("scoring", ["balanced_accuracy", "neg_log_loss"])
def test_the_search_score_is_the_users_cross_validated_score(recipe, scoring):
    X, y = toy(genes=8)
    selector = GeneSelector(recipe, n_genes=2, estimator=LogisticRegression(), cv=3, scoring=scoring).fit(X, y)
    expected = cross_val_score(LogisticRegression(), scale(selector.transform(X)), y, cv=3, scoring=scoring).mean()
    assert selector.search_score_ == pytest.approx(expected, abs=1e-6)


def test_two_processes_agree_when_every_subset_ties():
    code = (
        "import metaframe as m; d = m.simulate(20, 30)\n"
        "print(m.GeneSelector('ga', 3, cv=2, scoring=lambda *_: 1, settings={'search.stop.evaluations': 30, "
        "'search.population': 9}).fit(d.X, d.y).genes_)"
    )
    runs = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second != b""


@pytest.mark.parametrize("seed", [0, None])
def test_global_generators_are_untouched(seed):
    def states():
        return random.getstate(), repr(np.random.get_state())  # noqa: NPY002

    before = states()
    PanelClassifier(GA, n_genes=3, estimator=DecisionTreeClassifier(), cv=2, random_state=seed).fit(*toy())
    assert states() == before


def test_workers_change_nothing_even_inside_spawned_processes():
    X, y = toy()
    estimator = SVC(kernel="linear")

    def fit(n_jobs, recipe=GA):
        scoring = lambda model, X, y: model.score(X, y)  # noqa: E731
        selector = GeneSelector(recipe, n_genes=3, estimator=estimator, cv=2, scoring=scoring, n_jobs=n_jobs).fit(X, y)
        return selector.genes_.tolist(), selector.search_score_, selector.n_evaluations_

    results = [fit(1), fit(2), fit(4), *Parallel(2)(delayed(fit)(2) for _ in range(2))]
    assert all(result == results[0] for result in results)
    assert not hasattr(estimator, "support_")


def patients():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(20), 3)
    X = rng.standard_normal((20, 40))[groups] + 0.01 * rng.standard_normal((60, 40))
    X[:, 0] = groups
    return X, rng.permutation(np.arange(20) % 2)[groups], groups


class Watchful(LogisticRegression):
    """Scores 1 unless it is tested on a patient that it was trained on; the first gene is the patient."""

    def fit(self, X, y):
        self.patients_, self.classes_ = set(X[:, 0]), np.unique(y)
        return self

    def score(self, X, y):
        return float(self.patients_.isdisjoint(X[:, 0]))


@pytest.mark.parametrize("cv", [4, "loo", "paired", GroupKFold(3)])
def test_no_patient_straddles_an_inner_split(cv):
    X, y, groups = patients()
    selector = GeneSelector(GA, n_genes=1, keep=[0], estimator=Watchful(), cv=cv, scoring=lambda m, X, y: m.score(X, y))
    assert selector.fit(X, y, groups).search_score_ == 1
    with sklearn.config_context(enable_metadata_routing=True):
        outer = cross_validate(
            selector, X, y, cv=GroupKFold(2), params={"groups": groups}, scoring=lambda m, X, y: m.search_score_
        )
    assert outer["test_score"].tolist() == [1, 1]


def test_folds_that_disagree_with_the_groups_are_refused():
    X, y, groups = patients()
    with pytest.raises(MetaframeError, match="needs groups"):
        GeneSelector(GA, cv=GroupKFold(3)).fit(X, y)
    with pytest.raises(MetaframeError, match="both sides"):
        GeneSelector(GA, cv=KFold(7)).fit(X, y, groups)


def test_a_generator_of_splits_equals_its_list():
    X, y = toy()
    once, listed = (GeneSelector(quick("gbc"), 3, cv=form(KFold(4).split(X))).fit(X, y) for form in (iter, list))
    assert (once.genes_.tolist(), once.search_score_) == (listed.genes_.tolist(), listed.search_score_)


@pytest.mark.parametrize("name", ["mrmr-abc", "ga", "nsga2", "anneal", "pmbga"])
def test_negative_scores_are_maximised_and_nan_never_wins(name):
    X, y = toy()
    recipe, X, spy = spied(name, X, lambda genes: np.nan if sum(genes) % 2 else -1 - sum(genes))
    selector = GeneSelector(recipe, n_genes=3).fit(X, y)
    assert selector.search_score_ == np.nanmax([spy.score(genes) for genes in spy.subsets]) == -1 - sum(selector.genes_)


def test_auc_with_four_classes_works_or_is_refused_at_once():
    X, y = toy(classes=4)
    assert 0.5 < GeneSelector(GA, 3, LogisticRegression(), 3, "roc_auc_ovr").fit(X, y).search_score_ <= 1
    with pytest.raises(MetaframeError, match="roc_auc"):
        GeneSelector(GA, 3, scoring="roc_auc").fit(X, y)


def test_a_refit_on_other_labels_remembers_nothing():
    X, y = toy()
    other = np.random.default_rng(0).permutation(y)
    refitted, fresh = GeneSelector(GA, 3).fit(X, y).fit(X, other), GeneSelector(GA, 3).fit(X, other)
    assert (refitted.search_score_, refitted.genes_.tolist()) == (fresh.search_score_, fresh.genes_.tolist())


def test_a_time_limit_gives_the_best_panel_so_far():
    selector = GeneSelector(quick("ga", stop={"generations": 10**9}), 3, time_limit=0.1).fit(*toy())
    assert len(selector.genes_) == 3
    assert not selector.finished_


def test_ctrl_c_leaves_the_best_panel_so_far_in_place():
    def score(genes):
        if len(spy.seen) == 3:
            raise KeyboardInterrupt
        return sum(genes)

    X, y = toy()
    recipe, X, spy = spied("ga", X, score)
    selector = GeneSelector(recipe, 3)
    with pytest.raises(KeyboardInterrupt):
        selector.fit(X, y)
    assert selector.search_score_ == max(sum(genes) for batch in spy.seen[:2] for genes in batch)
    assert not selector.finished_
