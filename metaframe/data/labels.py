"""From what is written about each sample to its class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from metaframe.components import Columns
from metaframe.data import names
from metaframe.data.tables.header import is_number
from metaframe.errors import MetaframeError, listing, suggest

# `NA`, `None` and `-` are missing among numbers, but may be classes.
_UNLABELLED = {"", "?", ".", "--", "n/a", "#n/a", "<na>", "nan", "null"}
_MOST_CLASSES = 50
FEW_SUBJECTS = 3
"""With no more values than this, a column such as `case` holds classes, not patients."""


class UnclearLabels(MetaframeError):
    """The data were read, but the user must say where the classes are."""


def tidy(cells: Sequence[str]) -> list[str]:
    """Spellings that differ only in spaces, letter case or the like become the commonest. No label is empty text."""
    spaced = {cell: _spaced(cell) for cell in dict.fromkeys(cells)}
    plain = {cell: re.sub(r"^(-?\d+)\.0+$", r"\1", text) for cell, text in spaced.items()}
    keys = {text: spelling_key(text) for text in plain.values()}
    commonest = dict.fromkeys(_UNLABELLED, "")
    for text, _ in Counter(plain[cell] for cell in cells).most_common():
        commonest.setdefault(keys[text], text)
    return [commonest[keys[plain[cell]]] for cell in cells]


def _spaced(cell: str) -> str:
    visible = re.sub(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]", "", cell)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def spelling_key(label: str) -> str:
    """What all spellings of a label share."""
    key = unicodedata.normalize("NFKC", label).casefold().replace("’", "'").strip()
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def class_sizes(labels: Sequence[str]) -> dict[str, int]:
    return dict(Counter(filter(None, labels)).most_common())


def candidates(traits: Columns) -> dict[str, dict[str, int]]:
    """The traits that could be classes, with the size of each class."""
    sizes = {name: class_sizes(tidy(cells)) for name, cells in traits.items()}
    return {
        name: counts
        for name, counts in sizes.items()
        if 2 <= len(counts) <= min(_MOST_CLASSES, (sum(counts.values()) + 1) / 2)
    }


def infer_target(traits: Columns) -> str:
    """The one trait that is named as the class, or else the only one that could be."""
    if len(named := names.those_matching(traits, names.CLASS)) == 1:
        return named[0]
    possible = candidates(traits)
    for name in names.those_matching(possible, f"{names.SUBJECT}|sample( id)?"):
        if len(possible[name]) > FEW_SUBJECTS:
            del possible[name]
    # Of two traits that split the samples alike, such as a name and its code, the name stands for both.
    splits: dict[tuple[int, ...], str] = {}
    for name in sorted(possible, key=lambda name: all(map(is_number, possible[name]))):
        codes: dict[str, int] = {}
        splits.setdefault(tuple(codes.setdefault(label, len(codes)) for label in tidy(traits[name])), name)
    unlikely = names.those_matching(possible, f"{names.NEVER_CLASS}|{names.SUBJECT}")
    if len(named := names.those_matching(possible, names.LIKELY_CLASS)) == 1:
        return named[0]
    if len(splits) == 1 and (likely := [name for name in [*splits.values(), *possible] if name not in unlikely]):
        return likely[0]
    if not possible:
        raise UnclearLabels(
            "no column holds classes. Give a sample sheet with --labels FILE, name a column with --target NAME, "
            "or take the classes from the sample titles or ids with --label-pattern REGEX."
        )
    choices = "; ".join(f"{name!r} ({describe(sizes, 4)})" for name, sizes in list(possible.items())[:15])
    hint = f" Or use --label-pattern REGEX on the titles ({listing(traits['title'], 2)})." if "title" in traits else ""
    raise UnclearLabels(f"it is not clear which column holds the classes. Give --target with one of: {choices}.{hint}")


def describe(sizes: Mapping[str, int], most: int = 12) -> str:
    return listing((f"{_short(name)} {f'({size})' if is_number(name) else size}" for name, size in sizes.items()), most)


def _short(name: str) -> str:
    return name if len(name) <= 44 else f"{name[:28]}…{name[-15:]}"


def extract(pattern: str, cells: Sequence[str]) -> list[str]:
    """What the pattern's first group, or else the whole pattern, matches in each cell."""
    try:
        compiled = re.compile(pattern.replace("’", "'"), re.IGNORECASE)
    except re.error as error:
        raise MetaframeError(f"the pattern {pattern!r} is not a regular expression: {error}.") from None
    matches = (compiled.search(cell.replace("’", "'")) for cell in cells)
    return [next(filter(None, match.groups()), match[0]) if match else "" for match in matches]


def settle_na(labels: list[str]) -> tuple[list[str], list[str]]:
    """R writes NA for a missing label, yet a class may have that name. Returns the labels and a note."""
    sizes = class_sizes(labels)
    if not (count := sizes.pop("NA", 0)):
        return labels, []
    if len(sizes) < 2 or count >= max(3, min(sizes.values()) / 2):
        return labels, [f"'NA' is read as a class of {count}. If it means no label, name the others with --class."]
    note = "'NA' is read as no label. If it is a class, name every class with --class."
    return ["" if label == "NA" else label for label in labels], [note]


def renaming(classes: Sequence[str] | Mapping[str, str], labels: Sequence[str], *, strict: bool) -> dict[str, str]:
    """The new name of each class that is kept. Unless strict, one that no sample has is no mistake."""
    present = {spelling_key(name): name for name in class_sizes(labels)}
    if isinstance(classes, Mapping):
        pairs = [(str(old), str(new)) for old, new in classes.items()]
    else:
        texts = [classes] if isinstance(classes, str) else map(str, classes)
        pairs = [
            (text, "") if spelling_key(text) in present or "=" not in text else text.rpartition("=")[::2]
            for text in texts
        ]
    new_names = {}
    for old, new in pairs:
        if name := present.get(spelling_key(old)):
            new_names[name] = new.strip() or name
        elif strict:
            raise MetaframeError(f"there is no class {old!r}. {suggest(old, present.values())}")
    return new_names


def refuse_non_classes(labels: Sequence[str], source: str) -> None:
    sizes = class_sizes(labels)
    levels, total = len(sizes), sum(sizes.values())
    if not sizes:
        raise MetaframeError(f"{source} gives no sample a class. Choose another column with --target NAME.")
    sparse = levels > 5 and levels > total / 2
    if all(map(is_number, sizes)):
        numbers = np.array([float(name.replace(",", ".")) for name in sizes])
        codes = numbers.min() <= 1 and np.ptp(numbers) == levels - 1
        if sparse or (levels > 5 and (numbers % 1).any()) or (levels > 20 and not codes):
            raise MetaframeError(
                f"{source} is continuous, with {levels:,} different values, and only classes can be predicted. "
                "Divide it into classes first, or choose another column with --target NAME."
            )
    elif sparse:
        raise MetaframeError(
            f"{source} has {levels:,} different values among {total:,} samples ({listing(sizes, 3)}), so they are no "
            "classes. Choose another column with --target NAME, or a part of each value with --label-pattern REGEX."
        )
