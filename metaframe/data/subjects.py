"""Finds the patient, animal or specimen that several samples come from."""

import re
from collections import Counter
from itertools import compress

import attrs

from metaframe.components import Columns
from metaframe.data import labels, names

_BARCODE = r"^(tcga[-.]\w{2}[-.]\w{4}|gtex[-.]\w+)"
_REPLICATE = re.compile(r"[ ._-]+(rep|replicate|biopsy|aliquot)[ ._-]?\d+$|(?<=.)\.\d$", re.IGNORECASE)
_SPECIMEN = "sample( (id|name|no|number))?|specimen (id|no|number)|biosample|cell line|orig ident|submitter id"
_NOBODY = "NA|none|unknown|missing|-|not (applicable|available|reported)"
_MANY_A_CLASS = 5


@attrs.frozen
class Subjects:
    cells: list[str]
    """Empty for a sample that has none."""
    source: str
    stated: bool
    """Whether the file says that these are patients or the like, so that another file may name the same ones."""

    @property
    def repeats(self) -> int:
        return sum(count - 1 for count in labels.class_sizes(self.cells).values())


def find_subjects(ids: list[str], traits: Columns, classes: list[str]) -> Subjects | None:
    """Stated subjects come before mere ids, and of each kind the one that repeats most. A sample left out has none."""

    def columns(pattern: str) -> Columns:
        named = compress(traits, names.matching(list(traits), pattern))
        return {f"the column {name!r}": traits[name] for name in named}

    def subjects(sources: Columns, *, stated: bool) -> list[Subjects]:
        found = (Subjects(_named_ones(cells, classes), source, stated) for source, cells in sources.items())
        return [each for each in found if _are_subjects(each, classes)]

    barcodes = {
        f"the patient part of {source}": labels.extract(_BARCODE, cells)
        for source, cells in ({"the sample ids": ids} | columns(".*")).items()
        if re.match(_BARCODE, next(filter(None, cells), ""), re.IGNORECASE)
    }
    specimens = {
        source: [_REPLICATE.sub("", cell) for cell in cells]
        for source, cells in ({"the sample ids": ids} | columns(f"{_SPECIMEN}|{names.ANY_ID}|title")).items()
    }
    found = subjects(columns(names.SUBJECT) | barcodes, stated=True)
    if not any(each.repeats for each in found):
        found += [each for each in subjects(specimens, stated=False) if each.repeats]
    return max(found, key=lambda each: each.repeats, default=None)


def _named_ones(cells: list[str], classes: list[str]) -> list[str]:
    """Without placeholders: among ids with digits, a plain word such as `healthy` or `unpaired` is one."""
    cells = labels.tidy(cells)
    values = list(labels.class_sizes(cells))
    nobody = set(compress(values, names.matching(values, _NOBODY)))
    if len(words := {value for value in values if not _has_digit(value)}) < len(values) / 2:
        nobody |= words
    return [cell if label and cell not in nobody else "" for cell, label in zip(cells, classes, strict=True)]


def _are_subjects(found: Subjects, classes: list[str]) -> bool:
    """Rather than the classes again, a flag, or a few conditions."""
    values = set(filter(None, found.cells))
    by_class = Counter(label for cell, label in set(zip(found.cells, classes, strict=True)) if cell).values()
    if max(by_class, default=0) <= 1:
        return False
    if found.stated:
        return len(values) > labels.FEW_SUBJECTS or (all(map(_has_digit, values)) and values != {"0", "1"})
    return min(by_class) >= (2 if found.repeats <= len(values) else _MANY_A_CLASS)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
