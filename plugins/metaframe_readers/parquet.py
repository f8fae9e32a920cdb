"""Parquet, through Arrow."""

from pathlib import Path
from typing import Any

from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.data import limits


@component("parquet")
class Parquet(Reader):
    """A Parquet table, with genes in rows or in columns."""

    signature = rb"PAR1[\x00-\x1f]"
    binary = True

    def read(self, path: Path, request: Request) -> Table:
        import pyarrow as pa

        from metaframe.data.tables.grid import Grid, as_text
        from metaframe.data.tables.layout import lay_out

        table = _table(path)
        grid = Grid(table.column_names, len(table), request, first_row=1)
        for at, column in enumerate(table.columns):
            is_whole = pa.types.is_integer(column.type)
            numbers = column.to_numpy() if is_whole or pa.types.is_floating(column.type) else None
            if numbers is not None and not (is_whole and (numbers > 2**53).any()):  # No float holds so long an id.
                grid.numbers[:, at] = numbers
            else:
                grid.fill_column(at, [as_text(cell) for cell in column.to_pylist()])
        grid.filled[:] = True
        return lay_out(grid, request)

    def columns(self, path: Path) -> Columns:
        from metaframe.data.tables.grid import as_text

        return {name: [as_text(cell) for cell in cells] for name, cells in _table(path).to_pydict().items()}


def _table(path: Path) -> Any:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        limits.check(unpacked, limits.FILE_BYTES, "bytes")
        return file.read()
