"""Greedy selection of genes that tell about the class and do not repeat each other."""

from numbers import Integral
from typing import Any, Literal, get_args

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.errors import MetaframeError
from metaframe.information.inputs import class_codes, number, one_of, table
from metaframe.information.relevance import Discretisation, States, Variation
from metaframe.kernels import information as kernels

Variant = Literal["difference", "quotient", "f-correlation"]
Criterion = Literal[Variant, "jmi", "cmim"]

_RULES = {
    "difference": kernels.DIFFERENCE,
    "quotient": kernels.QUOTIENT,
    "f-correlation": kernels.CORRELATION,
    "jmi": kernels.JOINT,
    "cmim": kernels.CONDITIONAL,
}
_LEAST_REDUNDANCY = 0.001
"""The floor under a quotient's divisor, without which any gene that is unrelated to the chosen ones would win."""


def mrmr(
    X: Any,
    y: Any,
    n_genes: int = 50,
    *,
    variant: Variant = "difference",
    discretisation: Discretisation = "deviation",
    threshold: float = 0.5,
) -> Ints:
    """Column positions in order of choice, by minimum redundancy and maximum relevance.

    `X` is samples × genes with no missing value, and `y` holds a class label for each sample. "difference" and
    "quotient" weigh a gene's mutual information with the class against its mean with the chosen genes, on three
    states: cut `threshold` standard deviations either side of the mean, or at the "tertiles". "f-correlation"
    divides the F statistic by the mean absolute correlation. Ties go to the earlier column; constant genes come last.
    """
    one_of("variant", variant, get_args(Variant))
    one_of("discretisation", discretisation, get_args(Discretisation))
    values = table(X, "X")
    codes = class_codes(y, len(values), "y")
    if not codes.any():
        raise MetaframeError("y has only one class; genes are chosen to tell two or more apart.")
    if isinstance(n_genes, bool) or not isinstance(n_genes, Integral) or not 1 <= n_genes <= values.shape[1]:
        raise MetaframeError(
            f"n_genes must be a whole number from 1 to the {values.shape[1]:,} genes that X has, not {n_genes!r}."
        )
    return select(values, codes, int(n_genes), variant, discretisation, number("threshold", threshold))


def select(
    X: Floats,
    y: Ints,
    count: int,
    criterion: Criterion,
    discretisation: Discretisation,
    threshold: float,
    kept: int = 0,
) -> Ints:
    """`count` genes in order of choice. The first `kept` columns count as chosen already."""
    if criterion == "f-correlation":
        variation = Variation.of(X, y)
        relevance, floor, total = variation.f_ratios(), _LEAST_REDUNDANCY, variation.total
        profiles = np.empty(X.shape[::-1], dtype=np.float32)
        kernels.fill_profiles(X, variation.means, np.where(total > 0, total, np.inf) ** -0.5, profiles)
        states = States.none()
    else:
        states = States.of(X, y, discretisation, threshold)
        relevance, floor, profiles = states.relevance, _LEAST_REDUNDANCY * len(y), np.empty((0, 0), dtype=np.float32)
    free, constant = relevance[kept:], np.flatnonzero(relevance[kept:] == -np.inf)
    candidates = kept + np.argsort(-free)[: len(free) - len(constant)]
    chosen = np.arange(min(count, kept + len(candidates)))
    kernels.choose(
        _RULES[criterion],
        relevance,
        candidates,
        chosen,
        kept,
        floor,
        profiles,
        states.planes,
        states.classes,
        states.entropies,
        states.n_log_n,
    )
    return np.concatenate((chosen, kept + constant))[:count]
