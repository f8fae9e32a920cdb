"""Weka's ARFF. SciPy's reader refuses repeated names, which gene tables have."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from metaframe.components import Reader, Request, Table, component
from metaframe.data import limits
from metaframe.errors import MetaframeError

if TYPE_CHECKING:
    from metaframe.data.tables.grid import Grid

_WORD = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}]+"""


@component("arff")
class Arff(Reader):
    """ARFF, dense or sparse. The class is the nominal attribute named `class`, or else the last one."""

    signature = rb"(?i)\s*(%[^\r\n]*[\r\n]\s*)*@relation"

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.grid import Grid
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.text import Dialect, read_grid

        file = TextFile.measure(path)
        with file.open() as stream:
            names, levels, skip = _attributes(stream)
            first = next((line for line in stream if line.strip() and not line.startswith("%")), "")
        nominal = [name for name, found in zip(names, levels, strict=True) if found]
        target = next((name for name in nominal if name.lower() == "class"), nominal[-1] if nominal else None)
        request = attrs.evolve(request, samples_in="rows", traits=(*request.traits, *filter(None, [target])))
        if "," in first and not re.search(r'[{"\\]', first):
            grid = read_grid(file, names, skip, Dialect(",", quote="'", comments=("%",)), request)
        else:
            grid = Grid(names, file.most_lines - skip, request, skip + 1)
            with file.open() as stream:
                _fill_by_words(grid, islice(stream, skip, None), [found[0] if found else "0" for found in levels])
        return attrs.evolve(lay_out(grid, request), target=target)


def _attributes(lines: Iterable[str]) -> tuple[list[str], list[list[str]], int]:
    """Each attribute's name and nominal values, and the number of lines before the data."""
    names, levels = [], []
    attribute = re.compile(rf"\s*@attribute\s+({_WORD})\s*(\{{.*\}})?", re.IGNORECASE)
    for number, line in enumerate(lines, 1):
        if found := attribute.match(line):
            names.append(_unquoted(found[1]))
            levels.append(_words(found[2]) if found[2] else [])
        elif line.strip().lower().startswith("@data") and names:
            limits.check_shape(1, len(names))
            return names, levels, number
    raise MetaframeError("it is cut short: it needs @attribute lines and then @data. Get or save it again.")


def _fill_by_words(grid: "Grid", lines: Iterable[str], defaults: list[str]) -> None:
    """The slower way, for sparse rows and the rarer separators and quotes."""
    for row, line in enumerate(map(str.strip, lines)):
        if not line or line.startswith("%"):
            continue
        cells = _words(line)
        if line.startswith("{") and line.endswith("}"):
            pairs, cells = zip(cells[::2], cells[1::2], strict=True), defaults.copy()
            for column, value in pairs:
                cells[int(column)] = value
        if len(cells) != len(defaults):
            raise MetaframeError(
                f"row {grid.first_row + row} has {len(cells):,} values for {len(defaults):,} attributes. "
                "The file may be cut short."
            )
        grid.fill_rows([row], [cells])


def _words(text: str) -> list[str]:
    return [_unquoted(word) for word in re.findall(_WORD, text)]


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word
