"""Greedy selection of genes that tell about the class and do not repeat each other."""

from numbers import Integral
from typing import Any, Literal, get_args

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.errors import MetaframeError
from metaframe.information.inputs import class_codes, number, one_of, table
from metaframe.information.relevance import Discretisation, States, Variation, plain
from metaframe.kernels import information as kernels
from metaframe.kernels.bits import BLOCK, in_blocks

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
    measures = Variation.of(X, y) if criterion == "f-correlation" else States.of(X, y, discretisation, threshold)
    relevance, size = measures.relevance, X.shape[1]
    order = np.concatenate((np.arange(kept), kept + np.argsort(-relevance[kept:])))
    columns, on_offer = in_blocks(np.arange(size), order), in_blocks(relevance, order)
    on_offer.flat[size:] = -np.inf
    if isinstance(measures, Variation):
        genes, floor = kernels.Genes(profiles=_profiles(X, measures, columns)), _LEAST_REDUNDANCY
    else:
        genes = kernels.Genes(
            states=in_blocks(measures.planes, order),
            entropies=in_blocks(measures.entropies, order),
            classes=measures.classes,
            n_log_n=measures.n_log_n,
        )
        floor = _LEAST_REDUNDANCY * len(y)
    constant = kept + np.flatnonzero(relevance[kept:] == -np.inf)
    chosen = np.arange(min(count, size - len(constant)))
    kernels.choose(_RULES[criterion], genes, columns, on_offer, floor, kept, chosen)
    return np.concatenate((order[chosen], constant))[:count]


def _profiles(X: Floats, variation: Variation, columns: Ints) -> kernels.Singles:
    """Genes whose dot products are their correlations; a constant gene is all zeros."""
    scales = 1 / np.sqrt(np.where(variation.total > 0, variation.total, np.inf))
    profiles = np.zeros((len(columns), len(X) + -len(X) % 4, BLOCK), dtype=np.float32)
    kernels.fill_profiles(plain(X), columns, variation.means[columns], scales[columns], profiles)
    return profiles
