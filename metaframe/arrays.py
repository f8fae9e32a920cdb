"""Names for the array types that cross module borders."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Subsets = Ints
"""A batch of subsets, (subsets, width): each row holds distinct column positions, then -1 up to the width."""
Splits = list[tuple[Ints, Ints]]
"""Training rows and test rows, for each fold."""


def pad(subsets: Iterable[ArrayLike]) -> Subsets:
    """Stack subsets of any sizes into one batch."""
    rows = [np.asarray(subset, dtype=np.int64) for subset in subsets]
    batch = np.full((len(rows), max(map(len, rows), default=0)), -1, dtype=np.int64)
    for padded, row in zip(batch, rows, strict=True):
        padded[: len(row)] = row
    return batch
