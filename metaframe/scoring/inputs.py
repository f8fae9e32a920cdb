"""Checks of what callers pass, and its conversion to plain arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from metaframe.arrays import Array, Ints, Subsets, pad
from metaframe.errors import MetaframeError


def as_table(X: Any) -> Any:
    """Something with a shape whose columns can be taken by position."""
    table = X.tocsc() if sparse.issparse(X) else np.asarray(X)
    if table.ndim != 2:
        raise MetaframeError(f"X has shape {table.shape}; give a table of samples by genes.")
    return table


def take_columns(table: Any, columns: Ints) -> Array:
    """These columns as a dense array of numbers."""
    taken: Array = table[:, columns].toarray() if sparse.issparse(table) else table[:, columns]
    try:
        return taken if taken.dtype.kind in "fiu" else taken.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise MetaframeError(f"X holds a value that is not a number ({error}); keep only numbers in it.") from error


def as_labels(y: ArrayLike, samples: int) -> Array:
    labels = np.asarray(y)
    if labels.shape not in {(samples,), (samples, 1)}:
        raise MetaframeError(f"y has shape {labels.shape}, but X has {samples} samples; give one label a sample.")
    return labels.ravel()


def as_batch(subsets: Iterable[ArrayLike], genes: int) -> Subsets:
    """Subsets of column positions, checked and padded."""
    rows = [np.asarray(subset) for subset in subsets]
    for number, row in enumerate(rows):
        if row.ndim != 1:
            raise MetaframeError(f"Subset {number} is not a list; give a list of subsets, such as [[0, 3], [1, 2]].")
        if not row.size:
            raise MetaframeError(f"Subset {number} is empty; give at least one column position.")
        if row.dtype.kind not in "iu":
            raise MetaframeError(
                f"Subset {number} holds {row.dtype.name} values; give column positions as whole numbers "
                "(numpy.flatnonzero turns a mask into them)."
            )
    batch = pad(rows)
    given = np.arange(batch.shape[1]) < np.array([len(row) for row in rows])[:, None]
    for number, place in np.argwhere(given & ((batch < 0) | (batch >= genes))):
        raise MetaframeError(f"Subset {number} names column {batch[number, place]}; X has columns 0 to {genes - 1}.")
    ordered = np.sort(batch, axis=1)
    for number, place in np.argwhere((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)):
        raise MetaframeError(f"Subset {number} names column {ordered[number, place]} twice; name each column once.")
    return batch


def require_finite(X: Array, columns: Ints | None = None) -> None:
    """Refuse missing and infinite values. `columns` gives the caller's positions of the columns of X."""
    for row, column in np.argwhere(~np.isfinite(X)):
        raise MetaframeError(
            f"X holds {'NaN' if np.isnan(X[row, column]) else 'infinity'} in row {row}, column "
            f"{column if columns is None else columns[column]}; impute it, or put an imputer in the estimator."
        )
