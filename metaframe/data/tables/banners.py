"""Rows above the header that say something of each column, such as its class or patient."""

from collections.abc import Mapping, Sequence

from metaframe.components import Columns
from metaframe.data import names


def as_banners(rows: Mapping[int, Sequence[str]], corner: int) -> Columns:
    """Those of the rows, by position, that are no title: each under its name, with a cell for every column."""
    titles, banners = [], []
    for at, row in rows.items():
        cells = [cell.strip() for cell in row]
        first = cells.index(next(filter(None, cells)))
        is_fact = names.matching([cells[first]], names.SAMPLE_FACT)[0] and cells.count(cells[first]) == 1
        place = first if is_fact else corner
        name, cells[place] = cells[place], ""
        count = sum(map(bool, cells))
        if count > 1 and (is_fact or not name or 2 * count >= len(cells)):
            titles.append(name or f"row{at + 1}")
            banners.append(_spanned(cells))
    return dict(zip(names.distinct(titles), banners, strict=True))


def _spanned(cells: list[str]) -> list[str]:
    """A merged cell, saved as text, is written once and then left empty."""
    written = list(filter(None, cells))
    if len(set(written)) < len(written):
        return cells
    last = ""
    return [last := cell or last for cell in cells]
