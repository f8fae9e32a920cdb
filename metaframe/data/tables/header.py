"""Finds the header among a table's first rows, past titles and comments."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, takewhile
from operator import not_

import attrs

from metaframe.components import Columns
from metaframe.data import limits, names
from metaframe.data.tables.banners import as_banners
from metaframe.data.tables.cells import NUMBER
from metaframe.errors import MetaframeError

COMMENTS = ("#", "!", "^", "```")
_GLIMPSE = 40
_MOST_CLASSES = 20
_MOST_BANNERS = 12
_IDS = f"{names.SAMPLE_ID}|{names.GENE_ID}|{names.SYMBOL}"


@attrs.frozen
class Header:
    names: list[str]
    """One for each cell of a row of data."""
    body: int
    """Position of the first row below it."""
    notes: tuple[str, ...] = ()
    banners: Columns = attrs.field(factory=dict)
    """Rows above it that describe the columns."""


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
    margin = min(sum(1 for _ in takewhile(not_, map(str.strip, rows[at]))) for at in wide)
    table = [row[margin:] or [""] for row in rows]

    while len(wide) > 1 and _is_above_header(rows, filled, wide[0], wide[1]):
        del wide[0]
    at = _past_traits(table, wide)
    header = list(rows[at])
    only_classes = _are_classes(table[at], [table[below][0] for below in plain if below > at])

    above = [other for other in plain if other < at + only_classes and not rows[other][0].startswith("sep=")]
    banners = as_banners({other: rows[other] for other in above if len(rows[other]) == width}, margin)
    notes = (f"Skipped the title above the header, which is row {at + 1}.",) if len(above) > len(banners) else ()

    if only_classes:
        header[margin] = ""  # The corner names the row, not the column below it.
    elif _is_data(header):
        numbered = [f"column{n + 1}" for n in range(width)]
        return Header(numbered, at, (*notes, "There is no header; columns are numbered."), banners)
    named = max(n for n, name in enumerate(header, 1) if name.strip())
    body = [rows[below] for below in plain if below > at and len(rows[below]) == width]
    if len(header) == width - 1 and any(row[named].strip() for row in body):
        header.insert(0, "")  # R leaves out the cell above the row names.
    return Header(header + [""] * (width - len(header)), at + 1, notes, banners)


def _is_above_header(rows: Sequence[Sequence[str]], filled: list[int], at: int, below: int) -> bool:
    """Whether a row that is wide enough for a header is still a title or comment, judged by the next wide row."""
    wordy = _is_wordy(rows[below])
    if rows[at][0].startswith(COMMENTS):
        return wordy or rows[below][0].startswith(COMMENTS)
    gain = filled[below] - filled[at]
    if not wordy or gain < 0:
        return False
    if gain > 1 or _begins(rows[below], _IDS):
        return True
    # One cell less is also the look of a header that leaves its corner out or empty.
    alone = filled[at] == 1 and bool(rows[at][0]) and not _begins(rows[below], names.CLASS)
    return gain == 1 and (below > at + 1 or (alone and any(map(is_number, rows[-1]))))


def _past_traits(rows: Sequence[Sequence[str]], wide: list[int]) -> int:
    """The row of ids under rows such as `class,a,a,b,b`; or the first row, if it is no such row or there is none."""
    top, below = rows[wide[0]], wide[1:_MOST_BANNERS]
    ids = f"{names.ANY_ID}|{_IDS}"
    if _begins(top, f"{ids}|{names.GENE_FACT}"):
        return wide[0]
    if is_fact := _begins(top, names.SAMPLE_FACT):
        is_trait = _repeats(top) or not _is_wordy(top)
    else:  # Words are classes or headings, but `P1,P1,P2,P2` may be the ids of replicates.
        is_trait = _repeats(top) and not all(re.search(r"\d", cell) for cell in top[1:] if cell)
    named = (at for at in below if _begins(rows[at], ids))
    likely = (at for at in below if not any(map(is_number, rows[at])) and not _repeats(rows[at]))
    unnamed = (at for at in likely if not (is_fact and _begins(rows[at], names.SAMPLE_FACT)))
    return next(chain(named, unnamed), wide[0]) if is_trait else wide[0]


def _are_classes(row: Sequence[str], first_column: list[str]) -> bool:
    """Whether the classes run along the top row from its corner, not down from it."""
    return (
        _begins(row, names.ANY_CLASS)
        and _repeats(row)
        and len(set(row)) <= _MOST_CLASSES
        and len(set(first_column)) > max(2, 0.7 * len(first_column))
    )


def _begins(row: Sequence[str], pattern: str) -> bool:
    return names.matches(row[0].strip(), pattern)


def _repeats(row: Sequence[str]) -> bool:
    cells = list(filter(None, map(str.strip, row[1:])))
    return 0 < len(set(cells)) <= 0.7 * len(cells)


def _is_wordy(row: Sequence[str]) -> bool:
    return not any(map(is_number, row[:_GLIMPSE]))


def _is_data(row: Sequence[str]) -> bool:
    """Names may be numbers, but seldom fractions or negative."""
    cells = [cell.strip() for cell in row[:_GLIMPSE]]
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) < len(cells) / 2 or _begins(row, f"|{names.SAMPLE_FACT}|{names.ABOUT_GENES}"):
        return False
    measured = sum(not number.isdigit() for number in numbers)
    return measured > len(numbers) / 4 or _begins(row, names.GENE_LIKE)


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
