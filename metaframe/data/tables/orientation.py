"""Which column names a grid's rows, and whether those rows are samples or genes."""

from collections.abc import Callable, Iterator

import attrs
import numpy as np

from metaframe.arrays import Array
from metaframe.components import Columns, Request
from metaframe.data import names
from metaframe.errors import MetaframeError, listing, suggest

_MANY = 1000


@attrs.frozen(eq=False)
class Side:
    """A grid's rows, or its columns."""

    names: list[str]
    has_numbers: Array
    is_text: Array
    cells: Callable[[int], list[str]]

    @property
    def measured(self) -> list[str]:
        """Names of those that hold numbers."""
        return [self.names[at] for at in np.flatnonzero(self.has_numbers & ~self.is_text)]


def id_column(columns: Side, filled: Array, request: Request) -> int | None:
    if request.id_column is not None:
        if not (found := names.among(columns.names, [request.id_column])).any():
            raise MetaframeError(f"it has no column {request.id_column!r}. {suggest(request.id_column, columns.names)}")
        return int(found.argmax())

    def ids(column: int) -> list[str]:
        return [cell for cell, used in zip(columns.cells(column), filled, strict=True) if used and cell]

    usable = (columns.has_numbers | columns.is_text) & ~names.among(columns.names, request.known_genes)
    special = names.matching(columns.names, f"{names.SAMPLE_FACT}|{names.ABOUT_GENES}")
    unnamed = names.matching(columns.names, "|unnamed: 0|index")
    for pattern in (names.GENE_ID, names.SAMPLE_ID):
        for column in np.flatnonzero(usable & names.matching(columns.names, pattern)).tolist():
            if len(set(cells := ids(column))) >= max(1, 0.5 * len(cells)):
                return int(column)
    plain = ~special & ~names.among(columns.names, request.traits)
    choices = [
        (names.matching(columns.names, names.ANY_ID) & ~unnamed, 0.5),
        (unnamed & columns.is_text, 0.7),
        (names.matching(columns.names, names.SYMBOL), 0.0),
        (names.matching(columns.names, names.SUBJECT), 1.0),
        (plain & columns.is_text, 0.9),
        (names.matching(columns.names, names.NUMBERING) & columns.is_text, 0.9),
        (unnamed | names.matching(columns.names, names.NUMBERING), 1.0),
    ]
    for chosen, distinct in choices:
        for column in np.flatnonzero(usable & chosen)[:5].tolist():
            if len(set(cells := ids(column))) >= max(1, distinct * len(cells)) and len(cells) > filled.sum() / 2:
                return int(column)
    if usable[0] and plain[0] and _are_numeric_ids(ids(0), columns, request):
        return 0
    return None


def _are_numeric_ids(cells: list[str], columns: Side, request: Request) -> bool:
    """Whether a first column of numbers, under a name that says nothing, holds ids rather than values."""
    if len(set(cells)) < len(cells) or not all(map(str.isdecimal, cells)):
        return False
    known = request.known_genes | request.known_samples
    if len(known.intersection(cells)) > len(cells) / 2 or any(len(cell) > 1 and cell[0] == "0" for cell in cells):
        return True
    others = np.flatnonzero(columns.has_numbers & ~columns.is_text)[1:6]
    fractions = len(others) and all(any("." in cell for cell in columns.cells(int(at))[:100]) for at in others)
    return len(cells) >= 8 and bool(fractions or cells == sorted(cells, key=int))


def orientation(rows: Side, columns: Side, id_name: str | None, request: Request, banners: Columns) -> tuple[str, str]:
    """Where the samples are, and how that is known."""
    facts = f"{names.ANY_CLASS}|{names.SUBJECT}"
    headed = bool(names.matching(list(banners), facts).any() or names.among(list(banners), request.traits).any())
    for in_rows, in_columns, reason in _evidence(rows, columns, id_name, request, headed):
        if bool(in_rows) != bool(in_columns):
            return ("rows" if in_rows else "columns"), reason
    raise MetaframeError(
        f"it is not clear whether the samples are its rows ({listing(rows.measured, 3)}) or its columns "
        f"({listing(columns.measured, 3)}). Give --samples-in rows or --samples-in columns."
    )


def _evidence(
    rows: Side, columns: Side, id_name: str | None, request: Request, headed: bool
) -> Iterator[tuple[object, object, str]]:
    """Signs that samples are in rows and signs that they are in columns, the surest first."""
    down, across = rows.measured, [name for name in columns.measured if name != id_name]

    genes_down, genes_across = (len(request.known_genes.intersection(side)) for side in (down, across))
    yield genes_across > genes_down, genes_down > genes_across, "that is how the panel's genes are found"

    if known := set(map(names.loosely, request.known_samples)):
        share_down, share_across = (
            _share([names.loosely(name) in known for name in side[:_MANY]]) for side in (down, across)
        )
        yield share_down > 2 * share_across, share_across > 2 * share_down, "the label file has their ids"
    yield len(down) == request.label_count, len(across) == request.label_count, "the label file has as many labels"

    yield id_name is None, False, "no column names the rows"

    def has(side: Side, pattern: str) -> bool:
        return bool(names.matching(side.names, pattern).any())

    if not request.known_samples:
        asked = [names.among(side.names, request.traits).any() for side in (columns, rows)]
        yield asked[0], asked[1], f"that is how {listing(map(repr, request.traits))} runs"
    yield has(columns, names.CLASS), has(rows, names.CLASS), "that is how the classes run"
    yield False, has(columns, f"{names.GENE_ID}|{names.SYMBOL}|call|strand"), "the header names the rows as genes"

    def like(side: list[str], pattern: str) -> bool:
        return _share(names.matching(side[:_MANY], pattern).tolist()) > 0.5

    yield (
        like(down, names.SAMPLE_LIKE) or like(across, names.GENE_LIKE),
        like(across, names.SAMPLE_LIKE) or like(down, names.GENE_LIKE),
        "the ids have that form",
    )
    tall, wide = (len(long) >= max(_MANY, 10 * len(short)) for long, short in ((down, across), (across, down)))
    # Xena writes `sample` above its gene ids, so that name alone shows nothing.
    says_samples = names.matches(id_name or "", f"{names.SAMPLE_ID}|{names.SUBJECT}")
    # Classes above the header may be those of genes or lipids, so at first they only cast doubt.
    run_down = _has_classes(columns) and (says_samples or not tall)
    yield run_down, _has_classes(rows) or (headed and run_down), "that is how the classes run"
    yield wide, tall, "the other side is over ten times as long"
    names_rows = says_samples and len(down) < _MANY
    yield names_rows and not headed, False, "the header names the rows as samples"
    yield False, headed and not (names_rows or run_down), "that is how the classes run"


def _share(flags: list[bool]) -> float:
    return sum(flags) / max(1, len(flags))


def _has_classes(side: Side) -> bool:
    """Whether some line is named like a trait of samples, or is text with repeated values."""
    named = names.matching(side.names, f"{names.LIKELY_CLASS}|{names.MAYBE_CLASS}")
    for at in np.flatnonzero((side.is_text | named) & ~names.matching(side.names, names.ABOUT_GENES))[:20]:
        cells = [cell.casefold() for cell in side.cells(int(at)) if cell]
        if 1 < len(set(cells)) <= 0.7 * len(cells) or (named[at] and side.is_text[at]):
            return True
    return False
