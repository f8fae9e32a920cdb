import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.components import Fitness, Problem, Scorer, component, param
from metaframe.errors import MetaframeError
from metaframe_default.moments import Moments

MOST_GENES = 5000


@component("separation")
class Separation(Fitness):
    """How far apart the classes lie, from 0 to 1: the mean over pairs of classes of d² / (d² + 4). It is no accuracy.

    d is a Mahalanobis distance between shrunken means, under a shrunken covariance. A pair that is far apart
    already has little left to gain, so genes go to the pairs that need them. The pool's covariance is held in
    memory: put a filter first.
    """

    ridge: float = param(20.0, "Added to each gene's variance, after division by √samples.", above=0)
    borrowing: float = param(0.75, "How much a gene's class means borrow from genes that it correlates with.", least=0)

    def bind(self, problem: Problem) -> Scorer:
        from metaframe_default.kernels import pair_separations

        samples, genes = problem.X.shape
        if genes > MOST_GENES:
            raise MetaframeError(
                f"`separation` takes a pool of at most {MOST_GENES:,} genes, not {genes:,}: add a filter."
            )
        moments = Moments.of(problem.X, problem.y)
        within = moments.residuals.T @ moments.residuals
        means = _borrowed(moments.means, within, self.borrowing * genes / samples)
        ridge = self.ridge / np.sqrt(samples)
        covariance = (within + ridge * np.eye(genes)) / (1 + ridge)
        by_gene = np.ascontiguousarray(means.T)

        def score(subsets: Subsets, floors: Floats | None = None) -> Floats:
            return pair_separations(np.array(subsets, dtype=np.int64, order="C"), covariance, by_gene)

        return score


def _borrowed(means: Floats, within: Floats, noise: float) -> Floats:
    """The class means, damped along the directions in which the pool varies little, then scaled back to fit.

    Real effects tend to move whole modules of genes, whereas a gene that is lucky is lucky alone.
    """
    if noise == 0 or not means.any():
        return means
    correlation = within + means.T @ means / len(means)
    damped = np.linalg.solve(correlation + noise * np.eye(len(within)), correlation @ means.T).T
    rescaled: Floats = damped * np.vdot(means, damped) / np.vdot(damped, damped)
    return rescaled
