"""Simulated studies, in which the true markers are known."""

import numpy as np
import pandas as pd

from metaframe.data.dataset import Dataset

MODULE_SIZE = 25


def simulate(
    samples: int = 80, genes: int = 2000, classes: int = 2, markers: int = 6, effect: float = 1.5, seed: int = 0
) -> Dataset:
    """Log-scale expression in co-expressed modules. Each marker is `effect` standard deviations higher in one class.

    The markers' names are in `X.attrs["planted"]`.
    """
    rng = np.random.default_rng(seed)
    y = np.arange(samples) % classes
    activity = rng.standard_normal((samples, genes // MODULE_SIZE + 1))[:, np.arange(genes) // MODULE_SIZE]
    loading = rng.uniform(0.2, 0.85, genes)
    values = activity * loading + rng.standard_normal((samples, genes)) * np.sqrt(1 - loading**2)
    planted = np.sort(rng.choice(genes, markers, replace=False))
    values[:, planted] += effect * (y[:, None] == np.arange(markers) % classes)
    values = rng.normal(8, 1.5, genes) + values * rng.uniform(0.4, 1.0, genes)

    index = [f"S{number:03}" for number in range(1, samples + 1)]
    X = pd.DataFrame(values.round(4), index=index, columns=[f"G{number:04}" for number in range(1, genes + 1)])
    X.attrs["planted"] = X.columns[planted].tolist()
    names = ["control", "case"] if classes == 2 else [f"type {number}" for number in range(1, classes + 1)]
    note = f"This study is simulated, not real: {markers} marker genes were planted among co-expressed modules."
    return Dataset(X, pd.Series(np.array(names)[y], index=index, name="class"), notes=(note,), name="simulated")


def demo() -> Dataset:
    return simulate()
