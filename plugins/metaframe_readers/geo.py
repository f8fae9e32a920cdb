"""GEO's series matrix: `!` lines about the samples, then the table."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import attrs

from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.data import limits
from metaframe.errors import MetaframeError

_END = "!series_matrix_table_end"
_FIELDS = {"title": "title", "source_name_ch1": "source_name", "description": "description"}


@component("geo")
class SeriesMatrix(Reader):
    """A GEO series matrix. Each characteristic is a column, as are `title`, `source_name` and `description`."""

    signature = rb'(?s)\s*"?!(Series|Sample)_'

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.text import Dialect, read_grid

        file = TextFile.measure(path)
        with file.open() as stream:
            header, skip, traits = _preamble(stream)
        if _END.encode() not in file.ending:
            raise MetaframeError(f"it is cut short: {_END} is missing. Download it again.")
        request = attrs.evolve(request, samples_in="columns", id_column=header[0], traits=())
        grid = read_grid(file, header, skip, Dialect(), request)
        if not grid.filled.any():
            raise MetaframeError(
                "its table is empty, as it is for most sequencing series. Download the counts from the series' "
                "supplementary files, and give this file after --labels."
            )
        table = lay_out(grid, request)
        place = {sample: at for at, sample in enumerate(traits["geo_accession"])}
        places = [place[sample] for sample in table.samples or []]
        return attrs.evolve(table, traits={name: [cells[at] for at in places] for name, cells in traits.items()})

    def columns(self, path: Path) -> Columns:
        from metaframe.data.files import TextFile

        with TextFile.measure(path).open() as stream:
            return _preamble(stream)[2]


def _preamble(lines: Iterable[str]) -> tuple[list[str], int, Columns]:
    """The table's header, the number of lines up to its first row, and what is said of each sample."""
    from metaframe.data.tables.text import Dialect

    reader = Dialect().rows(line if line.lstrip('"').startswith(("!Sample_", "ID_REF")) else "" for line in lines)
    fields: list[list[str]] = []
    size = 0
    for row in ([cell.strip() for cell in cells] for cells in reader if cells):
        if row[0] == "ID_REF":
            return row, reader.line_num, _traits(fields, row[1:])
        fields.append(row)
        size += sum(map(len, row)) + 8 * len(row)
        limits.check(size, limits.TEXT_BYTES, "bytes of text")
    raise MetaframeError("it is cut short or not a series matrix: no line begins with ID_REF. Download it again.")


def _traits(fields: list[list[str]], samples: list[str]) -> Columns:
    traits: Columns = defaultdict(lambda: [""] * len(samples), geo_accession=samples)
    unnamed = 0
    for field, *cells in fields:
        kind = field.removeprefix("!Sample_")
        if kind == "geo_accession":
            traits[kind] = cells[: len(samples)]
        elif kind in _FIELDS and _FIELDS[kind] not in traits:
            traits[_FIELDS[kind]] = cells[: len(samples)]
        elif kind.startswith("characteristics_"):
            unnamed += 1
            channel = "" if kind.endswith("ch1") else f" ({kind[-3:]})"
            # A sample that lacks one characteristic has its later ones a line higher, so go by the name in each cell.
            for at, cell in enumerate(cells[: len(samples)]):
                named = re.fullmatch(r"([^:]+?)\s*:\s*(.*)", cell)
                name, value = (named[1] + channel, named[2]) if named else (f"characteristics{unnamed}", cell)
                if value:
                    column = traits[next((known for known in traits if known.lower() == name.lower()), name)]
                    column[at] = f"{column[at]}; {value}" if column[at] else value
    return dict(traits)
