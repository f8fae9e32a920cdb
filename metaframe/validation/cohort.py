"""Tests the final model on an independent cohort."""

from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from metaframe.arrays import Array, Ints
from metaframe.data.copies import near_copies
from metaframe.data.dataset import Dataset
from metaframe.data.labels import spelling_key, tidy
from metaframe.data.subjects import without_replicate
from metaframe.errors import MetaframeError, listing
from metaframe.results.model import SavedModel
from metaframe.results.result import Result
from metaframe.results.scale import BatchEffect
from metaframe.selection.labels import encode_groups
from metaframe.validation.intervals import Design
from metaframe.validation.performance import performance


def cohort_codes(cohort: Dataset, classes: Sequence[str]) -> Ints:
    """Each sample's place among the training data's classes, however it spells them."""
    labels = [] if cohort.y is None else [str(label) for label in cohort.y]
    loose = {_class_key(name): code for code, name in enumerate(classes)}
    codes = {label: classes.index(label) if label in classes else loose.get(_class_key(label)) for label in set(labels)}
    if unknown := sorted(label for label, code in codes.items() if code is None):
        raise MetaframeError(f"The test cohort has classes that the training data lacks: {listing(unknown)}.")
    if len(set(codes.values())) < 2:
        raise MetaframeError("The test cohort needs labelled samples of at least two classes.")
    return np.array([codes[label] for label in labels], dtype=np.int64)


def _class_key(label: str) -> str:
    return spelling_key(tidy([label])[0])


def with_cohort(result: Result, data: Dataset, cohort: Dataset) -> Result:
    """A cohort that cannot be predicted costs only its own figures."""
    classes = list(result.classes)
    y, (fresh, overlaps) = cohort_codes(cohort, classes), _independent(data, cohort)
    try:
        if len(np.unique(y[fresh])) < 2:
            raise MetaframeError(f"Too little of it is independent. {' '.join(overlaps)}")
        table = _predictions(result.model, cohort.X[fresh])
    except MetaframeError as error:
        return attrs.evolve(result, notes=[*result.notes, f"The independent cohort could not be tested. {error}"])
    notes = [note for note in (*cohort.notes, *overlaps, *table.attrs["notes"]) if note not in result.notes]

    count, predicted = len(table), np.array([classes.index(str(label)) for label in table.predicted])
    groups = encode_groups(None if cohort.groups is None else cohort.groups[fresh], count)
    design = Design(y[fresh], groups, np.zeros((1, count), dtype=np.int64))
    test = performance(design, predicted[None], table.iloc[:, 1:].to_numpy()[None], classes)
    return attrs.evolve(result, test=test, notes=[*result.notes, *(f"Test cohort: {note}" for note in notes)])


def _predictions(model: SavedModel, X: pd.DataFrame) -> pd.DataFrame:
    """What a batch effect costs is part of what a cohort is there to show."""
    try:
        return model.predict(X)
    except BatchEffect:
        table = model.predict(X, check_scale=False)
        table.attrs["notes"].append("Most samples are shifted from the training data, as by a batch effect.")
        return table


def _independent(data: Dataset, cohort: Dataset) -> tuple[Array, list[str]]:
    """Which of the cohort's samples the training data knows nothing of, and notes on the others."""
    trained, samples = len(data.X), cohort.X.index
    copied, related = np.zeros((2, len(samples)), dtype=bool)
    for rows in near_copies(pd.concat([data.X, cohort.X], join="inner").to_numpy()):
        copied[[row - trained for row in rows if rows[0] < trained <= row]] = True
    if data.subjects is not None:
        stems = (stem if (stem := without_replicate(name)) != name else "" for name in map(str, samples))
        theirs, ours = stems if cohort.subjects is None else cohort.subjects, set(map(spelling_key, data.subjects))
        related = np.array([bool(name) and spelling_key(name) in ours for name in theirs]) & ~copied
    reasons = (
        (copied, "they are near copies of training samples"),
        (related, "their patients are in the training data. If those are other people, rename them"),
    )
    notes = [f"Left out {listing(samples[left])}: {why}." for left, why in reasons if left.any()]
    return ~copied & ~related, notes
