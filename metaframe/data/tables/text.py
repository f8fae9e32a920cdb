"""Splits delimited text into a grid, a block of lines at a time, so that wide tables are as quick as tall ones."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metaframe.components import Request
from metaframe.data.files import TextFile
from metaframe.data.tables.grid import Grid
from metaframe.data.tables.header import COMMENTS
from metaframe.errors import MetaframeError

_BLOCK = 1 << 20
_MOST_THREADS = 6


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
            if (bare := dialect.unquoted(block)) is None:
                # A quoted cell may run past the block's last line.
                lines = [line + "\n" for line in block.removesuffix("\n").split("\n")]
                start += _fill_carefully(grid, start, chain(lines, stream), len(lines), dialect)
                continue
            lines = bare.removesuffix("\n").split("\n")
            running.append(pool.submit(_fill_quickly, grid, start, lines, dialect))
            start += len(lines)
            if len(running) > threads:
                running.popleft().result()
        for task in running:
            task.result()
    return grid


def _fill_quickly(grid: Grid, start: int, lines: list[str], dialect: Dialect) -> None:
    texts = pa.array(lines, pa.string())
    if dialect.separator == " ":
        rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts))
    else:
        rows = pc.split_pattern(texts, dialect.separator)
    regular = rows.value_lengths().to_numpy() == len(grid.header)
    regular &= ~pc.starts_with(texts, dialect.comments[0]).to_numpy(False)
    if regular.all():
        grid.fill(start + np.arange(len(lines)), rows.flatten())
    else:
        _fill_carefully(grid, start, iter(lines), len(lines), dialect)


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
