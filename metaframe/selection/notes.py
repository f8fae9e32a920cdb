"""What a user should be told about how their data was handled."""

from collections.abc import Sequence

import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.errors import listing
from metaframe.recipes import Recipe
from metaframe.scoring.folds import fold_count, units_per_class


def empty_gene_notes(X: Floats, genes: Sequence[str]) -> list[str]:
    empty = [genes[column] for column in np.flatnonzero(np.isnan(X).all(axis=0)).tolist()]
    return [f"{len(empty)} gene(s) have no value in any sample and were dropped: {listing(empty)}."] if empty else []


def fold_notes(what: str, wanted: int, classes: Array, y: Ints, groups: Ints | None) -> list[str]:
    if (used := fold_count(wanted, y, groups)) == wanted:
        return []
    smallest = str(classes[np.abs(units_per_class(y, groups) - used).argmin()])
    units = "samples" if groups is None else "independent groups"
    return [f"{what} uses {used} folds rather than {wanted}, as the class {smallest!r} has only {used} {units}."]


def inner_fold_notes(recipe: Recipe, classes: Array, y: Ints, groups: Ints | None) -> list[str]:
    asked = [getattr(getattr(stage, "fitness", None), "cv", None) for stage in recipe.stage]
    counts = sorted({cv for cv in asked if isinstance(cv, int)})
    return [note for count in counts for note in fold_notes("The search", count, classes, y, groups)]
