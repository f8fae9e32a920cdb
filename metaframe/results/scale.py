"""Tells whether new samples are on the training data's scale."""

from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from metaframe.arrays import Floats, Ints
from metaframe.errors import MetaframeError, listing
from metaframe.selection.prepare import Preparation, medians, varies

REFERENCE_GENES = 200
ENOUGH_GENES = 20
MOST_RATIO = 6.0
MOST_SHIFT = 4.0
MOST_OUTSIDE = 0.7


@attrs.frozen(kw_only=True)
class Scale:
    """Typical training values of the panel's genes, and of others spread over the table."""

    genes: list[str]
    median: list[float]
    magnitude: list[float]
    spread: list[float]
    low: list[float]
    high: list[float]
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
            whole_numbers=whole_numbers,
        )

    def check(self, X: pd.DataFrame) -> list[str]:
        """Refuses data that is on another scale, and gives a note on a minority of samples that seem to be."""
        values = X.reindex(columns=self.genes).to_numpy(dtype=np.float64)
        if not (odd := np.array([self._is_odd(sample) for sample in values])).any():
            return []
        names, found = listing(X.index[odd]), values[odd]
        if odd.mean() < 0.5:
            return [f"Do not trust the predictions for samples that are far from the training data's scale: {names}."]
        usual = np.array([self.low, self.high])[:, ~np.isnan(found).all(axis=0)]
        raise MetaframeError(
            f"{odd.sum()} of {len(X)} sample(s) are plainly on another scale than the training data ({names}): their "
            f"values run from {np.nanmin(found):.3g} to {np.nanmax(found):.3g}, where the same genes ran from "
            f"{usual.min():.3g} to {usual.max():.3g}. Log and normalise them as the training data was; "
            "`metaframe predict --any-scale` takes them as they are."
        )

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
