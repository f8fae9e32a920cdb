"""Sorts a grid's rows and columns into samples, genes and annotation."""

import re
from itertools import compress

import attrs
import numpy as np

from metaframe.arrays import Array, Floats
from metaframe.components import Columns, Request, Table
from metaframe.data import names
from metaframe.data.tables.grid import Grid
from metaframe.data.tables.orientation import Side, id_column, orientation
from metaframe.errors import MetaframeError, listing

_SPOILT_NUMBER = r"[<>(+-]*\s*[0-9][0-9.,'\s]*[%)-]?|[+-]?(inf|infinity|∞)|#[a-z/0]+[!?]"
_NEEDED = "An expression table is needed; a sample sheet goes after --labels."
_STRAY_NUMBERS = 0.1  # The share of numbers that a line of text may hold.


def lay_out(grid: Grid, request: Request, notes: tuple[str, ...] = (), banners: Columns | None = None) -> Table:
    banners = banners or {}
    rows, columns = _sides(grid)
    if not rows.has_numbers.any():
        problem = "no numbers" if grid.filled.any() else "a header but no rows"
        raise MetaframeError(f"it has {problem}. {_NEEDED}")
    at = id_column(columns, rows.has_numbers, request)
    id_name = None if at is None else columns.names[at]
    if at is not None:
        rows = attrs.evolve(rows, names=grid.column(at))
        columns.is_text[at] = True
    samples_in = request.samples_in
    if samples_in is None:
        samples_in, reason = orientation(rows, columns, id_name, request, banners)
        notes += (f"Samples are in {samples_in}: {reason}.",)
    samples, genes = (rows, columns) if samples_in == "rows" else (columns, rows)

    _doubt_text_rows(rows, request, samples is rows)
    is_gene, is_trait = _sort_genes(genes, request, unnamed_are_genes=genes is rows)
    is_sample = samples.has_numbers & ~samples.is_text & ~names.among(samples.names, request.drop)
    is_sample &= ~names.matching(samples.names, f"{names.ABOUT_GENES}|{names.SUMMARY}")
    if samples is columns:
        is_sample &= ~names.matching(samples.names, f"|{names.ANY_ID}")
    if not is_gene.any() or not is_sample.any():
        raise MetaframeError(f"it holds only ids and annotation. {_NEEDED}")
    in_rows, in_columns = (is_sample, is_gene) if samples is rows else (is_gene, is_sample)
    _refuse_words(grid, rows, in_rows, in_columns)

    def titles(side: Side, chosen: Array) -> list[str]:
        word, first = ("row", grid.first_row) if side is rows else ("column", 1)
        return [side.names[at] or f"{word}{at + first}" for at in np.flatnonzero(chosen).tolist()]

    is_id = np.arange(len(columns.names)) == at
    for side, kept, what in ((genes, is_gene, "genes"), (samples, is_sample, "samples")):
        named = np.array(side.names, dtype=object) != ""
        left = ~kept & (named | side.has_numbers) & ~(is_id if side is columns else np.False_)
        left &= ~names.matching(side.names, names.CLASS) & ~names.among(side.names, request.traits)
        if left.any():
            notes += (f"Not read as {what}: {listing(dict.fromkeys(titles(side, left)))}.",)
    if id_name:
        notes += (f"{'Sample' if samples is rows else 'Gene'} ids are from the column {id_name!r}.",)

    traits = list(zip(titles(genes, is_trait), map(genes.cells, np.flatnonzero(is_trait).tolist()), strict=True))
    if samples is columns:
        traits += compress(banners.items(), ~names.among(list(banners), request.drop))
    if banners:
        use = "Read as facts about the samples" if samples is columns else "Skipped"
        notes += (f"{use}, from above the header: {listing(banners)}.",)
    trait_names = names.distinct([name for name, _ in traits])
    values = _cut(grid.numbers, in_rows, in_columns)
    return Table(
        values=values if samples is rows else values.T,
        genes=titles(genes, is_gene),
        samples=None if samples is rows and at is None else titles(samples, is_sample),
        traits={name: list(compress(cells, is_sample)) for name, (_, cells) in zip(trait_names, traits, strict=True)},
        symbols=_symbols(samples, genes),
        notes=notes,
        dropped=tuple(compress(request.drop, names.among(request.drop, [*banners, *rows.names, *columns.names]))),
    )


