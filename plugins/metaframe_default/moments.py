"""What the screen, the fitness and the model share: tamed outliers, and classes of equal weight."""

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints

KNEE = 1.5
"""Median absolute deviations from the median at which the scale turns from linear to logarithmic."""
LEAST_KNEE = 0.05
"""Mean absolute deviations added to the knee, for genes that have one value in most samples."""
LIMIT = 2.5
"""Where the scale ends, about six knees from the median, so that no wild value can outweigh the other samples."""


@attrs.frozen(kw_only=True, eq=False)
class SoftScale:
    """Each gene's asinh about its median, clipped, then standardised. A gene's unit and origin make no difference."""

    median: Floats
    knee: Floats
    mean: Floats
    deviation: Floats

    def apply(self, X: Floats) -> Floats:
        return (_soften(X - self.median, self.knee) - self.mean) / self.deviation


@attrs.frozen(kw_only=True, eq=False)
class Moments:
    """Training samples on the soft scale, where each gene has mean 0 and variance 1 if all classes weigh the same."""

    scale: SoftScale
    means: Floats
    """(classes, genes)."""
    residuals: Floats
    """(samples, genes), weighted so that `residuals.T @ residuals` is the mean of the classes' covariances."""

    @classmethod
    def of(cls, X: Floats, y: Ints) -> "Moments":
        sizes = np.bincount(y)
        weights = 1 / (sizes[y] * len(sizes))
        median = _medians(X)
        values = X - median
        knee = _knees(np.abs(values))
        values = _soften(values, knee)

        means = (y == np.arange(len(sizes))[:, None]) @ values / sizes[:, None]
        values -= means[y]
        values *= np.sqrt(weights)[:, None]
        mean = means.mean(axis=0)
        deviation = _or_one(np.sqrt(np.einsum("ij,ij->j", values, values) + means.var(axis=0)))
        values /= deviation
        scale = SoftScale(median=median, knee=knee, mean=mean, deviation=deviation)
        return cls(scale=scale, means=(means - mean) / deviation, residuals=values)


def _soften(offsets: Floats, knee: Floats) -> Floats:
    values = offsets / knee
    return np.clip(np.arcsinh(values, out=values), -LIMIT, LIMIT, out=values)


def _knees(distances: Floats) -> Floats:
    return _or_one(KNEE * _medians(distances) + LEAST_KNEE * distances.mean(axis=0))


def _medians(X: Floats) -> Floats:
    # numpy's vectorised sort is several times faster than its median.
    ordered = np.sort(X, axis=0)
    middle: Floats = (ordered[(len(X) - 1) // 2] + ordered[len(X) // 2]) / 2
    return middle


def _or_one(spreads: Floats) -> Floats:
    return np.where(spreads > 0, spreads, 1.0)
