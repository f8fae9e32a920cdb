"""The largest input that is read. Each limit is checked before the memory is taken."""

from metaframe.errors import MetaframeError

SIDE = 2_000_000
"""Rows, or columns."""
CELLS = 1_000_000_000
LINE_BYTES = 64 << 20
FILE_BYTES = 16 << 30
"""Of a text file, unpacked."""
TEXT_BYTES = 512 << 20
"""Of the ids, labels and descriptions in one file."""
WORKBOOK_CELLS = 30_000_000
WORKBOOK_BYTES = 2 << 30


def check(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise MetaframeError(f"it is past the limit of {limit:,} {what}. Check the file, or read a part of it.")


def check_shape(rows: int, columns: int) -> None:
    check(rows, SIDE, "rows")
    check(columns, SIDE, "columns")
    check(int(rows) * int(columns), CELLS, "cells")
