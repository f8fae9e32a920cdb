"""Finds the header among a table's first rows, past titles and comments."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

from metaframe.components import Columns
from metaframe.data import limits, names
from metaframe.data.tables.cells import NUMBER
from metaframe.errors import MetaframeError

COMMENTS = ("#", "!", "^", "```")
_GLIMPSE = 40


@attrs.frozen
class Header:
    names: list[str]
    """One for each cell of a row of data."""
    body: int
    """Position of the first row below it."""
    notes: tuple[str, ...] = ()


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.strip().replace(",", ".")) is not None


def find_header(rows: Sequence[Sequence[str]]) -> Header:
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    plain = [at for at, row in enumerate(rows) if filled[at] and not row[0].startswith(COMMENTS)]
    if not plain:
        raise MetaframeError("it holds no table, only empty lines or comments.")
    widths: Counter[int] = Counter()
    for at in reversed(plain):
        widths[len(rows[at])] += filled[at]
    width = widths.most_common(1)[0][0]
    fullest = max(filled[at] for at in plain if len(rows[at]) == width)
    wide = [at for at in range(len(rows)) if filled[at] > fullest / 2 or filled[at] == fullest - 1 > 0]

    at = wide[0]
    for below in wide[1:]:
        if not _is_above_header(rows, filled, at, below):
            break
        at = below
    above = [other for other in plain if other < at and not rows[other][0].startswith("sep=")]
    notes = (f"Skipped the title above the header, which is row {at + 1}.",) if above else ()

    header = list(rows[at])
    if _is_data(header):
        return Header(
            [f"column{n + 1}" for n in range(width)], at, (*notes, "There is no header; columns are numbered.")
        )
    named = max(n for n, name in enumerate(header, 1) if name.strip())
    body = [rows[below] for below in plain if below > at and len(rows[below]) == width]
    if len(header) == width - 1 and any(row[named].strip() for row in body):
        header.insert(0, "")  # R leaves out the cell above the row names.
    return Header(header + [""] * (width - len(header)), at + 1, notes)


def _is_above_header(rows: Sequence[Sequence[str]], filled: list[int], at: int, below: int) -> bool:
    """Whether a row that is wide enough for a header is still a title or comment, judged by the next wide row."""
    wordy = not any(map(is_number, rows[below][:_GLIMPSE]))
    if rows[at][0].startswith(COMMENTS):
        return wordy or rows[below][0].startswith(COMMENTS)
    gain = filled[below] - filled[at]
    if not wordy or gain < 0:
        return False
    if gain > 1 or names.matching([rows[below][0].strip()], f"{names.SAMPLE_ID}|{names.GENE_ID}|{names.SYMBOL}")[0]:
        return True
    # One cell less is also the look of a header that leaves its corner out or empty.
    alone = filled[at] == 1 and bool(rows[at][0]) and not names.matching(rows[below][:1], names.CLASS)[0]
    return gain == 1 and (below > at + 1 or (alone and any(map(is_number, rows[-1]))))


def _is_data(row: Sequence[str]) -> bool:
    """Names may be numbers, but seldom fractions or negative."""
    cells = [cell.strip() for cell in row[:_GLIMPSE]]
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) < len(cells) / 2 or names.matching(cells[:1], f"|{names.SAMPLE_FACT}|{names.ABOUT_GENES}")[0]:
        return False
    measured = sum(not number.isdigit() for number in numbers)
    return measured > len(numbers) / 4 or bool(names.matching(cells[:1], names.GENE_LIKE)[0])


def as_columns(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Columns:
    """Rows of a sample sheet or an annotation table as named columns. Rows may end early."""
    titles = names.distinct([name.strip() or f"column{n}" for n, name in enumerate(header, 1)])
    kept, size = [], 0
    for row in rows:
        cells = [cell.strip() for cell in row]
        if any(cells[len(titles) :]):
            raise MetaframeError(f"the row that begins {row[0]!r} has more cells than the header. Quote its text.")
        if any(cells) and not (cells[0].startswith(COMMENTS) and not any(cells[1:])):
            kept.append(cells + [""] * (len(titles) - len(cells)))
            size += sum(map(len, cells)) + 8 * len(kept[-1])
            limits.check(size, limits.TEXT_BYTES, "bytes of text")
    return {title: [row[n] for row in kept] for n, title in enumerate(titles)}
