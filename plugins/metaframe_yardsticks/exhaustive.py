import math
from itertools import combinations, islice

import numpy as np

from metaframe.components import Fitness, Outcome, Problem, Stage, component, param
from metaframe.errors import MetaframeError
from metaframe.registry import part
from metaframe.search import Evaluator

BATCH = 500


@component("exhaustive")
class Exhaustive(Stage):
    """Scores every subset of the pool, so its answer is the proven best."""

    fitness: Fitness = part(Fitness, "svm", "What scores a subset.")
    limit: int = param(20_000_000, "The most subsets to take on.", least=1)

    def narrow(self, problem: Problem) -> Outcome:
        space = problem.space
        free, sizes = range(space.kept, space.size), range(space.least - space.kept, space.most - space.kept + 1)
        total = 0
        for size in sizes:
            if (total := total + math.comb(len(free), size)) > self.limit:
                raise MetaframeError(
                    f"A pool of {space.size} genes has over {self.limit:,} subsets of up to {space.most} genes, too "
                    "many to try. Ask for fewer genes, shrink the pool, or raise exhaustive.limit."
                )
        evaluator, kept = Evaluator(self.fitness, problem), tuple(range(space.kept))
        for size in sizes:
            remaining = combinations(free, size)
            while batch := [kept + genes for genes in islice(remaining, BATCH)]:
                if evaluator.proposals and problem.control.should_stop():
                    return evaluator.outcome(finished=False)
                evaluator(np.array(batch), np.full(len(batch), evaluator.best[0]))
        return evaluator.outcome()
