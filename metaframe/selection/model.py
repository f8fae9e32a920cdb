"""The classifier fitted on a panel, with its imputing, scaling and probabilities."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Classifier, Problem, Space
from metaframe.scoring.folds import stratified_splits
from metaframe.selection.prepare import Preparation


class PanelModel:
    """Takes the panel's columns as they were read, and codes into `classes`, of which training may lack some."""

    def __init__(
        self, classifier: Classifier, scale: str, X: Floats, y: Ints, groups: Ints | None, classes: Array
    ) -> None:
        self._preparation, prepared = Preparation.learn(X, scale)
        self._seen, y = np.unique(y, return_inverse=True)
        self._classes, space = classes, Space(size=X.shape[1], least=X.shape[1], most=X.shape[1])
        self._training = Problem(X=prepared, y=y, classes=classes[self._seen], groups=groups, space=space)
        self.classifier = classifier.tuned(self._training)
        self.estimator = self.classifier.estimator().fit(prepared, self._training.labels)

    def predict(self, X: Floats) -> Ints:
        prepared = self._preparation.apply(X)
        if hasattr(self.estimator, "predict_proba"):  # it may have a threshold of its own
            return np.searchsorted(self._classes, np.asarray(self.estimator.predict(prepared)))
        codes: Ints = self._seen[_evidence(self.estimator, prepared).argmax(axis=1)]
        return codes

    def probabilities(self, X: Floats) -> Floats:
        """(samples, classes)."""
        evidence = _evidence(self.estimator, self._preparation.apply(X))
        if not hasattr(self.estimator, "predict_proba"):
            evidence = softmax(self._sharpness * evidence, axis=1)
        probabilities = np.zeros((len(X), len(self._classes)))
        probabilities[:, self._seen] = evidence
        return probabilities

    @cached_property
    def _sharpness(self) -> float:
        """The factor that turns decision values into log odds, fitted out of fold with Platt's softened targets."""
        X, y, labels = self._training.X, self._training.y, self._training.labels
        evidence = _evidence(self.estimator, X)
        for train, test in stratified_splits(y, self._training.groups, 3):
            if len(np.unique(y[train])) == len(self._seen):
                evidence[test] = _evidence(clone(self.estimator).fit(X[train], labels[train]), X[test])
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
