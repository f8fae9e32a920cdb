"""Rows above the header that say something of each column, such as its class or patient."""

from collections.abc import Mapping, Sequence

from metaframe.components import Columns
from metaframe.data import names


def as_banners(rows: Mapping[int, Sequence[str]], corner: int) -> Columns:
    """Those of the rows, by position, that are no title: each under its name, with a cell for every column."""
    titles, banners = [], []
    for at, row in rows.items():
        cells = [cell.strip() for cell in row]
        first = next(filter(None, cells))
        is_fact = names.matches(first, names.SAMPLE_FACT) and cells.count(first) == 1
        place = cells.index(first) if is_fact else corner
        name, cells[place] = cells[place], ""
        count = sum(map(bool, cells))
        share = 0.2 if names.matches(name, names.SUBJECT) else 0.5  # A patient may be written only once.
        if count > max(2, share * (len(cells) - corner)):
            titles.append(name or f"row{at + 1}")
            banners.append(cells)
    return dict(zip(names.distinct(titles), banners, strict=True))
