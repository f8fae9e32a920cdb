"""The scikit-learn classifier behind `soft-lda`."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from metaframe.arrays import Array, Floats
from metaframe_default.moments import Moments


class SoftDiscriminant(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Ridge LDA on the soft scale. Its probabilities take all classes to be equally common."""

    def __init__(self, ridge: float = 8.0) -> None:
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        moments = Moments.of(X, codes)
        self.scale_ = moments.scale
        self.coef_ = _ridge_solve(moments.residuals, self.ridge / np.sqrt(len(X)), moments.means.T).T
        self.intercept_ = -(self.coef_ * moments.means).sum(axis=1) / 2
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        values = self.scale_.apply(validate_data(self, X, dtype=np.float64, reset=False))
        probabilities: Floats = softmax(values @ self.coef_.T + self.intercept_, axis=1)
        return probabilities

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[likeliest]
        return labels


def _ridge_solve(rows: Floats, ridge: float, targets: Floats) -> Array:
    """(rowsᵀ rows + ridge I)⁻¹ targets, through the smaller of the two Gram matrices."""
    samples, genes = rows.shape
    if genes <= samples:
        return np.linalg.solve(rows.T @ rows + ridge * np.eye(genes), targets)
    explained: Array = rows.T @ np.linalg.solve(rows @ rows.T + ridge * np.eye(samples), rows @ targets)
    return (targets - explained) / ridge
