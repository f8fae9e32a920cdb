from typing import Any

from metaframe.components import Classifier, component, param


@component("soft-lda")
class SoftLda(Classifier):
    """Linear discriminant analysis with tamed outliers, a ridge, and the same weight for every class."""

    ridge: float = param(8.0, "Added to each gene's variance, after division by √samples.", above=0)

    def estimator(self) -> Any:
        from metaframe_default.discriminant import SoftDiscriminant

        return SoftDiscriminant(ridge=self.ridge)
