"""Imputing and scaling, learnt from training samples alone."""

import attrs
import numpy as np

from metaframe.arrays import Floats

NEIGHBOURS = 5
BLOCK_CELLS = 8_000_000


@attrs.frozen(eq=False)
class Preparation:
    """Each gene's filler for gaps, centre and spread."""

    filler: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def learn(cls, X: Floats, scale: str) -> tuple["Preparation", Floats]:
        """The preparation, and the training samples after it."""
        filler = medians(X)
        prepared = np.where(np.isnan(X), filler, X)
        if scale == "none":
            return cls(filler, np.zeros_like(filler), np.ones_like(filler)), prepared
        centre = prepared.mean(axis=0)
        prepared -= centre
        spread = np.sqrt(np.einsum("ij,ij->j", prepared, prepared) / len(X))
        spread[~varies(X) | (spread == 0)] = 1
        prepared /= spread
        return cls(filler, centre, spread), prepared

    def apply(self, X: Floats) -> Floats:
        prepared: Floats = (np.where(np.isnan(X), self.filler, X) - self.centre) / self.spread
        return prepared


def varies(X: Floats) -> np.ndarray:
    """Which genes have two different values."""
    different: np.ndarray = np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0)
    return different


def medians(X: Floats) -> Floats:
    """Of each column's known values, or 0. Several times faster than `np.nanmedian` on wide tables."""
    ordered = np.array(X.T, order="C")
    ordered.sort(axis=1)
    known, genes = len(X) - np.count_nonzero(np.isnan(ordered), axis=1), np.arange(X.shape[1])
    middle: Floats = (ordered[genes, (known - 1) // 2] + ordered[genes, known // 2]) / 2
    return np.nan_to_num(middle)


def fill_from_neighbours(X: Floats) -> Floats:
    """Fill each gap with the mean, in that sample, of the gene's nearest genes, all in standard units."""
    gaps = np.isnan(X)
    incomplete, count = np.flatnonzero(gaps.any(axis=0)), min(NEIGHBOURS, X.shape[1] - 1)
    if not incomplete.size or not count:
        return X
    units, standard = Preparation.learn(X, "standard")
    profiles, filled = np.ascontiguousarray(standard.T, dtype=np.float32), X.copy()
    for genes in np.array_split(incomplete, 1 + incomplete.size * X.shape[1] // BLOCK_CELLS):
        likeness, rows = profiles[genes] @ profiles.T, np.arange(len(genes))
        nearest, total = genes, np.zeros((len(X), len(genes)))
        for _ in range(count):
            likeness[rows, nearest] = -np.inf
            nearest = likeness.argmax(axis=1)
            total += standard[:, nearest]
        guesses = total / count * units.spread[genes] + units.centre[genes]
        filled[:, genes] = np.where(gaps[:, genes], guesses, X[:, genes])
    return filled
