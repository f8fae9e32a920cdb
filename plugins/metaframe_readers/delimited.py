"""CSV and its kin, which include count tables and Xena's files."""

from itertools import islice
from pathlib import Path

from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.errors import MetaframeError


@component("text")
class Delimited(Reader):
    """Text separated by commas, tabs, semicolons, bars or spaces, with genes in rows or in columns."""

    signature = rb"(?!%PDF)[^\x01-\x08\x0e-\x19]*$"
    last_resort = True

    def claims(self, path: Path, head: bytes) -> bool:
        with path.open("rb") as file:
            # In UTF-16, any byte may be half of a letter.
            return file.read(2) in (b"\xff\xfe", b"\xfe\xff") or super().claims(path, head)

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.sniffing import sniff
        from metaframe.data.tables.text import read_grid

        file = TextFile.measure(path)
        dialect, header = sniff(file, request.decimal)
        if len(header.names) < 2:
            raise MetaframeError("it has a single column. A table needs commas, tabs or semicolons between its cells.")
        grid = read_grid(file, header.names, header.body, dialect, request)
        return lay_out(grid, request, header.notes, header.banners)

    def columns(self, path: Path) -> Columns:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.header import as_columns
        from metaframe.data.tables.sniffing import sniff

        file = TextFile.measure(path)
        dialect, header = sniff(file, None)
        with file.open() as stream:
            return as_columns(header.names, dialect.rows(islice(stream, header.body, None)))
