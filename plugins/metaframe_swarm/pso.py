"""Particle swarm optimisation: equations 9 and 10 of ICMSOM-PSO (doi 10.3233/JIFS-161887)."""

import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, Transfer, advance, component, param


@component("pso")
class Pso(Move):
    """Flies with a velocity that is drawn to the member's own best and to the swarm's."""

    traits = frozenset({"binary", "ordinal"})

    inertia: float = param(0.9, "The part of the velocity that carries over, w.", least=0, most=2)
    cognitive: float = param(2.0, "The pull of the member's own best, c1.", least=0, most=10)
    social: float = param(2.0, "The pull of the swarm's best, c2.", least=0, most=10)
    limit: float = param(0.2, "For numbers, the top speed as a part of their range.", above=0, most=1)
    bit_limit: float = param(6.0, "For bits, the top speed.", above=0, most=100)
    transfer: Transfer = param("s", "For bits, the shape that turns velocity into chance.")

    def propose(self, genomes: Array, step: Step) -> Array:
        rows, velocity, here = step.members, step.memory("velocity"), genomes.astype(np.float64)
        own, swarm = step.rng.random((2, *genomes.shape))
        speed = self.inertia * velocity[rows]
        speed += self.cognitive * own * (step.population.best_genomes[rows] - here)
        speed += self.social * swarm * (step.best - here)
        top: float | Array = self.bit_limit
        if not step.has("binary"):
            low, high = step.representation.bounds(step.space)
            top = self.limit * (high - low)
        velocity[rows] = speed = np.maximum(np.minimum(speed, top), -top)
        return advance(genomes, speed, self.transfer, step)
