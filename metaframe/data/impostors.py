"""Columns of numbers that would pass for genes, and give the class away."""

import re
from collections.abc import Sequence

import numpy as np

from metaframe.arrays import Array, Floats

_LARGEST_CODE = 20
_MOST_CODES = 6
_MOST_SLIPS = 0.1  # Of a class's size.


def coded_columns(values: Floats, largest: float = _LARGEST_CODE) -> Array:
    """Columns of whole numbers up to a size, where they are rare. In discretised data or counts they are genes."""
    suspects = np.flatnonzero(~(values[0] % 1 > 0))
    some = values[:: max(1, len(values) // 50), suspects]
    least, most = np.fmin.reduce(some), np.fmax.reduce(some)
    whole = ~(np.floor(some) < some).any(axis=0)
    coded: Array = suspects[whole & (least >= -largest) & (least < most) & (most <= largest)]
    columns = values.shape[1]
    return coded if len(coded) <= max(min(5, columns / 2), min(50, columns / 10), columns / 100) else coded[:0]


def label_copies(values: Floats, labels: Array) -> list[int]:
    """Columns that are the label in numbers. An unlabelled sample has empty text."""
    # Among fractions any whole numbers are suspect; among counts, only a few small ones that samples share.
    suspects = {*coded_columns(values, np.inf).tolist()}
    most_codes = min(_MOST_CODES, len(values) / 3)
    suspects |= {at for at in coded_columns(values).tolist() if len(np.unique(values[:, at])) <= most_codes}
    near = {at for at in suspects if _tells_a_class(values[:, at], labels)}
    return sorted({*near, *_exact_copies(values, labels).tolist()})


def _tells_a_class(codes: Floats, labels: Array) -> bool:
    """Whether some codes, or a range of numbers, stand for one class, a few slips aside; as stages do for tumours."""
    known = (labels != "") & ~np.isnan(codes)
    levels, level = np.unique(codes[known], return_inverse=True)
    shared = len(level) >= 3 * len(levels)  # A code that few samples share is true to a class by chance.
    for label in np.unique(labels[known]):
        inside = labels[known] == label
        leads = np.bincount(level, np.where(inside, 1, -1))
        running = np.cumsum([0, *leads])
        caught = leads.clip(0).sum() if shared else (running - np.minimum.accumulate(running)).max()
        size = min(inside.sum(), (~inside).sum())
        if size >= 3 and inside.sum() - caught <= _MOST_SLIPS * size:
            return True
    return False


def _exact_copies(values: Floats, labels: Array) -> Array:
    """Columns that differ between the classes and never within one."""
    members = [np.flatnonzero(labels == label) for label in np.unique(labels) if label]
    total = sum(map(len, members))
    if total < 2 * len(members):
        return np.empty(0, dtype=np.int64)
    some = values[max(members, key=len)[:8]]
    suspects = np.flatnonzero(~(np.fmax.reduce(some) > np.fmin.reduce(some)))
    centres: list[Array] = []
    for rows in members:
        block = values[np.ix_(rows, suspects)]
        centre = np.fmax.reduce(block)
        constant = centre == np.fmin.reduce(block)
        centres = [known[constant] for known in [*centres, centre]]
        suspects = suspects[constant]
    copies: Array = suspects[
        (np.ptp(centres, axis=0) > 0) & (np.isnan(values[np.ix_(labels != "", suspects)]).mean(axis=0) < 0.25)
    ]
    # Among a few samples of low counts or discretised values, real genes fall that way by chance.
    if total < 20 and len(copies):
        levels = 1 + np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0)
        if np.count_nonzero((levels > 1) & (levels <= len(members))) > len(copies) + 3:
            return copies[:0]
    return copies


def row_numbers(values: Floats, genes: Sequence[str]) -> list[int]:
    """Columns that count the samples, which tell the class wherever rows are sorted by it.

    One under the name that R gives a column with no header may have been filtered or sorted since.
    """
    if len(values) < 6:
        return []
    suspects = np.flatnonzero((values[-1] - values[0] == len(values) - 1) & (values[0] % 1 == 0))
    counting = {at for at in suspects.tolist() if (np.diff(values[:, at]) == 1).all()}
    nameless = (at for at, gene in enumerate(genes[:5]) if re.fullmatch(r"X(\.\d+)?|\.\.\.\d+", gene))
    distinct = {at for at in nameless if len(set(values[:, at])) == len(values) and not (values[:, at] % 1).any()}
    return sorted(counting | distinct)
