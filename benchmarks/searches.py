"""Whole runs: beside the fastest wrapper peer, by where their time goes, and by size: python benchmarks/searches.py"""

import math
import sys
import tempfile
import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import print_table, study
from peers import PeerUnavailable, pip_environment, run
from sklearn.feature_selection import f_classif
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from metaframe import GeneSelector, simulate, validate
from metaframe.components import Classifier

PUBLISHED = ("gbc", "mrmr-ba", "ga-levy", "icmsom-pso", "eda-svm")
PEER = """
import sys, time, numpy
from genetic_selection import GeneticSelectionCV
from sklearn.svm import SVC
class Counted(SVC):
    fits = 0
    def fit(self, X, y):
        Counted.fits += 1
        return super().fit(X, y)
table = numpy.load(sys.argv[1])
search = GeneticSelectionCV(Counted(kernel="linear"), cv=10, scoring="accuracy", max_features=10, n_population=100,
                            n_generations=15, caching=True)
began = time.process_time()
search.fit(table[:, :-1], table[:, -1].astype(int))
print(Counted.fits / 10 / (time.process_time() - began))
"""


def seconds(work: Callable[[], object], timer: Callable[[], float] = time.process_time) -> float:
    """The least of three runs, after one that compiles."""
    return min(timeit.repeat(work, timer=timer, number=1, repeat=4)[1:])


def rows() -> Iterator[tuple[str, str, float, float]]:
    """(work, against, target, ratio)"""
    colon = study("colon")
    y = colon.y.factorize()[0]
    X = scale(colon.X.to_numpy()[:, np.argsort(-f_classif(colon.X, y)[0])[:50]])
    peer = peer_rate(X, y)
    for recipe in ("gbc", "ga"):
        selectors = [GeneSelector(recipe, 10, SVC(kernel="linear"), cv=10, random_state=seed) for seed in range(5)]
        with threadpool_limits(1):
            spent = sum(seconds(partial(selector.fit, X, y)) for selector in selectors)
        rate = sum(selector.n_evaluations_ for selector in selectors) / spent
        print(f"{recipe}: {rate:,.0f} distinct subsets a second; the peer {peer:,.0f}", file=sys.stderr)
        yield f"`GeneSelector.fit`, `{recipe}`, distinct subsets a second", "sklearn-genetic", 200, rate / peer
    for recipe, data in (("gbc", "prostate"), ("ga", "srbct"), ("default", "prostate")):
        one, two = (seconds(partial(validate, study(data), recipe=recipe, n_jobs=n), time.perf_counter) for n in (1, 2))
        yield f"Two workers on a validated run, `{recipe}`, {data}", "one worker", 1.8, one / two


def peer_rate(X: np.ndarray, y: np.ndarray) -> float:
    try:
        python = pip_environment("sklearn-genetic", ["sklearn-genetic==0.6.0", "scikit-learn<1.6"]) / "bin" / "python"
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder) / "table.npy", np.column_stack((X, y)))
            return max(float(run(python, "-c", PEER, path)) for _ in range(2))
    except PeerUnavailable as error:
        print(f"sklearn-genetic was not measured, because {error}", file=sys.stderr)
        return math.nan


def where_time_goes(recipe: str, name: str) -> list[str]:
    """The seconds of a validated run on one core, and the share of one fit that is spent outside the fitness."""
    data, bind, inside = study(name), Classifier.bind, []

    def timed(function: Callable, *arguments: object) -> object:
        began = time.process_time()
        answer = function(*arguments)
        inside.append(time.process_time() - began)
        return answer

    X, selector = data.X.to_numpy(), GeneSelector(recipe)
    with threadpool_limits(1):
        selector.fit(X, data.y)
        with patch.object(Classifier, "bind", lambda *both: partial(timed, timed(bind, *both))):
            whole = timeit.timeit(partial(selector.fit, X, data.y), timer=time.process_time, number=3)
    validated = timeit.timeit(partial(validate, data, recipe=recipe), timer=time.process_time, number=1)
    return [f"{validated:.1f} s", f"{1 - sum(inside) / whole:.0%}"]


def growth(recipe: str) -> list[str]:
    costs = []
    for genes in (5_468, 54_675):
        data = simulate(100, genes, seed=5)
        fit = partial(GeneSelector(recipe).fit, data.X.to_numpy(), data.y)
        with threadpool_limits(1):
            spent = seconds(fit)
        tracemalloc.start()
        fit()
        costs.append((spent, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    (time_before, memory_before), (spent, memory) = costs
    return [f"`{recipe}`", f"{spent:.2f} s", f"{spent / time_before:.1f}×", f"{memory / memory_before:.1f}×"]


def tables() -> None:
    warnings.simplefilter("ignore")
    print_table(
        ["Recipe", "colon, validated", "Outside the fitness", "breast, validated", "Outside the fitness"],
        ([f"`{name}`", *where_time_goes(name, "colon"), *where_time_goes(name, "breast")] for name in PUBLISHED),
    )
    header = ["Recipe", "One fit, 100 × 54,675", "Time over a tenth of the genes", "Memory over a tenth"]
    print_table(header, map(growth, ("default", *PUBLISHED)))


if __name__ == "__main__":
    print_table(["Work", "Against", "Target", "Ratio"], ([*row[:3], f"{row[3]:.2f}"] for row in rows()))
    tables()
