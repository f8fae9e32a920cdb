"""Recursive feature elimination."""

import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Filter, Problem, component, param


@component("svm-rfe")
class SvmRfe(Filter):
    """Fits a linear SVM, drops the genes of least weight, and repeats. The last gene left ranks first."""

    C: float = param(1.0, "The SVM's penalty on margin errors.", above=0)
    share: float = param(0.1, "The share of the remaining genes that each round drops; at least one.", least=0, most=1)

    def rank(self, problem: Problem, count: int) -> Ints:
        from metaframe.scoring import linear_weights

        kept = problem.space.kept
        standing = np.ptp(problem.X, axis=0) > 0
        standing[:kept] = True
        ranking, left = np.argsort(~standing, kind="stable"), int(standing.sum())
        while left > kept + 1:
            genes = np.sort(ranking[:left])
            # Single precision, so that rounding errors do not order identical genes.
            weights = linear_weights(problem.X, problem.y, genes[None], self.C)[0].astype(np.float32)
            weights[:kept] = np.inf
            ranking[:left] = genes[np.argsort(-weights, kind="stable")]
            left -= max(1, int(self.share * left))
        return ranking[:count]
