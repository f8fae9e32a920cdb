"""Splits delimited text into a grid, a block of lines at a time, so that wide tables are as quick as tall ones."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import StringIO
from itertools import chain, islice
from typing import Any

import attrs
import numpy as np
import pyarrow as pa

from metaframe.components import Request
from metaframe.data import limits
from metaframe.data.files import TextFile, count_line_ends
from metaframe.data.tables.cells import Cells
from metaframe.data.tables.grid import Grid
from metaframe.data.tables.header import COMMENTS
from metaframe.errors import MetaframeError

_BLOCK = 1 << 22
_MOST_THREADS = 4


@attrs.frozen
class Dialect:
    separator: str = "\t"
    decimal: str = "."
    quote: str = '"'
    comments: tuple[str, ...] = COMMENTS

    def rows(self, lines: Iterable[str]) -> Any:
        """A `csv.reader`."""
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        return csv.reader(lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True)

    def unquoted(self, block: str) -> str | None:
        """The lines without their quotes, or None if some quote is needed."""
        if self.quote not in block:
            return block
        quote, ends = self.quote, re.escape(self.separator) + "\n"
        bare = "".join(re.split(f"{quote}(?<![^{ends}]{quote})([^{quote}{ends}]*){quote}(?![^{ends}])", block))
        return None if quote in bare else bare


def read_grid(file: TextFile, header: list[str], skip: int, dialect: Dialect, request: Request) -> Grid:
    """The rows that follow the first `skip` lines."""
    grid = Grid(header, file.most_lines - skip, request, skip + 1, dialect.decimal)
    threads = min(pa.cpu_count(), _MOST_THREADS)
    running: deque[Future[None]] = deque()
    with file.open() as stream, ThreadPoolExecutor(threads) as pool:
        deque(islice(stream, skip), maxlen=0)
        start = 0
        while block := stream.read(_BLOCK) + stream.readline():
            block += "" if block.endswith("\n") else "\n"
            if len(block) > _BLOCK + limits.SIDE:
                limits.check(block.count(dialect.separator, _BLOCK), limits.SIDE, "columns")
            if (bare := dialect.unquoted(block)) is None:
                # A quoted cell may run past the block's last line.
                start += _fill_carefully(grid, start, chain(StringIO(block), stream), block.count("\n"), dialect)
                continue
            text = bare.encode()
            count = count_line_ends(text)
            running.append(pool.submit(_fill_quickly, grid, start, text, count, dialect))
            start += count
            if len(running) > threads:
                running.popleft().result()
        for task in running:
            task.result()
    return grid


def _fill_quickly(grid: Grid, start: int, text: bytes, count: int, dialect: Dialect) -> None:
    """Lines without quotes. Unless each has one cell for each column, they take the slower way."""
    letters, width = np.frombuffer(text, np.uint8), len(grid.header)
    is_end = letters == ord(dialect.separator)
    is_end |= letters == ord("\n")
    ends = np.flatnonzero(is_end)
    line_ends = ends[width - 1 :: width]
    regular = len(ends) == count * width and (letters[line_ends] == ord("\n")).all()
    # The position after the last line's end wraps round to the first line.
    if regular and ord(dialect.comments[0]) not in letters.take(line_ends + 1, mode="wrap"):
        grid.fill(start + np.arange(count), Cells.ending_at(text, ends))
    else:
        _fill_carefully(grid, start, StringIO(text.decode()), count, dialect)


def _fill_carefully(grid: Grid, start: int, lines: Iterator[str], count: int, dialect: Dialect) -> int:
    """Read at least `count` lines, and say how many."""
    width = len(grid.header)
    named = max((n for n, name in enumerate(grid.header, 1) if name), default=width)
    reader = dialect.rows(lines)
    places, rows = [], []
    while (at := reader.line_num) < count:
        row = next(reader)
        fits = len(row) >= named and not any(map(str.strip, row[width:]))
        if not any(map(str.strip, row)) or _is_comment(row, fits, dialect):
            continue
        if not fits:
            mend = (
                "The file may be cut short, or a quote left open" if len(row) < width else "Quote or remove extra text"
            )
            raise MetaframeError(
                f"row {grid.first_row + start + at} ({row[0][:40]!r}) has {len(row):,} cells where the header "
                f"has {width:,}. {mend}; each row needs one cell for each column."
            )
        places.append(start + at)
        rows.append(row[:width] + [""] * (width - len(row)))
    grid.fill_rows(places, rows)
    return int(reader.line_num)


def _is_comment(row: list[str], fits: bool, dialect: Dialect) -> bool:
    """An id may begin with a comment's mark, as in `#12`."""
    return row[0].startswith(dialect.comments) and (not fits or row[0][1:2] == " " or not any(row[1:]))
