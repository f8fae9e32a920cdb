"""Scoring through scikit-learn, for any estimator and scorer."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import check_scoring

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.errors import MetaframeError
from metaframe.scoring.inputs import require_finite

_AT_MOST_ONE = ("accuracy", "balanced_accuracy", "f1", "matthews_corrcoef", "roc_auc")


class GenericScorer:
    """Fits a clone of the estimator on each fold. A fold that fails makes the score NaN."""

    def __init__(
        self, X: Array, y: Array, estimator: Any, splits: Iterable[tuple[Ints, Ints]], scoring: Any, columns: Ints
    ) -> None:
        self.X, self.y, self.splits, self.scoring, self.columns = X, y, splits, scoring, columns
        if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
            raise MetaframeError(f"scoring is {scoring!r}; give one scorer's name, or one callable.")
        try:
            self.estimator = clone(estimator)
            self.scorer = check_scoring(self.estimator, scoring)
        except (TypeError, ValueError) as error:
            raise MetaframeError(f"Cannot score {estimator!r} by {scoring!r}: {error}") from error
        self.ceiling = 1.0 if isinstance(scoring, str) and scoring.startswith(_AT_MOST_ONE) else np.inf
        self.folds = sum(1 for _ in splits)

    def __call__(self, subsets: Subsets, floors: Floats | None = None) -> Floats:
        floors = np.full(len(subsets), -np.inf) if floors is None else floors
        return np.array([self._score(row[row >= 0], floor) for row, floor in zip(subsets, floors, strict=True)])

    def _score(self, genes: Ints, floor: float) -> float:
        scores: list[float] = []
        lost = 0.0
        for score in self._fold_scores(genes):
            if isinstance(score, Exception):
                require_finite(self.X[:, genes], self.columns[genes])
                if not scores and not self._can_work and not self._works_on(genes):
                    message = f"{self.estimator!r} with scoring {self.scoring!r} fails on every fold: {score}"
                    raise MetaframeError(message) from score
                return np.nan
            scores.append(score)
            lost += self.ceiling - score
            if self.ceiling == 1 and 1 - lost / self.folds < floor - 1e-9:
                return -np.inf
        return float(np.mean(scores))

    def _fold_scores(self, genes: Ints) -> Iterator[float | Exception]:
        X, y = self.X[:, genes], self.y
        for train, test in self.splits:
            try:
                model = clone(self.estimator)
                model.fit(X[train], y[train])
                yield float(self.scorer(model, X[test], y[test]))
            except Exception as error:
                yield error

    def _works_on(self, genes: Ints) -> bool:
        return any(not isinstance(score, Exception) for score in self._fold_scores(genes))

    @cached_property
    def _can_work(self) -> bool:
        """Tells a subset that does not suit the estimator from an estimator that nothing suits."""
        genes = self.X.shape[1]
        return any(self._works_on(np.arange(size)) for size in {min(size, genes) for size in (1, 10, 100)})
