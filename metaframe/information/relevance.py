"""How much each gene alone says about the class. A constant gene scores -inf, so that it always comes last."""

from typing import Literal

import attrs
import numpy as np
from numpy.typing import ArrayLike

from metaframe.arrays import Floats, Ints
from metaframe.kernels import information as kernels
from metaframe.kernels.bits import Bits, class_members, exact_logs, in_blocks, words_for

Discretisation = Literal["deviation", "tertiles"]


def plain(X: ArrayLike) -> Floats:
    """In the one form that the kernels are compiled for; a copy only if it is in another."""
    return np.require(X, float, ["C", "W", "E"])


def top(scores: Floats, count: int) -> Ints:
    """Positions of the highest scores; of equals, the earlier first."""
    return np.argsort(-scores, kind="stable")[:count]


@attrs.frozen(eq=False)
class Variation:
    """Each gene's mean, and its sums of squares between and within the classes."""

    means: Floats
    between: Floats
    within: Floats

    @classmethod
    def of(cls, X: Floats, y: Ints) -> "Variation":
        # Offsets from a member of the class lose no digits in one pass, and are exactly 0 where nothing varies.
        _, firsts, counts = np.unique(y, return_index=True, return_counts=True)
        origins, sizes = X[firsts], counts[:, None].astype(float)
        sums, squares = np.zeros_like(origins), np.zeros(X.shape[1])
        kernels.add_moments(plain(X), y, origins, sums, squares)
        centres = origins - origins[0] + sums / sizes
        centre = (sizes * centres).sum(axis=0) / len(y)
        return cls(
            means=origins[0] + centre,
            between=(sizes * (centres - centre) ** 2).sum(axis=0),
            within=squares - (sums**2 / sizes).sum(axis=0),
        )

    @property
    def total(self) -> Floats:
        return self.between + self.within

    @property
    def relevance(self) -> Floats:
        """The F statistic without its degrees of freedom, which all genes share; inf where a gene is the class."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.total > 0, self.between / self.within, -np.inf)


def f_ratios(X: Floats, y: Ints) -> Floats:
    """Scores in the order of the one-way analysis of variance's F."""
    return Variation.of(X, y).relevance


def rank_ratios(X: Floats, y: Ints) -> Floats:
    """Kruskal and Wallis's H, corrected for ties, over samples - 1."""
    variation = Variation.of(_ranks(X), y)
    shares = np.divide(variation.between, variation.total, out=np.full(X.shape[1], -np.inf), where=variation.total > 0)
    # Many genes have the same rank sums, and rounding errors must not order them.
    return np.asarray(shares.round(11))


def _ranks(X: Floats) -> Floats:
    from scipy.stats import rankdata

    return plain(rankdata(X, axis=0))


@attrs.frozen(eq=False)
class States:
    """Genes cut into low, middle and high. Information is in nats times samples."""

    planes: Bits
    """(3, words, genes)"""
    classes: Bits
    entropies: Floats
    n_log_n: Floats
    relevance: Floats
    """Mutual information with the class."""

    @classmethod
    def of(cls, X: Floats, y: Ints, discretisation: Discretisation, threshold: float) -> "States":
        samples, genes = X.shape
        values = plain(X) if discretisation == "deviation" else _ranks(X)
        variation = Variation.of(values, y)
        if discretisation == "deviation":
            reach = threshold * np.sqrt(variation.total / (samples - 1))
            lower, upper = variation.means - reach, variation.means + reach
        else:
            lower, upper = np.full(genes, samples / 3 + 0.5), np.full(genes, 2 * samples / 3 + 0.5)
        planes = np.zeros((3, words_for(samples), genes), dtype=np.uint64)
        kernels.mark_states(values, lower, upper, planes)
        classes, n_log_n = class_members(y), np.arange(samples + 1) * exact_logs(samples)
        blocks = in_blocks(planes, np.arange(genes))
        entropies = kernels.uncertainties(blocks, class_members(np.zeros_like(y)), n_log_n).ravel()[:genes]
        information = entropies - kernels.uncertainties(blocks, classes, n_log_n).ravel()[:genes]
        return cls(planes, classes, entropies, n_log_n, np.where(variation.total > 0, information, -np.inf))
