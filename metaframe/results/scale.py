"""Tells whether new samples are on the training data's scale."""

from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from metaframe.arrays import Floats, Ints
from metaframe.errors import MetaframeError, listing
from metaframe.selection.prepare import Preparation, medians, varies

REFERENCE_GENES = 200
ENOUGH_GENES = 20
MOST_RATIO = 6.0
MOST_SHIFT = 4.0
MOST_OUTSIDE = 0.7
LEVEL_GENES = 100
LEAST_REACH = 0.5
MARGIN = 0.25
FALSE_ALARMS = 0.001
_MEND = "Log and normalise them as the training data was; `metaframe predict --any-scale` takes them as they are."


class BatchEffect(MetaframeError):
    """The scale is the training data's, but the level is not."""


@attrs.frozen(kw_only=True)
class Scale:
    """Typical training values of the panel's genes, and of others spread over the table."""

    genes: list[str]
    median: list[float]
    magnitude: list[float]
    spread: list[float]
    low: list[float]
    high: list[float]
    levels: list[float]
    """The least and most that a new sample's level should be: its median gene, in standard deviations from usual."""
    whole_numbers: bool
    """Whether the values were whole numbers as read."""

    @classmethod
    def learn(cls, X: Floats, names: Sequence[str], panel: Ints, *, whole_numbers: bool) -> "Scale":
        columns = np.union1d(panel, np.linspace(0, X.shape[1] - 1, REFERENCE_GENES).astype(int))
        columns = columns[varies(X[:, columns])]
        values = X[:, columns]
        usual = Preparation.learn(values, "standard")[0]
        return cls(
            genes=[names[column] for column in columns],
            median=usual.filler.tolist(),
            magnitude=medians(np.abs(values)).tolist(),
            spread=usual.spread.tolist(),
            low=np.nanmin(values, axis=0).tolist(),
            high=np.nanmax(values, axis=0).tolist(),
            levels=_expected_range(_levels(values, usual.filler, usual.spread)),
            whole_numbers=whole_numbers,
        )

    def check(self, X: pd.DataFrame) -> list[str]:
        """Refuses data that is on another scale or level, and gives a note on a minority of samples that seem to be."""
        values = X.reindex(columns=self.genes).to_numpy(dtype=np.float64)
        odd = np.array([self._is_odd(sample) for sample in values])
        if odd.mean() >= 0.5:
            found = values[odd]
            usual = np.array([self.low, self.high])[:, ~np.isnan(found).all(axis=0)]
            raise MetaframeError(
                f"{odd.sum()} of {len(X)} sample(s) are plainly on another scale than the training data "
                f"({listing(X.index[odd])}): their values run from {np.nanmin(found):.3g} to {np.nanmax(found):.3g}, "
                f"where the same genes ran from {usual.min():.3g} to {usual.max():.3g}. {_MEND}"
            )
        levels, enough = _levels(values, self.median, self.spread), (~np.isnan(values)).sum(axis=1) >= LEVEL_GENES
        odd |= enough & ((levels < self.levels[0]) | (levels > self.levels[1]))
        names = listing(X.index[odd])
        if odd.mean() >= 0.5:
            raise BatchEffect(
                f"{odd.sum()} of {len(X)} sample(s) are shifted from the training data ({names}), as by a batch "
                f"effect: their typical gene is {np.median(np.abs(levels[odd])):.1f} standard deviations off. {_MEND}"
            )
        note = f"Do not trust the predictions for samples that are far from the training data's scale: {names}."
        return [note] if odd.any() else []

    def _is_odd(self, sample: Floats) -> bool:
        """Whether most genes are out of range or far from their usual value, or the large ones differ manyfold."""
        columns = (sample, self.median, self.magnitude, self.spread, self.low, self.high)
        value, median, magnitude, spread, low, high = np.array(columns)[:, ~np.isnan(sample)]
        outside, few = np.count_nonzero((value < low) | (value > high)), len(value) < ENOUGH_GENES
        if few and outside <= len(value) / 2:
            return False
        size, usual = np.quantile([np.abs(value), magnitude], 0.9, axis=1)
        return bool(
            np.median(np.abs(value - median) / spread) > MOST_SHIFT * (1 + few)
            or (size > 0 and usual > 0 and not 1 / MOST_RATIO < size / usual < MOST_RATIO)
            or (not few and outside > MOST_OUTSIDE * len(value))
        )


def _levels(values: Floats, median: ArrayLike, spread: ArrayLike) -> Floats:
    shifts = (values - np.asarray(median)) / np.asarray(spread)
    return medians(shifts.T) if shifts.size else np.zeros(len(values))


def _expected_range(levels: Floats) -> list[float]:
    """Student's prediction interval for one more sample, widened to hold a rare class that lies apart."""
    count = len(levels)
    reach = max(stdtrit(count - 1, 1 - FALSE_ALARMS / 2) * levels.std(ddof=1) * np.sqrt(1 + 1 / count), LEAST_REACH)
    return [
        float(min(levels.mean() - reach, levels.min() - MARGIN)),
        float(max(levels.mean() + reach, levels.max() + MARGIN)),
    ]
