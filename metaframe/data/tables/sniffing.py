"""Works out a text table's separator, decimal mark and header from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable

import attrs

from metaframe.data import limits
from metaframe.data.files import TextFile
from metaframe.data.tables.header import COMMENTS, Header, find_header, is_number
from metaframe.data.tables.text import Dialect
from metaframe.errors import MetaframeError

_LINES = 60
_LONG_LINES = 4
_LONG = 2000


def sniff(file: TextFile, decimal: str | None) -> tuple[Dialect, Header]:
    """The header's `body` counts lines."""
    with file.open() as stream:
        lines = _first_lines(stream)
    if re.match(
        r"\s*(<!doctype|<html|<\?xml|[\[{]\s*[\[{]?\s*\"[^\"]*\"\s*:)", "".join(lines[:5])[:200], re.IGNORECASE
    ):
        raise MetaframeError("it is a web page, XML or JSON, not a table. Download the file itself, or export CSV.")
    plain = [line for line in lines if line.strip() and not line.startswith(COMMENTS)]
    dialect = Dialect(_separator(plain))
    limits.check(max((line.count(dialect.separator) for line in lines), default=0), limits.SIDE, "columns")

    reader = dialect.rows(lines)
    rows, starts = [], [0]
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num)
    header = find_header(rows)
    mark = decimal or _decimal(rows[header.body :], dialect.separator)
    notes = header.notes + (("The decimal mark is a comma.",) if mark == "," and not decimal else ())
    return attrs.evolve(dialect, decimal=mark), attrs.evolve(header, body=starts[header.body], notes=notes)


def _first_lines(stream: Iterable[str]) -> list[str]:
    lines: list[str] = []
    plain = long = size = 0
    for line in stream:
        lines.append(line)
        size += len(line)
        if line.strip() and not line.startswith(COMMENTS):
            plain, long = plain + 1, long + (len(line) > _LONG)
        if plain >= _LINES or long >= _LONG_LINES or size > limits.LINE_BYTES:
            break
    return lines


def _separator(lines: list[str]) -> str:
    """Of the marks that cut most lines alike, the one that leaves most numbers. A tab is never anything else."""
    bare = [re.sub(r'"[^"]*"', "_", line) for line in lines]

    def regular(counts: list[int], share: float) -> bool:
        weights: Counter[int] = Counter()
        for count, line in zip(counts, bare, strict=True):
            weights[count] += len(line)
        usual = max(weights, key=lambda count: (count > 0, weights[count]), default=0)
        return (
            usual > 0
            and sum(count > 0 for count in counts) >= share * len(counts) - 2
            and (weights[usual] + weights[usual - 1] * (usual > 1) >= share * weights.total())
        )

    def numbers(mark: str) -> int:
        return sum(sum(map(is_number, line[:200].split(mark))) for line in bare[-10:])

    marks = [mark for mark in "\t;,|" if regular([line.count(mark) for line in bare], 0.3)]
    if "\t" in marks:
        return "\t"
    if marks:
        return max(marks, key=numbers)
    counts = [len(line.split()) - 1 for line in bare]
    return " " if regular(counts, 0.8) and len({line.strip() for line in lines}) > len(lines) / 2 else ","


def _decimal(rows: list[list[str]], separator: str) -> str:
    cells = [cell.strip() for row in rows for cell in row[:200]]
    commas = [cell for cell in cells if "," in cell and is_number(cell)]
    points = [cell for cell in cells if "." in cell and is_number(cell)]
    if separator == ";":
        return "," if len(commas) >= len(points) and (commas or not points) else "."
    # 1,234 may be a thousand and more, so it needs other evidence, or the user's word.
    sure = any(not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas)
    return "," if sure and len(commas) > len(points) else "."
