"""A table's cells before anything is known of their meaning: one matrix of numbers, and the text apart."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Request
from metaframe.data import limits, names
from metaframe.data.tables.cells import Cells, parse


@attrs.frozen(eq=False)
class Texts:
    """Cells that keep their text, as parallel arrays."""

    rows: Array
    columns: Array
    written: Array
    is_word: Array


class Grid:
    """Threads may fill different rows at once. A row that is never filled stays out of the table."""

    def __init__(self, header: Sequence[str], height: int, request: Request, first_row: int = 2, decimal: str = "."):
        limits.check_shape(height, len(header))
        self.header = [name.strip() for name in header]
        self.first_row = first_row
        """The number that the user's editor shows beside row 0."""
        self.numbers: Floats = np.empty((height, len(header)))
        self.filled = np.zeros(height, dtype=bool)
        self._decimal = decimal
        self._traits = request.traits
        self._verbatim = names.matching(self.header, f"|{names.SAMPLE_FACT}|{names.ABOUT_GENES}")
        self._verbatim |= names.among(self.header, [*request.traits, request.id_column or ""])
        self._verbatim[:1] = True
        self._pieces: list[tuple[Array, Array, Array, Array]] = []
        self._text_bytes: list[int] = []

    def fill(self, rows: Ints, cells: Cells) -> None:
        """`cells` holds those rows end to end."""
        width = len(self.header)
        verbatim = np.tile(self._verbatim, (len(rows), 1))
        if self._traits:
            verbatim[names.among(cells.texts(width * np.arange(len(rows))).to_pylist(), self._traits)] = True
        parsed = parse(cells, verbatim, self._decimal)
        self.numbers[rows] = parsed.numbers
        self.filled[rows] = True
        at, columns = np.divmod(parsed.places, width)
        self._add_texts(rows[at], columns, parsed.texts, parsed.is_word)

    def fill_rows(self, rows: Sequence[int], cells: Sequence[Sequence[str]]) -> None:
        if rows:
            self.fill(np.asarray(rows), Cells.of(chain.from_iterable(cells)))

    def fill_column(self, column: int, cells: Sequence[str]) -> None:
        parsed = parse(Cells.of(cells), np.ones((len(cells), 1), dtype=bool), self._decimal)
        self.numbers[:, column] = parsed.numbers[:, 0]
        self._add_texts(parsed.places, np.full_like(parsed.places, column), parsed.texts, parsed.is_word)

    def _add_texts(self, rows: Array, columns: Array, texts: pa.Array, is_word: Array) -> None:
        coded = pc.dictionary_encode(texts)  # Repeats share one string.
        self._text_bytes.append(coded.dictionary.nbytes + 8 * len(coded))
        limits.check(sum(self._text_bytes), limits.TEXT_BYTES, "bytes of text that is not numbers")
        written = coded.dictionary.to_numpy(False)[coded.indices.to_numpy()]
        self._pieces.append((rows.astype(np.int32), columns.astype(np.int32), written, is_word))

    @cached_property
    def texts(self) -> Texts:
        """To be asked for once the grid is full."""
        nothing = tuple(np.empty(0, kind) for kind in (np.int32, np.int32, object, bool))
        pieces, self._pieces = self._pieces, []
        return Texts(*map(np.concatenate, zip(nothing, *pieces, strict=True)))

    def column(self, column: int) -> list[str]:
        here = self.texts.columns == column
        numbers = np.where(self.filled, self.numbers[:, column], np.nan)
        return _as_written(numbers, self.texts.rows[here], self.texts.written[here])

    def row(self, row: int) -> list[str]:
        here = self.texts.rows == row
        return _as_written(self.numbers[row], self.texts.columns[here], self.texts.written[here])


def as_text(value: object) -> str:
    """A typed cell as a person would write it: 1.0 is 1, and a missing value is empty."""
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value).strip()


def _as_written(numbers: Floats, places: Array, written: Array) -> list[str]:
    cells = np.full(len(numbers), "", dtype=object)
    untold = ~np.isnan(numbers)
    untold[places] = False
    cells[untold] = [as_text(number) for number in numbers[untold]]
    cells[places] = written
    return list(cells)
