"""Turns what a caller passes into the arrays that the kernels take, or says what is wrong with it."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from metaframe.arrays import Floats, Ints
from metaframe.errors import MetaframeError, suggest
from metaframe.information.relevance import plain

_MOST_SQUARES = 1e300


def table(values: Any, name: str, *, column: bool = False) -> Floats:
    """Finite numbers, samples × genes. With `column`, a flat list is one gene."""
    try:
        array = np.asarray(values.toarray() if issparse(values) else values)
        if np.iscomplexobj(array):
            raise TypeError("it has complex numbers")
        array = plain(array)
    except (TypeError, ValueError) as error:
        raise MetaframeError(f"{name} must hold real numbers only; leave out ids and labels ({error}).") from None
    if column and array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or not array.size:
        raise MetaframeError(f"{name} must be a table of samples × genes, but its shape is {array.shape}.")
    if not np.vdot(array, array) < _MOST_SQUARES:
        row, gene = np.unravel_index(np.abs(array).argmax(), array.shape)
        mend = "Impute missing values first" if np.isnan(array[row, gene]) else "Replace it, or rescale the gene"
        raise MetaframeError(f"{name} has {array[row, gene]} at row {row}, column {gene}. {mend}.")
    return array


def class_codes(labels: Any, samples: int, name: str) -> Ints:
    """Codes from 0, in order of first appearance."""
    array = np.asarray(labels, dtype=object if isinstance(labels, Sequence) else None)
    if array.shape not in ((samples,), (samples, 1)):
        raise MetaframeError(
            f"{name} must have one label for each of the {samples:,} samples, not shape {array.shape}."
        )
    codes, classes = pd.factorize(array.ravel())
    if codes.min() < 0:
        raise MetaframeError(f"{name} has no label at row {codes.argmin()}. Label that sample, or leave it out.")
    if any(isinstance(label, float | np.floating) and not label.is_integer() for label in classes):
        raise MetaframeError(f"{name} is continuous, but class labels are needed. Cut it into groups first.")
    return np.asarray(codes, dtype=np.int64)


def number(name: str, value: Any) -> float:
    """A finite number that is not negative."""
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise MetaframeError(f"{name} must be a finite number of 0 or more, not {value!r}.")
    return float(value)


def one_of(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        raise MetaframeError(f"there is no {name} {value!r}. {suggest(value, choices)}")
