"""Shows a gene selection to NiaPy as a function to minimise."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from niapy.algorithms import Algorithm
from niapy.problems import Problem as NiaProblem
from niapy.task import Task
from niapy.util.factory import get_algorithm

from metaframe.arrays import Floats, pad
from metaframe.components import Fitness, Outcome, Problem, Representation
from metaframe.errors import MetaframeError, suggest
from metaframe.search import Evaluator


class Stopped(Exception):
    """Ends an optimiser in mid-iteration."""


def optimiser_named(name: str, params: Mapping[str, Any], rng: np.random.Generator) -> Algorithm:
    known = get_algorithm(name).get_parameters()
    for key in params.keys() - known.keys():  # NiaPy would ignore it in silence
        raise MetaframeError(f"NiaPy's {name} has no parameter {key!r}. {suggest(key, known)}")
    return get_algorithm(name, seed=rng, **params)


class Objective(NiaProblem):
    def __init__(self, representation: Representation, fitness: Fitness, problem: Problem, budget: int) -> None:
        self.representation, self.problem, self.budget = representation, problem, budget
        self.evaluator, self.rng = Evaluator(fitness, problem), problem.rng("repair")
        low, high = representation.bounds(problem.space)
        super().__init__(len(low), low.astype(np.float64), high.astype(np.float64))

    def minimised_by(self, optimiser: Algorithm) -> Outcome:
        space = self.problem.space
        if space.least == space.size or space.kept == space.most:  # there is only one subset
            self.evaluator(np.arange(space.most)[None])
            return self.evaluator.outcome()
        if self.problem.starts:  # NiaPy makes its own first generation, so these only compete for the answer
            self.evaluator(pad(self.problem.starts[: self.budget]))
        # On a plateau some optimisers divide by zero; `_evaluate` mends the points that result.
        with suppress(Stopped), np.errstate(all="ignore"):
            optimiser.run(Task(self, max_evals=self.budget))
            if optimiser.bad_run():  # outside the main thread, NiaPy keeps an error instead of raising it
                raise optimiser.exception
        return self.evaluator.outcome(finished=self.evaluator.proposals >= self.budget)

    def _evaluate(self, x: Floats) -> float:
        spent, space = self.evaluator.proposals, self.problem.space
        if spent >= self.budget or (spent and self.problem.control.should_stop()):
            raise Stopped
        genomes = self.representation.repair(np.nan_to_num(x)[None], space, self.rng)
        scores, _ = self.evaluator(self.representation.decode(genomes, space))
        return 1 - float(scores[0])  # an error rate, as several optimisers weigh their members by a positive cost