def _sides(grid: Grid) -> tuple[Side, Side]:
    """A row or column is text when it holds words and hardly any numbers."""
    is_number = ~np.isnan(grid.numbers)
    is_number[~grid.filled] = False
    texts = grid.texts
    height, width = is_number.shape

    def text_lines(places: Array, words: Array, lines: Array) -> Array:
        counts = np.bincount(places[words], minlength=len(lines))
        is_text = np.zeros(len(lines), dtype=bool)
        examples = np.empty(len(lines), dtype=object)
        examples[places[words]] = texts.written[words]
        for at in np.flatnonzero(counts).tolist():
            # Even a whole line of `1,234.5` or `<0.1` is values, and must not vanish as annotation.
            few_numbers = np.count_nonzero(lines[at]) <= _STRAY_NUMBERS * counts[at]
            is_text[at] = few_numbers and not re.fullmatch(_SPOILT_NUMBER, examples[at], re.IGNORECASE)
        return is_text

    text_columns = text_lines(texts.columns, texts.is_word, is_number.T)
    numeric_columns = is_number.any(axis=0)
    spoilt = np.bincount(texts.columns[texts.is_word], minlength=width).astype(bool) & ~text_columns
    # Numeric ids and annotation would hide that the rest of a row is text, or empty.
    aside = text_columns | names.matching(grid.header, f"{names.ABOUT_GENES}|{names.SAMPLE_ID}|{names.ANY_ID}")
    is_number[:, aside] = False
    words = texts.is_word & ~aside[texts.columns]
    text_rows = text_lines(texts.rows, words, is_number)
    numeric_rows = is_number.any(axis=1) | (np.bincount(texts.rows[words], minlength=height).astype(bool) & ~text_rows)
    return (
        Side([""] * height, numeric_rows, text_rows, grid.row),
        Side(grid.header, numeric_columns | spoilt, text_columns, grid.column),
    )


def _doubt_text_rows(rows: Side, request: Request, are_samples: bool) -> None:
    """Rows about the samples lie above or below the values. One among them is spoilt, and must be reported."""
    numeric = np.flatnonzero(rows.has_numbers)
    inner = np.flatnonzero(rows.is_text)
    inner = inner[(inner > numeric[0]) & (are_samples | (inner < numeric[-1]))]
    titles = [rows.names[at] for at in inner]
    inner = inner[
        ~names.matching(titles, f"|{names.SAMPLE_FACT}|{names.ABOUT_GENES}") & ~names.among(titles, request.traits)
    ]
    rows.is_text[inner], rows.has_numbers[inner] = False, True


def _sort_genes(side: Side, request: Request, unnamed_are_genes: bool) -> tuple[Array, Array]:
    """Which lines are genes, and which are traits of the samples."""
    unnamed = np.array(side.names, dtype=object) == ""
    is_trait = names.matching(side.names, f"{names.SAMPLE_FACT}|{names.GENE_FACT}")
    for at in np.flatnonzero(names.among(side.names, ["y"])).tolist():  # Also a gene of the fruit fly.
        is_trait[at] = len(set(cells := side.cells(at))) <= len(cells) / 2
    is_trait &= ~names.among(side.names, request.known_genes)
    is_trait |= side.is_text | names.among(side.names, request.traits)
    if not unnamed_are_genes:
        is_trait |= unnamed & side.has_numbers
    left_out = names.matching(side.names, names.SUMMARY) | names.among(side.names, request.drop)
    # pandas gives the name of the ids an empty row of its own.
    empty = np.flatnonzero(~side.has_numbers & ~side.is_text)
    left_out[empty] |= names.matching([side.names[at] for at in empty], f"|{names.GENE_ID}|{names.SYMBOL}")
    return ~is_trait & ~left_out, is_trait & ~left_out


def _refuse_words(grid: Grid, rows: Side, in_rows: Array, in_columns: Array) -> None:
    texts = grid.texts
    wrong = np.flatnonzero(texts.is_word & in_rows[texts.rows] & in_columns[texts.columns])
    if not len(wrong):
        return
    first = wrong[np.argmin(texts.rows[wrong].astype(np.int64) * len(in_columns) + texts.columns[wrong])]
    row, column, word = texts.rows[first], texts.columns[first], texts.written[first]
    mend = "Write a finite number or leave the cell empty, or leave out its row or column with --drop NAME."
    if mark := re.fullmatch(r"-?\d+([.,])\d+", word):
        mend = f"If {mark[1]!r} is the decimal mark, give --decimal {mark[1]!r}; if not, save numbers without it."
    elif re.fullmatch(r"-?\d+([.,'\s]\d+)+", word):
        mend = "Save numbers without thousands separators."
    row_name = f" ({rows.names[row]})" if rows.names[row] else ""
    others = f" (the first of {len(wrong):,} such cells)" if len(wrong) > 1 else ""
    raise MetaframeError(
        f"{word[:40]!r} in row {grid.first_row + row}{row_name}, column {column + 1} ({grid.header[column]}) "
        f"is not a number{others}. {mend}"
    )


def _cut(numbers: Floats, in_rows: Array, in_columns: Array) -> Floats:
    """A view where the annotation lies along the edges, as it mostly does."""
    rows, columns = np.flatnonzero(in_rows), np.flatnonzero(in_columns)
    block = numbers[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return block if block.shape == (len(rows), len(columns)) else numbers[np.ix_(rows, columns)]


def _symbols(samples: Side, genes: Side) -> dict[str, str]:
    for at in np.flatnonzero(names.matching(samples.names, names.SYMBOL) & samples.is_text).tolist():
        if (cells := samples.cells(at)) != genes.names:
            return {gene: symbol for gene, symbol in zip(genes.names, cells, strict=True) if symbol}
    return {}
