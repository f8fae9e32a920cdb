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

    def require_same(self, X: pd.DataFrame) -> None:
        values = X.loc[:, ~X.columns.duplicated()].reindex(columns=self.genes).to_numpy(dtype=np.float64)
        if not (odd := np.array([self._is_odd(sample) for sample in values])).any():
            return
        found = values[odd]
        usual = np.array(self.median)[~np.isnan(found).all(axis=0)]
        raise MetaframeError(
            f"{odd.sum()} of {len(X)} sample(s) are plainly on another scale than the training data "
            f"({listing(X.index[odd], most=5)}): their typical value is {np.nanmedian(found):.3g}, where the same "
            f"genes had {np.median(usual):.3g}. Log and normalise them as the training data was, or pass --any-scale."
        )

    def _is_odd(self, sample: Floats) -> bool:
        """Whether most genes are far from their usual value, or many times larger or smaller."""
        known = ~np.isnan(sample)
        columns = (sample, self.median, self.magnitude, self.spread, self.low, self.high)
        value, median, magnitude, spread, low, high = np.array(columns)[:, known]
        few = len(value) < ENOUGH_GENES
        if not len(value) or (few and np.mean((value < low) | (value > high)) <= 0.5):
            return False
        shift = np.median(np.abs(value - median) / spread)
        sized = (magnitude > 0) & (value != 0)
        ratio = np.median(np.abs(value[sized]) / magnitude[sized]) if sized.any() else 1
        return bool(shift > MOST_SHIFT * (1 + few) or not 1 / MOST_RATIO < ratio < MOST_RATIO)
