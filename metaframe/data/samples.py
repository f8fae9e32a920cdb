"""What the data file and the label file together say of each sample, and the classes and groups in it."""

from collections.abc import Mapping, Sequence

import attrs

from metaframe.components import Columns, Table
from metaframe.data import labels
from metaframe.data.sheets import Joined
from metaframe.data.subjects import Subjects, find_subjects
from metaframe.errors import MetaframeError, listing, suggest

NO_GROUPS = "none"


@attrs.frozen
class Samples:
    ids: list[str]
    traits: Columns
    labelling: Columns
    """The traits among which the classes are sought: the label file's, if there is one."""
    declared: str | None
    conflicts: dict[str, str]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, sheet: Joined | None) -> "Samples":
        ids = table.samples or [str(n + 1) for n in range(len(table.values))]
        notes = () if table.samples else ("There are no sample ids; samples are numbered from 1.",)
        if sheet is None:
            return cls(ids, table.traits, table.traits, table.target, {}, notes)
        return cls(ids, table.traits | sheet.traits, sheet.traits, None, sheet.conflicts, notes + sheet.notes)

    def classes(
        self,
        target: str | None,
        pattern: str | None,
        kept: Sequence[str] | Mapping[str, str] | None,
        groups: str | None,
        strict: bool,
    ) -> tuple[list[str], list[str], list[str]]:
        """Each sample's class before and after `kept` is applied, empty if it has none; and notes."""
        if target is None and pattern is None:
            others = {
                name: cells for name, cells in self.labelling.items() if name.casefold() != (groups or "").casefold()
            }
            target = self.declared or labels.infer_target(others)
        cells, source = self._column(target, pattern)
        written = labels.tidy(cells)
        notes = [f"Classes are from {source}."]
        if respelt := {cell: label for cell, label in zip(cells, written, strict=True) if label and cell != label}:
            notes.append(f"Read {listing(f'{cell!r} as {label!r}' for cell, label in respelt.items())}.")
        if kept:
            new_names = labels.renaming(kept, written, strict=strict)
            final = [new_names.get(label, "") for label in written]
            if left := labels.class_sizes([label for label in written if label not in new_names]):
                notes.append(f"Classes left out: {labels.describe(left)}.")
            if renamed := [f"{old!r} to {new!r}" for old, new in new_names.items() if old != new]:
                notes.append(f"Renamed {listing(renamed)}.")
        else:
            written, na_notes = labels.settle_na(written)
            final, notes = written, notes + na_notes
        labels.refuse_non_classes(final, source)
        if unlabelled := [sample for sample, label in zip(self.ids, written, strict=True) if not label]:
            notes.append(f"Samples left out for lack of a label ({len(unlabelled):,}): {listing(unlabelled, 20)}.")
        return written, final, notes

    def subjects(self, name: str | None, pattern: str | None, classes: list[str]) -> Subjects | None:
        if name == NO_GROUPS:
            return None
        if name is None and pattern is None:
            return find_subjects(self.ids, self.traits, classes)
        cells, source = self._column(name, pattern)
        return Subjects(["" if cell == "NA" else cell for cell in labels.tidy(cells)], source)

    def groups(self, subjects: Subjects | None, *, asked: bool) -> tuple[list[str] | None, list[str]]:
        """Each sample's group, if there are any; and notes."""
        if subjects is None or not (asked or subjects.repeats):
            return None, []
        groups = [cell or f"only {sample}" for sample, cell in zip(self.ids, subjects.cells, strict=True)]
        if not asked:
            return groups, [f"Repeats in {subjects.source} stay in one fold (--groups {NO_GROUPS} stops this)."]
        notes = [f"Groups are from {subjects.source}."]
        if alone := [sample for sample, cell in zip(self.ids, subjects.cells, strict=True) if not cell]:
            notes.append(f"Samples without a group each form their own ({len(alone):,}): {listing(alone)}.")
        return groups, notes

    def _column(self, name: str | None, pattern: str | None) -> tuple[list[str], str]:
        """The cells, and words for where they are from. A pattern alone tries the titles, then the ids."""
        if name is not None:
            name = self._spelt(name)
            sources = {f"the column {name!r}": self.traits[name]}
        else:
            sources = {"the sample titles": self.traits["title"]} if "title" in self.traits else {}
            sources["the sample ids"] = self.ids
        for source, cells in sources.items():
            if pattern is None:
                return cells, source
            if any(found := labels.extract(pattern, cells)):
                return found, f"the pattern {pattern!r} in {source}"
        source, cells = next(iter(sources.items()))
        raise MetaframeError(f"the pattern {pattern!r} matches nothing in {source} ({listing(cells, 3)}).")

    def _spelt(self, name: str) -> str:
        if name not in self.traits:
            by_lower_case = {title.casefold(): title for title in self.traits}
            if name.strip().casefold() not in by_lower_case:
                raise MetaframeError(f"there is no column {name!r} about the samples. {suggest(name, self.traits)}")
            name = by_lower_case[name.strip().casefold()]
        if name in self.conflicts:
            raise MetaframeError(f"sample {self.conflicts[name]} has two rows that differ in {name!r}. Remove one.")
        return name
