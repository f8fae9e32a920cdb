"""Finds the patient, animal or specimen that several samples come from."""

import re
from collections import Counter
from itertools import pairwise

import attrs

from metaframe.components import Columns
from metaframe.data import labels, names

_BARCODE = r"^(tcga[-.]\w{2}[-.]\w{4}|gtex[-.]\w+)"
_REPLICATE = re.compile(r"[ ._-]+(rep|replicate|biopsy|aliquot)[ ._-]?\d+$", re.IGNORECASE)
_SPECIMEN = "sample( (id|name))?|specimen (id|no|number)|biosample|cell line|orig ident|submitter id"
_NOBODY = "NA|none|unknown|missing|-|not (applicable|available|reported)"
_MANY_A_CLASS = 5


@attrs.frozen
class Subjects:
    cells: list[str]
    """Empty for a sample that has none."""
    source: str

    @property
    def repeats(self) -> int:
        return sum(count - 1 for count in labels.class_sizes(self.cells).values())


def find_subjects(ids: list[str], traits: Columns, classes: list[str]) -> Subjects | None:
    """Stated subjects come before mere ids, and of each kind the one that repeats most. A sample left out has none."""

    def columns(pattern: str) -> Columns:
        return {f"the column {name!r}": traits[name] for name in names.those_matching(traits, pattern)}

    def subjects(sources: Columns) -> list[Subjects]:
        return [Subjects(_named_ones(cells, classes), source) for source, cells in sources.items()]

    barcodes = {
        f"the patient part of {source}": labels.extract(_BARCODE, cells)
        for source, cells in ({"the sample ids": ids} | columns(".*")).items()
        if re.match(_BARCODE, next(filter(None, cells), ""), re.IGNORECASE)
    }
    stated = subjects(columns(names.SUBJECT) | barcodes)
    found = [each for each in stated if _fewest_a_class(each, classes) and _are_no_flag(each)]
    if not any(each.repeats for each in found):
        titles = {"the sample ids": ids} | columns(f"{names.ANY_ID}|title")
        stems = {source: _stems(cells) for source, cells in titles.items()}
        specimens = [each for each in subjects(columns(_SPECIMEN)) if _fewest_a_class(each, classes) > 1]
        specimens += [each for each in subjects(stems) if _are_no_conditions(each, classes)]
        found += [each for each in specimens if each.repeats]
    return max(found, key=lambda each: each.repeats, default=None)


def with_dittos(traits: Columns) -> Columns:
    """Fills in patients that are written once and then left empty, as a merged cell is when saved as text."""
    filled: Columns = {}
    for name in names.those_matching(traits, names.SUBJECT):
        cells = traits[name]
        written = list(filter(None, cells))
        gaps = sum(bool(cell) and not after for cell, after in pairwise(cells))
        if 1 < len(written) == len(set(written)) < 2 * gaps:
            last = ""
            filled[name] = [last := cell or last for cell in cells]
    return traits | filled


def without_replicate(sample: str) -> str:
    return _REPLICATE.sub("", sample)


def _stems(cells: list[str]) -> list[str]:
    """Also without the `.1` that R and pandas add to a repeated name."""
    given = set(cells)
    return [without_replicate(stem if (stem := re.sub(r"\.\d+$", "", cell)) in given else cell) for cell in cells]


def _named_ones(cells: list[str], classes: list[str]) -> list[str]:
    """Blanks placeholders, such as `unknown`, or a lone `healthy` among ids with digits."""
    cells = labels.tidy(cells)
    values = list(labels.class_sizes(cells))
    nobody = set(names.those_matching(values, _NOBODY))
    if len(words := {value for value in values if not _has_digit(value)}) < min(3, len(values) / 2):
        nobody |= words
    return [cell if label and cell not in nobody else "" for cell, label in zip(cells, classes, strict=True)]


def _fewest_a_class(found: Subjects, classes: list[str]) -> int:
    """The fewest subjects that a class has; 0 if no class has two, as then they are the classes again."""
    counts = Counter(label for cell, label in set(zip(found.cells, classes, strict=True)) if cell).values()
    return min(counts) if max(counts, default=0) > 1 else 0


def _are_no_flag(found: Subjects) -> bool:
    values = labels.class_sizes(found.cells)
    return len(values) > labels.FEW_SUBJECTS or (len(values) > 2 and all(map(_has_digit, values)))


def _are_no_conditions(found: Subjects, classes: list[str]) -> bool:
    """Ids such as `WT_day7_rep2` make a few large sets, whose samples are independent."""
    are_small = found.repeats <= len(labels.class_sizes(found.cells))
    return _fewest_a_class(found, classes) >= (2 if are_small else _MANY_A_CLASS)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
