"""What `inspect` says of a file."""

from typing import Any

import numpy as np

from metaframe.arrays import Floats
from metaframe.data import labels
from metaframe.data.copies import near_copies
from metaframe.data.counts import looks_like_counts
from metaframe.data.reading import Options, Source, Study

_LARGEST_LOG = 40
_FEW_LEVELS = 10


def summarise(path: Source, **options: Any) -> dict[str, Any]:
    """Facts about the data, fit for JSON. If the classes are unclear, `problem` says so and `classes` is empty."""
    study = Study.open(path, Options(**options))
    problem = None
    try:
        data = study.labelled()
    except labels.UnclearLabels as error:
        data, problem = study.unlabelled(), str(error)
    X = data.X.to_numpy()
    least, most = np.fmin.reduce(X), np.fmax.reduce(X)
    return {
        "name": data.name,
        "samples": X.shape[0],
        "genes": X.shape[1],
        "classes": {} if problem else labels.class_sizes(data.y.tolist()),
        "groups": None if data.groups is None else data.groups.nunique(),
        "scale": scale(X),
        "range": None if np.isnan(least).all() else [float(np.nanmin(least)), float(np.nanmax(most))],
        "missing": int(np.count_nonzero(np.isnan(X))),
        "empty_genes": data.X.columns[np.isnan(least)].tolist(),
        "constant_genes": data.X.columns[least == most].tolist(),
        "near_copies": [data.X.index[rows].tolist() for rows in near_copies(X)],
        "label_columns": labels.candidates(study.samples.traits),
        "notes": list(data.notes),
        "problem": problem,
    }


def scale(X: Floats) -> str:
    """A guess from the values alone."""
    if looks_like_counts(X):
        return "raw counts"
    values = X[:: max(1, X.size // 500_000)].ravel()
    values = values[~np.isnan(values)]
    if not values.size:
        return "unknown"
    if len(np.unique(values)) <= min(_FEW_LEVELS, values.size / 10):
        return "discretised"
    low, middle, upper, high = np.quantile(values, [0.001, 0.5, 0.9, 0.999])
    if low >= 0 and high <= 1:
        return "proportions"
    if high > _LARGEST_LOG or (low > 0 and 0.2 < middle < 2 and high > 3 * upper):  # Ratios have a long tail.
        return "linear"
    return "log ratios or standardised" if low < 0 and abs(middle) < 1 else "log"
