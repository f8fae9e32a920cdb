from itertools import combinations

import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Filter, Problem, component
from metaframe_default.moments import Moments


@component("pair-screen")
class PairScreen(Filter):
    """Each pair of classes names its best gene, then its second best, and so on, so that no easy class fills the pool.

    A gene's merit for a pair is the gap between the two means, with outliers tamed.
    """

    def rank(self, problem: Problem, count: int) -> Ints:
        means = Moments.of(problem.X, problem.y).means
        means = means.round(10)  # a matrix product can tell identical genes apart in its last bits
        places = np.full(problem.space.size, count)
        for first, second in combinations(means, 2):
            gaps = np.abs(first - second)
            leaders = np.flatnonzero(gaps >= np.partition(gaps, -count)[-count])
            leaders = leaders[np.argsort(-gaps[leaders], kind="stable")]
            places[leaders] = np.minimum(places[leaders], np.arange(len(leaders)))
        named = np.flatnonzero(places < count)
        return named[np.lexsort((-means[:, named].var(axis=0), places[named]))][:count]
