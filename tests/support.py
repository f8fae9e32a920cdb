"""Small data and spies that many tests share."""

import attrs
import numpy as np
import pandas as pd

from metaframe.components import Fitness, component
from metaframe.recipes import as_table, load_recipe
from metaframe.registry import DISTRIBUTION, registry

RECIPES = sorted(name for name in registry().recipes if registry().providers["recipe", name] == DISTRIBUTION)


def toy(samples=60, genes=200, classes=2, seed=0):
    """Standard normal, with the first three genes shifted by 2 from class to class."""
    X, y = np.random.default_rng(seed).standard_normal((samples, genes)), np.arange(samples) % classes
    X[:, :3] += 2 * y[:, None]
    return X, y


def named(X):
    return pd.DataFrame(X, index=[f"s{n}" for n in range(len(X))], columns=[f"g{n}" for n in range(X.shape[1])])


def write_study(path, X, y, **columns):
    table = X.copy() if isinstance(X, pd.DataFrame) else named(X)
    for name, values in {"class": [f"c{label}" for label in y], **columns}.items():
        table.insert(0, name, values)
    table.to_csv(path, index_label="sample")
    return str(path)


def quick(name, **search):
    """A shipped recipe with small pools and a short search."""
    table = as_table(load_recipe(name))
    for stage in table["stage"]:
        if stage["use"] == "search":
            stage |= {"population": min(stage["population"], 8), "stop": {"generations": 3}} | search
        elif stage["use"] == "exhaustive":
            stage |= {key: value for key, value in search.items() if key == "fitness"}
        elif "genes" in stage:
            stage["genes"] = 8 if name == "exhaustive" else 20
    return table


def has_fitness(name):
    return hasattr(load_recipe(name).stage[-1], "fitness")


class Log(list):
    """Of batches; a class of its own, so that copying a recipe's table leaves it shared."""


@component("spy")
class Spy(Fitness):
    """Notes the columns of each subset that it is given, by their values in the first sample."""

    seen: Log = attrs.field(factory=Log)
    score: object = None

    def bind(self, problem):
        def scores(subsets, floors):
            batch = [problem.X[0, row[row >= 0]].round().astype(int).tolist() for row in subsets]
            self.seen.append(batch)
            return np.array([self.score(genes) if self.score else np.sin(sum(genes)) for genes in batch], dtype=float)

        return scores

    @property
    def subsets(self):
        return [subset for batch in self.seen for subset in batch]


def spied(name, X, score=None, **search):
    """A quick recipe under a spy, and X with each column's number in its first row for the spy to read."""
    spy, X = Spy(score=score), X.copy()
    X[0] = np.arange(X.shape[1])
    return quick(name, fitness=spy, **search) | {"scale": "none", "size": "search"}, X, spy
