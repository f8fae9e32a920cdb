"""How often the 95% intervals hold the truth: python benchmarks/intervals.py [STUDIES]

The truth is the final panel's score on 3,000 further samples of the same simulated study.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from common import print_table
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score, roc_auc_score

from metaframe import simulate, validate

FURTHER = 3000
SCENARIOS = {  # each class's size, then the markers' effect
    "no signal": ((30, 30), 0.0),
    "weak signal": ((30, 30), 0.8),
    "strong signal": ((30, 30), 1.6),
    "small study": ((12, 12), 1.5),
    "large study": ((100, 100), 0.6),
    "uneven classes": ((60, 12), 1.2),
    "five classes": ((12,) * 5, 1.8),
}


def one_study(sizes: tuple[int, ...], effect: float, seed: int) -> list[float]:
    data = simulate(FURTHER + len(sizes) * max(sizes), 300, len(sizes), 10, effect, seed)
    rows = np.concatenate([np.arange(size) * len(sizes) + label for label, size in enumerate(sizes)])
    result = validate(data.X.iloc[rows], data.y.iloc[rows], n_genes=5, random_state=seed)
    table, y = result.model.predict(data.X[-FURTHER:], check_scale=False), data.y[-FURTHER:]
    held_out, weights = result.held_out, y.map(result.classes)
    auc = np.mean([roc_auc_score(y == name, table[f"p({name})"]) for name in result.classes])
    recalls = zip(held_out.recall_intervals.values(), recall_score(y, table.predicted, average=None), strict=True)

    def holds(interval: tuple[float, float], truth: float) -> bool:
        return interval[0] <= truth <= interval[1]

    return [
        holds(held_out.interval, balanced_accuracy_score(y, table.predicted)),
        holds(held_out.accuracy_interval, accuracy_score(y, table.predicted, sample_weight=weights)),
        holds(held_out.auc_interval, auc),
        np.mean([holds(*pair) for pair in recalls]),
        np.ptp(held_out.interval),
        result.signal,
    ]


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 200)
    with ProcessPoolExecutor() as pool:
        means = ((name, np.mean(list(pool.map(partial(one_study, *how), seeds)), 0)) for name, how in SCENARIOS.items())
        print_table(
            ["Study", "Balanced accuracy", "Accuracy", "AUC", "Recall", "Mean width", "Called a signal"],
            ([name, *(f"{share:.1%}" for share in shares)] for name, shares in means),
        )
