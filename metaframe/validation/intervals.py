"""95% intervals for scores from repeated folds.

Every sample is tested once a repeat, so repeats add no samples; and the folds share most of their training samples,
so their errors are not independent. Both are allowed for as Nadeau and Bengio do: the variance of one fold's score is
multiplied by 1 / tests + 1 / (folds - 1), not by 1 / tests alone.
"""

import attrs
import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from metaframe.arrays import Floats, Ints
from metaframe.results.result import Interval

Z = float(ndtri(0.975))
FINAL_PANEL = 4 / 3
"""The final panel is none of the folds' panels, and learns from more samples. Without this allowance, simulated studies
with weak signal were covered only about 91% of the time."""


@attrs.frozen(eq=False)
class Design:
    """How samples were tested. One fold means a fixed model on an independent cohort."""

    y: Ints
    groups: Ints | None
    fold_of: Ints
    """(repeats, samples)."""

    @property
    def folds(self) -> int:
        return int(self.fold_of.max()) + 1

    @property
    def balanced(self) -> Floats:
        """Weights under which every class counts the same."""
        weights: Floats = 1 / np.bincount(self.y)[self.y]
        return weights

    @property
    def inflation(self) -> float:
        """The variance of the mean, over what it would be were each sample an independent trial."""
        return 1.0 if self.folds == 1 else 1 / len(self.fold_of) + self.folds / (self.folds - 1)

    def mean(self, hits: Floats, weights: Floats) -> float:
        return float(np.average(hits.mean(axis=0), weights=weights))

    def interval(self, share: float, weights: Floats) -> Interval:
        """Wilson's, on the effective number of trials. A group counts as one trial, however many samples it has."""
        inflation = self.inflation * (FINAL_PANEL if self.folds > 1 else 1)
        totals = weights if self.groups is None else np.bincount(self.groups, weights)
        return wilson(share, totals.sum() ** 2 / (totals**2).sum() / inflation)

    def auc_interval(self, auc: float) -> Interval:
        """By way of the accuracy that two normal classes with that AUC allow."""
        ends = self.interval(float(ndtr(ndtri(auc) / np.sqrt(2))), self.balanced)
        low, high = ndtr(ndtri(ends) * np.sqrt(2)).tolist()
        return low, high

    def lead_interval(self, lead: Floats) -> Interval:
        """For the balanced mean of paired differences, (repeats, samples): the corrected resampled t interval."""
        weights, mean = self.balanced / self.balanced.sum(), self.mean(lead, self.balanced)
        shares = [np.bincount(fold, weights * (row - mean)) for fold, row in zip(self.fold_of, lead, strict=True)]
        deviations = np.concatenate(shares) * self.folds
        variance = deviations.var(ddof=1) * self.inflation / self.folds
        reach = float(stdtrit(len(deviations) - 1, 0.975) * np.sqrt(variance))
        return max(mean - reach, -1.0), min(mean + reach, 1.0)


def wilson(share: float, trials: float) -> Interval:
    pull = Z**2 / trials
    centre, reach = share + pull / 2, np.sqrt(pull * max(share * (1 - share), 0) + pull**2 / 4)
    low, high = float((centre - reach) / (1 + pull)), float((centre + reach) / (1 + pull))
    return max(min(low, share), 0.0), min(max(high, share), 1.0)
