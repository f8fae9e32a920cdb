"""Joins a second file to a table: a sample sheet by sample id, an annotation table by gene id."""

from typing import NamedTuple

import attrs

from metaframe.components import Columns, Table
from metaframe.data import names
from metaframe.errors import MetaframeError, listing

BY_POSITION = "Labels are matched to samples by position, because one of the files has no sample ids."


@attrs.frozen
class Joined:
    traits: Columns
    """The sheet's columns in the order of the table's samples, empty for a sample that it lacks."""
    notes: tuple[str, ...]
    conflicts: dict[str, str] = attrs.field(factory=dict)
    """For a column, a sample that has two rows with different values there."""


class _Trial(NamedTuple):
    """A join by one column."""

    title: str
    rows: list[list[int]]
    rank: int

    @property
    def matched(self) -> int:
        return sum(map(bool, self.rows))

    @property
    def surplus(self) -> int:
        """Rows beyond one a sample."""
        return sum(map(len, self.rows)) - self.matched

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.matched, -self.surplus, self.rank


def join(table: Table, sheet: Columns) -> Joined:
    count = len(table.values)
    if len(sheet) == 1:
        return _by_position(sheet, count)
    # The sheet may name the samples by id or by title, or hold a row for each patient.
    keys = [table.samples] if table.samples else []
    keys += [cells for name, cells in table.traits.items() if names.matches(name, f"title|{names.SUBJECT}")]
    if not keys:
        return _by_position(sheet, count)
    samples = table.samples or keys[0]
    sheet = _with_header_as_row(sheet) if set(sheet) & set(samples) else sheet
    title, rows = _best_join(sheet, keys)
    if not any(rows):
        first = next(iter(sheet.values()))
        raise MetaframeError(
            f"none of its ids ({listing(first, 3)}) is a sample of the data ({listing(samples, 3)}). "
            "One of its columns must hold the sample ids."
        )

    notes = [f"Joined the label file by the sample ids in its column {title!r}."]
    if absent := [sample for sample, found in zip(samples, rows, strict=True) if not found]:
        notes.append(f"Samples that are not in the label file ({len(absent):,}): {listing(absent, 20)}.")
    used = {row for found in rows for row in found}
    if unused := [cell for row, cell in enumerate(sheet[title]) if row not in used and cell]:
        notes.append(f"Ids in the label file that match no sample ({len(unused):,}): {listing(unused)}.")
    conflicts = {
        name: sample
        for sample, found in zip(samples, rows, strict=True)
        if len(found) > 1
        for name, cells in sheet.items()
        if len({cells[row].casefold() for row in found}) > 1
    }
    traits = {name: [cells[found[0]] if found else "" for found in rows] for name, cells in sheet.items()}
    return Joined(traits, tuple(notes), conflicts)


def _best_join(sheet: Columns, keys: list[list[str]]) -> tuple[str, list[list[int]]]:
    """The column that gives most samples a row of their own, and each sample's rows. Its name settles a tie."""
    wanted = {names.loosely(name) for ids in keys for name in ids}
    titles = [title for title, cells in sheet.items() if not wanted.isdisjoint(map(names.loosely, set(cells)))]
    trials = [
        _Trial(title, names.places_of(ids, sheet[title]), _id_rank(title, sheet[title], names.SAMPLE_ID))
        for title in titles or list(sheet)[:1]
        for ids in keys
    ]
    best = max(trials, key=lambda trial: trial.merit)
    for other in trials:
        if _rivals(other, best) and any(a and b and a != b for a, b in zip(best.rows, other.rows, strict=True)):
            raise MetaframeError(
                f"its columns {best.title!r} and {other.title!r} both hold the sample ids, in different rows. "
                "Remove or rename the wrong one, and name the right one 'sample'."
            )
    return best.title, best.rows


def _rivals(other: _Trial, best: _Trial) -> bool:
    """Row numbers match numeric ids by accident, so they do not overrule a column of ids that lacks a few."""
    if other.merit == best.merit:
        return True
    holds_ids = names.matches(other.title, f"id|{names.SAMPLE_ID}|{names.SUBJECT}")
    return best.rank < 0 and holds_ids and not other.surplus and 2 * other.matched > best.matched


def _id_rank(title: str, cells: list[str], id_names: str) -> int:
    """1 for a column that is named as the ids, -1 for one that only numbers the rows, else 0."""
    if names.matches(title, f"id|{id_names}"):
        return 1
    is_nameless = names.matches(title, f"column[0-9]+|x|[.]+1|index|row|unnamed: 0|{names.NUMBERING}")
    return -int(is_nameless and any(cells == [str(row + first) for row in range(len(cells))] for first in (0, 1)))


def _by_position(sheet: Columns, count: int) -> Joined:
    title, first = next(iter(sheet.items()))
    if len(sheet) == 1 and title in first:
        return _by_position(_with_header_as_row(sheet), count)
    if len(first) != count:
        raise MetaframeError(
            f"it has {len(first):,} labels for {count:,} samples, and there are no ids to join them by. "
            "Give one label for each sample, or sample ids in both files."
        )
    return Joined(sheet, (BY_POSITION,))


def _with_header_as_row(sheet: Columns) -> Columns:
    return {f"column{n}": [title, *cells] for n, (title, cells) in enumerate(sheet.items(), 1)}


def gene_symbols(genes: list[str], annotation: Columns) -> dict[str, str]:
    wanted = set(genes)
    annotation = _with_header_as_row(annotation) if wanted & set(annotation) else annotation
    ranks = {title: _id_rank(title, cells, names.GENE_ID) for title, cells in annotation.items()}
    matches = {title: len(wanted.intersection(cells)) for title, cells in annotation.items()}
    key = max(annotation, key=lambda title: (matches[title] / (2 if ranks[title] < 0 else 1), ranks[title]))
    if not matches[key]:
        raise MetaframeError(
            f"none of its columns holds the data's gene ids ({listing(genes, 3)}). Check the platform."
        )
    others = [title for title in annotation if title != key]
    named = names.those_matching(others, names.SYMBOL)
    if not named and len(others) != 1:
        raise MetaframeError(f"it is not clear which column holds the symbols ({listing(others)}). Name it 'symbol'.")
    symbols = annotation[min(named or others, key=lambda title: "symbol" not in title.lower())]
    pairs = zip(annotation[key], symbols, strict=True)
    return {gene: symbol for gene, symbol in pairs if gene in wanted and symbol not in ("", "---", "NA")}
