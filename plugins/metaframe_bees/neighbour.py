"""Equations 5 and 7 of the Genetic Bee Colony (Alshamlan, Badr and Alohali, 2015)."""

import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, component, param


@component("neighbour")
class Neighbour(Move):
    """Steps towards or away from another member: x + R (x − other), with R between −1 and 1. A bit flips."""

    traits = frozenset({"binary", "ordinal"})

    rate: float | None = param(None, "The chance for each place; left out, one place of each genome.", least=0, most=1)

    def propose(self, genomes: Array, step: Step) -> Array:
        places = step.places(genomes, self.rate)
        if step.has("binary"):
            return np.logical_xor(genomes, places)
        count = len(step.population)
        others = step.members + 1 + step.below(max(count - 1, 1), len(genomes))
        gaps = genomes - step.population.genomes.take(others, axis=0, mode="wrap")
        children: Array = genomes + (2 * step.rng.random(genomes.shape) - 1) * (gaps * places)
        return children
