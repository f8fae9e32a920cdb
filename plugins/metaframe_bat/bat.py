"""The bat algorithm of MRMR-BA (Alomari, Khader, Al-Betar and Abualigah, 2017)."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, Transfer, advance, component, param


@component("bat")
class Bat(Move):
    """Flies with a velocity tuned by a random frequency, or walks round the best. Each success makes a bat quieter."""

    traits = frozenset({"binary", "ordinal"})

    frequency: tuple[float, float] = param((0.3, 1.0), "The lowest and the highest frequency.", least=0, most=100)
    loudness: float = param(0.5, "The first chance that a bat may take a better place, A.", above=0, most=1)
    decay: float = param(0.9, "What each success multiplies the loudness by, α.", above=0, most=1)
    pulse: float = param(0.5, "The greatest chance of flying rather than walking, r0.", least=0, most=1)
    growth: float = param(0.9, "How fast the pulse rate nears it, γ.", above=0, most=100)
    walk: float = param(
        4.0, "At loudness 1, a walk's mean count of flips, or its reach for numbers.", above=0, most=1e6
    )
    pull: Literal["towards", "away"] = param("towards", "The velocity's sign, seen from the best; the paper has away.")
    transfer: Transfer = param("s", "For bits, the shape that turns velocity into chance.")

    def faults(self) -> Iterator[str]:
        if self.frequency[0] > self.frequency[1]:
            yield "the lowest frequency must come first."

    def propose(self, genomes: Array, step: Step) -> Array:
        rng, rows, count = step.rng, step.members, len(genomes)
        wins, velocity = step.population.wins, step.memory("velocity")
        loudness = self.loudness * self.decay**wins
        pulse = self.pulse * np.where(wins[rows] > 0, 1 - np.exp(-self.growth * step.generation), 1)

        towards = np.subtract(step.best, genomes, dtype=np.float64) * rng.uniform(*self.frequency, (count, 1))
        velocity[rows] += towards if self.pull == "towards" else -towards
        flown = advance(genomes, velocity[rows], self.transfer, step)

        reach = self.walk * loudness.mean()
        if step.has("binary"):
            walked = np.logical_xor(step.best, step.places(genomes, reach / genomes.shape[1]))
        else:
            walked = step.best + rng.uniform(-reach, reach, genomes.shape)

        children = np.where((rng.random(count) > pulse)[:, None], walked, flown)
        # The paper accepts a better place only when U < A. A bat that fails that draw stays put, and costs no scoring.
        return np.where((rng.random(count) < loudness[rows])[:, None], children, genomes)
