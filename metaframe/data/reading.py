"""`read`: from a file as people have it to a dataset."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import pandas as pd

from metaframe.arrays import Array
from metaframe.components import Columns, Request, Table
from metaframe.data import names
from metaframe.data.dataset import Dataset
from metaframe.data.impostors import coded_columns, label_copies, row_numbers
from metaframe.data.labels import UnclearLabels
from metaframe.data.loading import load_columns, load_table, naming
from metaframe.data.samples import NO_GROUPS, Samples
from metaframe.data.sheets import gene_symbols, join
from metaframe.data.simulate import demo
from metaframe.data.subjects import with_dittos
from metaframe.errors import MetaframeError, listing

Source = str | PathLike[str]


@attrs.frozen(kw_only=True)
class Options:
    """The keywords of `read`. docs/data.md explains them."""

    labels: Source | None = None
    target: str | None = None
    label_pattern: str | None = None
    classes: Sequence[str] | Mapping[str, str] | None = None
    groups: str | None = None
    group_pattern: str | None = None
    samples_in: str | None = None
    id_column: str | None = None
    drop: Sequence[str] = ()
    annotation: Source | None = None
    part: str | None = None
    decimal: str | None = None

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.labels, str | PathLike | None):
            raise MetaframeError(f"labels must be the path of a file, not a {type(self.labels).__name__}.")
        if isinstance(self.drop, str):
            raise MetaframeError(f"drop must be a list of names, such as [{self.drop!r}].")
        for name, choices in (("samples_in", ("rows", "columns")), ("decimal", (".", ","))):
            if getattr(self, name) not in (None, *choices):
                raise MetaframeError(f"{name} must be {choices[0]!r} or {choices[1]!r}, not {getattr(self, name)!r}.")


def read(path: Source, labels: Source | None = None, target: str | None = None, **options: Any) -> Dataset:
    """Read labelled expression values from a file or a GEO accession, as written.

    `labels` is a second file with the classes, and `target` the column that holds them. For the other keywords
    (`groups`, `classes`, `samples_in` and so on), see `Options`. What was inferred is in the result's `notes`.
    """
    chosen = Options(labels=labels, target=target, **options)
    return demo() if _is_demo(path) and chosen == Options() else Study.open(path, chosen).labelled()


def read_samples(path: Source, genes: Iterable[str], **options: Any) -> Dataset:
    """Read new samples, with all their genes and without labels. `genes` shows which way the table lies."""
    return Study.open(path, attrs.evolve(Options(**options), labels=None), frozenset(genes)).unlabelled()


@attrs.frozen
class Study:
    """A table and all that is known of its samples, before classes are chosen."""

    source: str
    table: Table
    samples: Samples
    options: Options

    @classmethod
    def open(cls, path: Source, options: Options, known_genes: frozenset[str] = frozenset()) -> "Study":
        sheet = with_dittos(load_columns(Path(options.labels).expanduser())) if options.labels else None
        table = _load(path, _request(options, sheet, known_genes))
        table = attrs.evolve(table, traits=with_dittos(table.traits))
        if options.annotation:
            annotation = load_columns(Path(options.annotation).expanduser())
            with naming(options.annotation):
                symbols = gene_symbols(table.genes, annotation)
            note = f"The annotation gives a symbol to {len(symbols):,} of {len(set(table.genes)):,} gene ids."
            table = attrs.evolve(table, symbols=symbols, notes=(*table.notes, note))
        with naming(options.labels):
            joined = join(table, sheet) if sheet else None
        return cls(str(path), table, Samples.of(table, joined), options)

    def unlabelled(self) -> Dataset:
        return self._dataset(np.ones(len(self.table.values), dtype=bool), [], {}, [])

    def labelled(self, *, strict: bool = True) -> Dataset:
        """Unless strict, the data may lack some of the classes that the options name."""
        options = self.options
        with naming(options.labels or self.source):
            try:
                written, labels, notes = self.samples.classes(
                    options.target, options.label_pattern, options.classes, options.groups, strict
                )
            except UnclearLabels as error:
                coded = listing(self.table.genes[at] for at in coded_columns(self.table.values))
                raise UnclearLabels(f"{error} Numbers that could be classes: {coded}." if coded else error) from None
            subjects = self.samples.subjects(options.groups, options.group_pattern, labels)
        groups, group_notes = self.samples.groups(subjects, asked=bool(options.groups or options.group_pattern))
        kept = np.array([bool(label) for label in labels])
        copies = label_copies(self.table.values, np.where(kept, written, ""))
        if copies:
            found = listing(self.table.genes[at] for at in copies)
            notes.append(f"Left out as the label in numbers, which would give a false result: {found}.")
        if numbering := row_numbers(self.table.values, self.table.genes):
            notes.append(f"Left out as row numbers: {listing(self.table.genes[at] for at in numbering)}.")
        columns = {"class": labels, "group": groups, "subject": subjects.cells if subjects else None}
        return self._dataset(kept, copies + numbering, columns, notes + group_notes)

    def _dataset(
        self, kept: Array, copies: list[int], columns: Mapping[str, list[str] | None], notes: list[str]
    ) -> Dataset:
        table, drop = self.table, self.options.drop
        written = self.samples.ids
        samples, genes = names.distinct(written), names.distinct(table.genes)
        for what, before, after in (("gene", table.genes, genes), ("sample", written, samples)):
            if before is not after:
                repeats = [new for old, new in zip(before, after, strict=True) if old != new]
                notes = [*notes, f"Repeated {what} ids have a suffix ({len(repeats):,}): {listing(repeats, 4)}."]
        for name in (name for name in drop if name not in table.dropped):
            # Only a note, since the same options serve a study and its test set.
            found = names.among(samples + genes, [name]).any()
            notes = [*notes, f"Left out {name!r}." if found else f"There is no {name!r} to drop; check its spelling."]
        kept = kept & ~names.among(samples, drop)
        is_gene = ~names.among(genes, drop)
        is_gene[copies] = False
        if not kept.any() or not is_gene.any():
            raise MetaframeError(f"{self.source}: no {'gene' if kept.any() else 'sample'} is left. {' '.join(notes)}")
        values = table.values if kept.all() and is_gene.all() else table.values[np.ix_(kept, is_gene)]
        X = pd.DataFrame(values, pd.Index(samples)[kept], pd.Index(genes)[is_gene], dtype=np.float64, copy=False)

        def series(name: str) -> pd.Series | None:
            return None if (cells := columns.get(name)) is None else pd.Series(cells, samples, name=name)[kept]

        pairs = zip(table.genes, genes, strict=True) if table.symbols else ()
        return Dataset(
            X,
            series("class"),
            series("group"),
            (*table.notes, *self.samples.notes, *notes),
            Path(self.source).name,
            {gene: table.symbols[old] for old, gene in pairs if old in table.symbols},
            series("subject"),
        )


def _request(options: Options, sheet: Columns | None, known_genes: frozenset[str]) -> Request:
    columns = list((sheet or {}).values())
    once = (cell for cells in columns for cell, count in Counter(cells).items() if cell and count == 1)
    return Request(
        samples_in=options.samples_in,
        id_column=options.id_column,
        part=options.part,
        decimal=options.decimal,
        traits=tuple(name for name in (options.target, options.groups) if name and name != NO_GROUPS),
        drop=tuple(options.drop),
        known_genes=known_genes,
        known_samples=frozenset(once if len(columns) > 1 else ()),
        label_count=len(columns[0]) if len(columns) == 1 else None,
    )


def _is_demo(source: Source) -> bool:
    return str(source) == "demo" and not Path(source).is_file()


def _load(source: Source, request: Request) -> Table:
    path = Path(source).expanduser()
    if _is_demo(source):
        return _as_table(demo())
    if not path.is_file() and names.matches(str(source), "gse[0-9]+(-gpl[0-9]+)?"):
        from metaframe.data.geo import series_matrix

        with naming(source):
            path = series_matrix(str(source))
    return load_table(path, request)


def _as_table(data: Dataset) -> Table:
    return Table(
        values=data.X.to_numpy(copy=True),
        genes=list(data.X.columns),
        samples=list(data.X.index),
        traits={"class": list(data.y)},
        target="class",
        notes=data.notes,
    )
