"""Held-out balanced accuracy of the default recipe, beside the F-test and all genes, as Markdown tables.

Usage: python benchmarks/held_out.py [studies] [checks] [simulated]
"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest, VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from metaframe import PanelClassifier

SHARED = Path(os.environ.get("METAFRAME_SHARED", Path(__file__).parents[2] / "shared"))
SIZES = (5, 10)
PEERS = {"f-test": "F-test", "mrmr-fcq": "mRMR", "svm-rfe": "SVM-RFE", "lasso": "Lasso path", "abess": "abess"}

# Training values, training labels, test values, test labels.
Split = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def measure(X: np.ndarray, y: np.ndarray, new_X: np.ndarray, new_y: np.ndarray) -> dict[str, float]:
    """Each method's balanced accuracy on one split, in percent. The yardsticks are scikit-learn's alone."""

    def score(model, train=X, test=new_X) -> float:
        return 100 * balanced_accuracy_score(new_y, model.fit(train, y).predict(test))

    prepare = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), VarianceThreshold())
    prepare = make_pipeline(prepare, StandardScaler())
    prepared = prepare.fit_transform(X), prepare.transform(new_X)
    svm, automatic = SVC(kernel="linear", class_weight="balanced"), PanelClassifier()
    row = {}
    for size in SIZES:
        row[f"Default, {size}"] = score(PanelClassifier(n_genes=size))
        row[f"F-test, {size}"] = score(make_pipeline(SelectKBest(k=size), clone(svm)), *prepared)
    row["Default, own size"] = score(automatic)
    row["Its mean size"] = len(automatic.genes_)
    row["All genes"] = score(svm, *prepared)
    return row


def mean_over(splits: Iterable[Split]) -> pd.Series:
    return pd.DataFrame([measure(*split) for split in splits]).mean()


def real_studies() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    studies = {}
    for path in sorted((SHARED / "data").glob("*.csv.gz")):
        table = pd.read_csv(path, index_col="sample")
        labels = table.pop("class").to_numpy(dtype=str)
        studies[path.name.removesuffix(".csv.gz")] = table.dropna(axis=1, how="all").to_numpy(dtype=float), labels
    if not studies:
        sys.exit(f"No studies in {SHARED / 'data'}; set METAFRAME_SHARED.")
    return studies


def splits_of(X: np.ndarray, y: np.ndarray, splitter, shuffled: float = 0.0) -> Iterator[Split]:
    """The splitter's splits, with a share of the training labels shuffled among themselves."""
    rng = np.random.default_rng(0)
    for train, test in splitter.split(X, y):
        labels = y[train]
        rows = rng.choice(len(train), int(shuffled * len(train)), replace=False)
        labels[rows] = rng.permutation(labels[rows])
        yield X[train], labels, X[test], y[test]


def repeated_folds(seed: int) -> RepeatedStratifiedKFold:
    return RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=seed)


# Name: training samples in each class, modules that differ and by how much, lone genes that differ and by how much.
SCENARIOS = {
    "Modules": ([40, 40], (4, 0.9), (0, 0.0)),
    "Weak modules": ([60, 60], (6, 0.5), (0, 0.0)),
    "Diffuse signal": ([50, 50], (0, 0.0), (300, 0.2)),
    "A few lone genes": ([50, 50], (0, 0.0), (8, 0.7)),
    "Heavy tails, 3 classes": ([30, 25, 20], (4, 0.9), (150, 0.35)),
    "Unequal classes": ([100, 15], (4, 0.7), (150, 0.35)),
    "9 small classes": ([12, 10, 9, 8, 8, 7, 6, 6, 5], (14, 1.3), (150, 0.35)),
    "6 classes, weak signal": ([20, 18, 16, 14, 12, 10], (10, 0.8), (0, 0.0)),
    "600 samples": ([300, 300], (6, 0.5), (20, 0.3)),
}


def simulate(name: str, seed: int, genes: int = 5000, modules: int = 100) -> Split:
    """A study whose genes follow hidden modules and three nuisance factors, with 40 new samples of each class."""
    sizes, (moved, module_shift), (lone, gene_shift) = SCENARIOS[name]
    rng, classes = np.random.default_rng(seed), np.arange(len(sizes))
    y = np.concatenate((classes.repeat(sizes), classes.repeat(40)))
    activity = rng.normal(size=(len(y), modules))
    activity[:, :moved] += rng.normal(0, module_shift, (len(sizes), moved))[y]
    loadings = rng.uniform(-0.85, 0.85, genes)
    X = activity[:, rng.integers(modules, size=genes)] * loadings
    X += np.sqrt(1 - loadings**2) * rng.normal(size=X.shape)
    X[:, :lone] += rng.normal(0, gene_shift, (len(sizes), lone))[y]
    X += rng.normal(size=(len(y), 3)) @ rng.normal(0, 0.3, (3, genes))
    if name.startswith("Heavy"):
        X = np.exp(X + 0.3 * rng.standard_t(3, X.shape).clip(-20, 20))
    X, known = X[:, rng.permutation(genes)], sum(sizes)
    return X[:known], y[:known], X[known:], y[known:]


def show(title: str, rows: dict[str, pd.Series], *, mean: bool = False) -> None:
    table = pd.DataFrame(rows).T
    if mean:
        table.loc["**Mean**"] = table.mean()
    print(f"| {title} | {' | '.join(table.columns)} |\n|---|{'--:|' * table.shape[1]}")
    for name, row in table.iterrows():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in row)} |")
    print(flush=True)


def studies() -> None:
    rows = {name: mean_over(splits_of(X, y, repeated_folds(0))) for name, (X, y) in real_studies().items()}
    show("Study", rows, mean=True)
    recorded = pd.read_csv(SHARED / "reference" / "held-out-accuracy.csv", index_col="data").mean()
    peers = {name: pd.Series({f"{k} genes": recorded[f"{key} {k}"] for k in SIZES}) for key, name in PEERS.items()}
    show("Recorded on the same folds", peers)


def checks() -> None:
    variants = {
        "Other folds": (repeated_folds(1), 0.0),
        "Trained on 45% of the samples": (StratifiedShuffleSplit(10, train_size=0.45, random_state=3), 0.0),
        "30% of the training labels shuffled": (StratifiedShuffleSplit(10, train_size=0.67, random_state=4), 0.3),
    }
    data = real_studies().values()
    rows = {
        name: pd.DataFrame([mean_over(splits_of(X, y, *variant)) for X, y in data]).mean()
        for name, variant in variants.items()
    }
    show("Mean of the studies", rows)


def simulated() -> None:
    show("Simulation", {name: mean_over(simulate(name, seed) for seed in range(20)) for name in SCENARIOS}, mean=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (studies, checks, simulated)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
