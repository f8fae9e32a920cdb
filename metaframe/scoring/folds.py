"""Stratified folds that keep groups whole and adapt to small classes."""

import numbers
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import attrs
import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, check_cv

from metaframe.arrays import Ints, Splits
from metaframe.errors import MetaframeError

PAIRED_PARTS = 5


def units_per_class(y: Ints, groups: Ints | None) -> Ints:
    """How many independent units each class has: groups, or else samples."""
    return np.bincount(y if groups is None else np.unique(np.stack([y, groups]), axis=1)[0])


def fold_count(wanted: int, y: Ints, groups: Ints | None) -> int:
    """No more folds than the smallest class can fill. A class of one unit can fill none, and has no say."""
    units = units_per_class(y, groups)
    return int(min([wanted, *units[units > 1]])) if units.max() > 1 else 2


def stratified_splits(y: Ints, groups: Ints | None, folds: int, repeats: int = 1, seed: int | None = None) -> Splits:
    """scikit-learn's stratified folds, shuffled when there is a seed, dealt over whole groups."""
    unit_of, strata = _units(y, groups)
    folds = min(fold_count(folds, y, groups), len(strata))
    if folds < 2:
        raise MetaframeError("All samples belong to one group, so none can be held out.")
    sizes = np.bincount(strata)
    # Strata too small to reach every fold are dealt out along with the largest.
    strata = np.where(sizes[strata] < folds, sizes.argmax(), strata)
    if seed is None:
        splitter = StratifiedKFold(folds)
    else:
        splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    return [_split(unit_of, test) for _, test in splitter.split(strata, strata)]


@attrs.frozen(eq=False)
class HeldOut:
    """Splits that train on all but their test rows. Made as needed: as a list, leave-one-out's would be samples²."""

    tests: Sequence[Ints]
    samples: int

    def __iter__(self) -> Iterator[tuple[Ints, Ints]]:
        rows = np.arange(self.samples)
        for test in self.tests:
            training = np.ones(self.samples, dtype=bool)
            training[test] = False
            yield rows[training], test


def inner_splits(cv: Any, y: Ints, groups: Ints | None, rng: np.random.Generator) -> Iterable[tuple[Ints, Ints]]:
    """The folds that a fitness's `cv` parameter stands for."""
    if not isinstance(cv, numbers.Integral | str):
        return _users_splits(cv, y, groups)
    unit_of, rows = _units(y, groups)[0], np.arange(len(y))
    # An outer fold may leave a class with one unit, which must then be in every training set.
    needed = np.isin(unit_of, unit_of[(units_per_class(y, groups) < 2)[y]])
    if needed.all():
        return [(rows, rows)]
    if cv == "loo":
        tests = members(unit_of)
    else:
        splits = _paired_splits(y, groups, rng) if isinstance(cv, str) else stratified_splits(y, groups, int(cv))
        tests = [test for _, test in splits]
    return HeldOut([free for test in tests if (free := test[~needed[test]]).size], len(y))


def members(groups: Ints) -> list[Ints]:
    """The rows of each group."""
    return np.split(groups.argsort(kind="stable"), np.cumsum(np.unique(groups, return_counts=True)[1])[:-1])


def _users_splits(cv: Any, y: Ints, groups: Ints | None) -> Splits:
    splitter = check_cv(cv, y, classifier=True)
    if groups is None and _takes_groups(splitter):
        raise MetaframeError(f"cv={cv!r} needs groups: pass them to fit(), with metadata routing on in a pipeline.")
    splits = list(splitter.split(y, y, groups) if _takes_groups(splitter) else splitter.split(y, y))
    if any(np.max(rows, initial=0) >= len(y) for split in splits for rows in split):
        raise MetaframeError(f"cv lists rows beyond the {len(y)} samples in hand; inside folds, give a splitter.")
    if groups is not None and any(np.isin(groups[test], groups[train]).any() for train, test in splits):
        raise MetaframeError(
            "cv puts samples of one group on both sides of a split; give a number or a group splitter."
        )
    return splits


def _takes_groups(splitter: Any) -> bool:
    return hasattr(splitter, "get_metadata_routing") and bool(
        splitter.get_metadata_routing().consumes("split", ["groups"])
    )


def _units(y: Ints, groups: Ints | None) -> tuple[Ints, Ints]:
    """Each sample's unit, and each unit's stratum: the rarest class in it."""
    if groups is None:
        return np.arange(len(y)), y
    unit_of = np.unique(groups, return_inverse=True)[1]
    rarest_first = np.lexsort((y, units_per_class(y, groups)[y]))
    return unit_of, y[rarest_first[np.unique(unit_of[rarest_first], return_index=True)[1]]]


def _split(unit_of: Ints, test_units: Ints) -> tuple[Ints, Ints]:
    held_out = np.zeros(len(unit_of), dtype=bool)
    held_out[test_units] = True
    return np.flatnonzero(~held_out[unit_of]), np.flatnonzero(held_out[unit_of])


def _paired_splits(y: Ints, groups: Ints | None, rng: np.random.Generator) -> Splits:
    """Each class is cut in five, and one part of each makes a test set: all 25 pairings, or 25 even ones of more."""
    unit_of, strata = _units(y, groups)
    classes = [rng.permutation(np.flatnonzero(strata == stratum)) for stratum in np.unique(strata)]
    parts = [np.array_split(units, min(PAIRED_PARTS, len(units))) for units in classes if len(units) > 1]
    if not parts:
        return stratified_splits(y, groups, PAIRED_PARTS)
    # Class c takes part (a + c * b): over all a and b, any two of the first five classes meet in every pairing.
    choices = {
        tuple((a + c * b) % PAIRED_PARTS % len(cut) for c, cut in enumerate(parts))
        for a, b in product(range(PAIRED_PARTS), repeat=2)
    }
    tests = [np.concatenate([cut[part] for cut, part in zip(parts, choice, strict=True)]) for choice in sorted(choices)]
    return [_split(unit_of, test) for test in tests]
