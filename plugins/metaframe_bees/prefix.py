"""The Genetic Bee Colony's choice of pool size."""

import numpy as np

from metaframe.arrays import pad
from metaframe.components import Fitness, Outcome, Problem, Stage, component, param
from metaframe.registry import part


@component("shortest-prefix")
class ShortestPrefix(Stage):
    """Keeps the shortest start of the ranking, in steps, that scores best."""

    fitness: Fitness = part(Fitness, "svm", "What scores a prefix.")
    step: int = param(50, "The lengths tried are multiples of this.", least=1)
    enough: float = param(1.0, "A score that no longer prefix needs to beat.")

    def narrow(self, problem: Problem) -> Outcome:
        space, score = problem.space, self.fitness.bind(problem)
        best, chosen = -np.inf, space.size
        for length in [*range(self.step, space.size, self.step), space.size]:
            if length >= space.least and best < self.enough - 1e-9:
                value = score(pad([np.arange(length)]), np.array([best]))[0]
                if value > best + 1e-9:
                    best, chosen = value, length
        return Outcome(genes=np.arange(chosen))
