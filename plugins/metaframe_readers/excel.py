"""Spreadsheets, through calamine."""

import re
import zipfile
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import cast

from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.data import limits
from metaframe.errors import MetaframeError, listing, suggest
from metaframe_readers.opendocument import Ranges, merged_ranges

Rows = list[list[object]]
_HEAD_ROWS = 30
_BLOCK_CELLS = 200_000


@component("excel")
class Excel(Reader):
    """An .xlsx, .xls or .ods workbook. `part` names the sheet; left out, it is the one sheet of numbers."""

    signature = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
    binary = True

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.tables.grid import Grid
        from metaframe.data.tables.header import find_header
        from metaframe.data.tables.layout import lay_out

        sheets = _sheets(path, request.part)
        name = _sheet_of_numbers(sheets)
        rows = sheets[name]
        header = find_header(_texts(rows[:_HEAD_ROWS]))
        body = rows[header.body :]
        grid = Grid(header.names, len(body), request, header.body + 1, request.decimal or ".")
        step = 1 + _BLOCK_CELLS // len(header.names)
        for start in range(0, len(body), step):
            block = _texts(body[start : start + step], request.decimal or ".")
            grid.fill_rows(range(start, start + len(block)), block)
        notes = (f"Read the sheet {name!r}.", *header.notes)
        if dates := [cell for cell in [*rows[header.body - 1], *(row[0] for row in body)] if isinstance(cell, date)]:
            notes += (f"Some ids are dates, as Excel makes of MARCH1 or SEPT2: {listing(dates, 4)}.",)
        return lay_out(grid, request, notes, header.banners)

    def columns(self, path: Path) -> Columns:
        from metaframe.data.tables.header import as_columns, find_header

        # One workbook may hold both the values and the sample sheet, or a page of notes.
        tables = sorted(
            _sheets(path, None).values(), key=lambda rows: (len(rows[0]) < 2, _numbers(rows) > 10 * len(rows))
        )
        rows = _texts(tables[0])
        header = find_header(rows[:_HEAD_ROWS])
        return as_columns(header.names, rows[header.body :])


def _sheets(path: Path, wanted: str | None) -> dict[str, Rows]:
    from python_calamine import CalamineWorkbook, MergedCellsNotSupported

    if zipfile.is_zipfile(path):
        _check_size(path)
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    if wanted is not None and wanted not in book.sheet_names:
        raise MetaframeError(f"it has no sheet {wanted!r}. {suggest(wanted, book.sheet_names)}")
    sheets: dict[str, Rows] = {}
    open_document = cache(partial(merged_ranges, path))
    for name in [wanted] if wanted else book.sheet_names:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), open_document()[name]
        if rows := sheet.to_python(skip_empty_area=False, preserve_errors=True):
            sheets[name] = cast(Rows, rows)
            _unmerge(sheets[name], merged)
    if not sheets:
        raise MetaframeError("it has no cells. Save it again.")
    return sheets


def _unmerge(rows: Rows, ranges: Ranges) -> None:
    """A patient or class that spans several samples belongs to each. A title, alone in its row, stays one cell."""
    for (top, left), (bottom, right) in ranges:
        if top < len(rows) and left < len(first := rows[top]) and first.count("") < len(first) - 1:
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [first[left]] * len(row[left : right + 1])


def _check_size(path: Path) -> None:
    """The library holds every cell up to a sheet's far corner, so look at what the file declares first."""
    with zipfile.ZipFile(path) as archive:
        limits.check(sum(member.file_size for member in archive.infolist()), limits.WORKBOOK_BYTES, "bytes")
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as member:
                corner = re.search(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', member.read(4096))
            if corner:
                width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
                limits.check(width * int(corner[2]), limits.WORKBOOK_CELLS, "cells in a sheet")


def _numbers(rows: Rows) -> int:
    return sum(isinstance(cell, float | int) for row in rows for cell in row)


def _sheet_of_numbers(sheets: dict[str, Rows]) -> str:
    if len(sheets) == 1:
        return next(iter(sheets))
    counts = {name: _numbers(rows) for name, rows in sheets.items()}
    large = [name for name, count in counts.items() if 10 * count >= max(counts.values())]
    if len(large) > 1:
        raise MetaframeError(
            f"it is not clear which sheet holds the values. Give --part with one of: {listing(large)}."
        )
    return large[0]


def _texts(rows: Rows, decimal: str = ".") -> list[list[str]]:
    from metaframe.data.tables.grid import as_text

    return [
        [as_text(cell).replace(".", decimal) if isinstance(cell, float) else as_text(cell) for cell in row]
        for row in rows
    ]
