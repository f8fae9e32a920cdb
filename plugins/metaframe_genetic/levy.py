"""Levy flights, as in "Informative Gene Selection for Cancer Classification with Microarray Data Using a
Metaheuristic Framework"."""

from __future__ import annotations

import math

import numpy as np

from metaframe.arrays import Array, Floats
from metaframe.components import Move, Step, component, param


@component("levy")
class Levy(Move):
    """Mostly short steps with a rare long jump: along the ranking for numbers, a count of flips for bits."""

    traits = frozenset({"binary", "ordinal"})

    scale: float = param(1.0, "The step size, α.", above=0, most=1e6)
    exponent: float = param(1.5, "Lower gives more long jumps.", least=0.3, most=1.99)

    def propose(self, genomes: Array, step: Step) -> Array:
        count, width = genomes.shape
        if not step.has("binary"):
            return genomes + self.flights(genomes.shape, step.rng)
        children = genomes.astype(bool)
        for child, flips in zip(children, np.ceil(np.abs(self.flights((count,), step.rng))), strict=True):
            child[step.rng.choice(width, int(min(flips, width)), replace=False)] ^= True
        return children

    def flights(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """Mantegna's method."""
        beta = self.exponent
        spread = math.gamma(1 + beta) * math.sin(math.pi * beta / 2)
        spread /= math.gamma((1 + beta) / 2) * beta * 2 ** ((beta - 1) / 2)
        steps: Floats = rng.standard_normal(shape) * (spread / np.abs(rng.standard_normal(shape))) ** (1 / beta)
        return self.scale * steps
