"""Moves that start afresh."""

from metaframe.arrays import Array
from metaframe.components import Move, Step, component


@component("random")
class Restart(Move):
    """A new random subset."""

    def propose(self, genomes: Array, step: Step) -> Array:
        return step.representation.sample(len(genomes), step.space, step.rng)


@component("best")
class FromBest(Move):
    """A copy of the best subset so far, for the next move to vary."""

    def propose(self, genomes: Array, step: Step) -> Array:
        return step.best[None].repeat(len(genomes), axis=0)
