import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest
from metaframe_niapy.stage import NiaPy, Optimiser
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from metaframe import GeneSelector, MetaframeError, simulate
from metaframe.components import Space
from metaframe.testing import Scene, checks
from metaframe.testing.probes import Landscape, Pausing

DATA = simulate(genes=300, effect=1.0)
SCENE = Scene(space=Space(size=30, least=2, most=5, kept=1))


def fitted(**settings):
    settings = {f"niapy.{key}": value for key, value in ({"evaluations": 600} | settings).items()}
    return GeneSelector("niapy", n_genes=4, settings=settings).fit(DATA.X, DATA.y)


@pytest.mark.parametrize("check", checks("metaframe-niapy"), ids=str)
def test_law(check):
    check.run(10)


@pytest.mark.parametrize("name", get_args(Optimiser))
def test_each_optimiser_spends_exactly_its_budget_and_repeats(name):
    stage = NiaPy(optimiser=name, fitness=Landscape()).budgeted(200)
    first, second = stage.narrow(SCENE.problem()), stage.narrow(SCENE.problem())
    assert first.finished
    assert first.history[-1][0] == 200
    assert (first.history, first.evaluations) == (second.history, second.evaluations)


def test_it_maximises_the_score_that_scikit_learn_gives():
    selector = fitted()
    panel = scale(DATA.X.to_numpy()[:, selector.genes_])
    assert selector.search_score_ == pytest.approx(cross_val_score(SVC(kernel="linear"), panel, DATA.y, cv=10).mean())
    assert selector.search_score_ > fitted(evaluations=30).search_score_


def test_it_stops_on_request_in_a_worker_thread():
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(NiaPy(fitness=Landscape()).narrow, SCENE.problem(Pausing(70))).result()
    assert not outcome.finished
    assert outcome.history[-1][0] == 71


def test_an_error_in_a_worker_thread_is_not_lost():
    stage = NiaPy(fitness=Landscape(), params={"differential_weight": "high"})
    with ThreadPoolExecutor(1) as pool, pytest.raises(TypeError):
        pool.submit(stage.narrow, SCENE.problem()).result()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimiser": "niapy.algorithms.basic.BatAlgorithm"}, 'must be .*"BatAlgorithm"'),
        ({"params": {"populaton_size": 5}}, "Did you mean 'population_size'"),
    ],
)
def test_a_mistake_is_explained(settings, message):
    with pytest.raises(MetaframeError, match=message):
        fitted(**settings)


def test_checking_a_recipe_does_not_import_niapy():
    code = "import sys, metaframe.cli as cli; assert cli.main(['check', 'niapy']) == 0 and 'niapy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
