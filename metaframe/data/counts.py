"""Raw RNA-seq counts: telling them from other values, and putting samples on one scale."""

import numpy as np

from metaframe.arrays import Array, Floats

_FEWEST_GENES = 50  # A sum over fewer says little about depth.
_MOST_LEVELS = 20  # Of discretised data.
_LEAST_WHOLE = 0.25  # Intensities written with one decimal are whole one time in ten.
_UNEVEN = 1.25


def looks_like_counts(X: Array) -> bool:
    """Whether the values are whole, start near zero and have a long upper tail, as read counts do.

    Counts that were filtered, or that a quantifier made partly fractional, are told by their uneven depth as well.
    """
    if X.shape[1] < _FEWEST_GENES or not len(X):
        return False
    rows = X[:: max(1, X.size // 2_000_000)]
    values = rows[~np.isnan(rows)]
    if not values.any() or (least := values.min()) < 0:
        return False
    whole, depths = np.mean(values[values > 0] % 1 == 0), np.nansum(rows, axis=1)
    if not (whole == 1 and least <= 3) and not (whole >= _LEAST_WHOLE and depths.max() > _UNEVEN * depths.min()):
        return False
    # Intensities clipped at a floor pile up there and are level above it, where counts go on falling.
    at_floor, just_above, further = (np.count_nonzero(values == least + step) for step in (0, 1, 9))
    clipped = at_floor > 10 * just_above and just_above < 1.5 * further
    return bool(values.max() > _MOST_LEVELS and values.mean() > 1.2 * np.median(values) and not clipped)


def log_cpm(X: Array) -> Floats:
    """log2(1 + counts per million). Each sample needs only its own counts, so nothing leaks between folds."""
    counts = np.asarray(X, dtype=np.float64)
    depth = np.nansum(counts, axis=1, keepdims=True)
    scaled: Floats = counts * (1e6 / np.where(depth > 0, depth, 1))
    scaled += 1
    return np.log2(scaled, out=scaled)
