"""The classifier fitted on a panel, with its imputing, scaling and probabilities."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from metaframe.arrays import Floats, Ints
from metaframe.components import Classifier, Problem, Space
from metaframe.scoring.folds import stratified_splits
from metaframe.selection.prepare import Preparation


class PanelModel:
    """Takes the panel's columns as they were read, and class codes below `classes`."""

    def __init__(
        self, classifier: Classifier, scale: str, X: Floats, y: Ints, groups: Ints | None, classes: int
    ) -> None:
        self._preparation, self._X = Preparation.learn(X, scale)
        self._seen, self._y = np.unique(y, return_inverse=True)
        self._groups, self._classes = groups, classes
        genes = X.shape[1]
        problem = Problem(X=self._X, y=self._y, groups=groups, space=Space(size=genes, least=genes, most=genes))
        self.classifier = classifier.tuned(problem)
        self.estimator = self.classifier.estimator().fit(self._X, self._y)

    def predict(self, X: Floats) -> Ints:
        codes: Ints = self._seen[_evidence(self.estimator, self._preparation.apply(X)).argmax(axis=1)]
        return codes

    def probabilities(self, X: Floats) -> Floats:
        """(samples, classes); the largest in each row is the prediction."""
        evidence = _evidence(self.estimator, self._preparation.apply(X))
        if not hasattr(self.estimator, "predict_proba"):
            evidence = softmax(self._sharpness * evidence, axis=1)
        probabilities = np.zeros((len(X), self._classes))
        probabilities[:, self._seen] = evidence
        return probabilities

    @cached_property
    def _sharpness(self) -> float:
        """The factor that turns decision values into log odds, fitted out of fold with Platt's softened targets."""
        X, y = self._X, self._y
        evidence = _evidence(self.estimator, X)
        for train, test in stratified_splits(y, self._groups, 3):
            if len(np.unique(y[train])) == len(self._seen):
                evidence[test] = _evidence(clone(self.estimator).fit(X[train], y[train]), X[test])
        doubt = 1 / (np.bincount(y)[y][:, None] + 2)
        targets = np.where(y[:, None] == np.arange(len(self._seen)), 1 - doubt, doubt / (len(self._seen) - 1))

        def loss(log_factor: float) -> float:
            return float(-(targets * log_softmax(np.exp(log_factor) * evidence, axis=1)).sum())

        return float(np.exp(minimize_scalar(loss, bounds=(-6, 6), method="bounded").x))


def _evidence(estimator: Any, X: Floats) -> Floats:
    """(samples, classes): probabilities where the estimator has them, else decision values, else its votes."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), dtype=np.float64)
    if not hasattr(estimator, "decision_function"):
        return np.asarray(estimator.predict(X)[:, None] == estimator.classes_, dtype=np.float64)
    values = np.asarray(estimator.decision_function(X), dtype=np.float64)
    return values if values.ndim == 2 else np.column_stack((-values, values)) / 2
