import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, component, param


@component("mutation")
class Mutation(Move):
    """Flips random bits, or gives random places a new random value."""

    traits = frozenset({"binary", "ordinal"})

    rate: float | None = param(None, "The chance for each place; left out, one place of each genome.", least=0, most=1)

    def propose(self, genomes: Array, step: Step) -> Array:
        places = step.places(genomes, self.rate)
        if step.has("binary"):
            return np.logical_xor(genomes, places)
        return np.where(places, step.representation.sample(len(genomes), step.space, step.rng), genomes)
