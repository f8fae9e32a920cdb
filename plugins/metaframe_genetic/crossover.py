from typing import Literal

import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, component, param


@component("crossover")
class Crossover(Move):
    """Mixes each genome with a mate's, place by place."""

    style: Literal["uniform", "one-point"] = param("uniform", "Decide each place alone, or cut the genomes once.")
    mate: Literal["picked", "best"] = param("picked", "Another genome in hand, or the best so far (the queen).")
    rate: float = param(1.0, "The chance that a pair crosses at all.", least=0, most=1)
    share: float = param(0.5, "In the uniform style, the chance that a place keeps its own value.", least=0, most=1)
    children: int = param(1, "With 2, the opposite mix is a child as well.", least=1, most=2)

    def propose(self, genomes: Array, step: Step) -> Array:
        count, width = genomes.shape
        if self.mate == "best":
            mates = step.best
        else:  # a lone genome, as under batch = 1, finds its mate in the population
            others = genomes if count > 1 else step.population.genomes
            mates = others.take(step.below(len(others), count), axis=0)
        if self.style == "uniform":
            own = step.rng.random((count, width)) < self.share
        else:
            own = np.arange(width) <= step.below(max(width - 1, 1), count)[:, None]
        if self.rate < 1:
            own |= step.rng.random((count, 1)) >= self.rate
        first = np.where(own, genomes, mates)
        return first if self.children == 1 else np.concatenate((first, np.where(own, mates, genomes)))
