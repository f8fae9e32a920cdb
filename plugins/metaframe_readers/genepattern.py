"""GenePattern's formats: GCT and RES for values, CLS for classes."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TypeVar

import attrs

from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.errors import MetaframeError

T = TypeVar("T")


@component("gct")
class Gct(Reader):
    """GCT 1.2, or 1.3 with its rows about samples and columns about genes."""

    signature = rb"#1\.[23]\s"

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.text import Dialect, read_grid

        file = TextFile.measure(path)
        with file.open() as stream:
            rows = Dialect().rows(stream)
            _, sizes, header = _three(rows)
            genes, samples, *more = _counts(" ".join(sizes), 2)
            gene_facts, sample_facts = more or (1, 0)
            traits = tuple(row[0] for row in islice(rows, sample_facts))
        _check(samples, sum(map(bool, header[1 + gene_facts :])), "samples")
        drop = (*request.drop, *header[1 : 1 + gene_facts])
        request = attrs.evolve(request, samples_in="columns", id_column=header[0], traits=traits, drop=drop)
        grid = read_grid(file, header, 3, Dialect(decimal=request.decimal or "."), request)
        _check(genes, grid.filled.sum() - sample_facts, "genes")
        return lay_out(grid, request)


@component("res")
class Res(Reader):
    """RES, in which a call follows each value."""

    signature = rb"Description\tAccession\t[^\r\n]*[\r\n]+[^\r\n]*[\r\n]+\d+\s*[\r\n]"

    def claims(self, path: Path, head: bytes) -> bool:
        return super().claims(path, head) or (".res" in path.name.lower() and head.startswith(b"Description\t"))

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.files import TextFile
        from metaframe.data.tables.layout import lay_out
        from metaframe.data.tables.text import Dialect, read_grid

        file = TextFile.measure(path)
        with file.open() as stream:
            header, _, size = _three(Dialect().rows(stream))
        header += [""] * (len(header) % 2)
        request = attrs.evolve(request, samples_in="columns", id_column=header[1])
        grid = read_grid(file, header, 3, Dialect(decimal=request.decimal or "."), request)
        _check(_counts(" ".join(size), 1)[0], grid.filled.sum(), "genes")
        return lay_out(grid, request)


@component("cls")
class Cls(Reader):
    """CLS: one class for each sample, by position."""

    signature = rb"\s*\d+[ \t]+\d+[ \t]+1\s*[\r\n]\s*#|#numeric"

    def read(self, path: Path, request: Request) -> Table:
        raise MetaframeError("it holds classes only. Give the GCT or RES file as the data, and this after --labels.")

    def columns(self, path: Path) -> Columns:
        from metaframe.data.files import TextFile

        with TextFile.measure(path).open() as stream:
            sizes, named, first = _three(lines := filter(str.strip, stream))
            labels = " ".join([first, *lines]).split()
        if sizes.startswith("#numeric"):
            raise MetaframeError("it holds a continuous trait, and only classes can be predicted. Divide it first.")
        samples, classes, _ = _counts(sizes, 3)
        names = named.strip().removeprefix("#").split()
        _check(samples, len(labels), "labels")
        _check(classes, len(names), "class names")
        used = list(dict.fromkeys(labels))
        if set(used) <= set(names):
            return {"class": labels}
        # Numbers from 0 count along the names. Other labels take the names in their order of appearance.
        if not set(used) <= set(codes := [str(code) for code in range(classes)]):
            _check(classes, len(codes := used), "different labels")
        return {"class": [names[codes.index(label)] for label in labels]}


def _three(lines: Iterable[T]) -> list[T]:
    if len(found := list(islice(lines, 3))) < 3:
        raise MetaframeError("it is cut short within its first three lines. Get or save it again.")
    return found


def _counts(line: str, fewest: int) -> list[int]:
    words = line.split()
    if len(words) < fewest or not all(map(str.isdecimal, words)):
        raise MetaframeError(f"its line of sizes reads {line[:40]!r}, where {fewest} whole numbers belong.")
    return [int(word) for word in words]


def _check(declared: int, found: int, what: str) -> None:
    if declared != found:
        raise MetaframeError(
            f"it declares {declared:,} {what} but has {found:,}. It is cut short, or its line of sizes needs mending."
        )
