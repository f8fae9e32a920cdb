"""Tiny text tables for the readers' tests."""

import numpy as np


def table(**columns):
    """Samples in rows, with two genes after the given columns."""
    count = len(next(iter(columns.values())))
    rng = np.random.default_rng(0)
    columns = {"sample": [f"s{n}" for n in range(count)]} | columns | {"g1": rng.random(count), "g2": rng.random(count)}
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)
