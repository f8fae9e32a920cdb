"""Two hunts that close in on their leaders as the budget runs out."""

import numpy as np

from metaframe.arrays import Array, Floats
from metaframe.components import Move, Step, best_first, component, param


@component("grey-wolf")
class GreyWolf(Move):
    """Goes to the mean of three places, each near one of the pack's three leaders.

    Mirjalili, Mirjalili and Lewis, "Grey wolf optimizer", 2014. The leaders are the best of the members' own bests.
    """

    traits = frozenset({"binary", "ordinal"})

    reach: float = param(2.0, "The first bound of A, which falls to 0; above 1 a wolf may stray.", least=0, most=10)

    def propose(self, genomes: Array, step: Step) -> Array:
        pack = step.population
        leaders = pack.best_genomes[np.resize(best_first(pack.best_scores, pack.best_sizes), 3)]
        spread, emphasis = _coefficients(self.reach, (3, *genomes.shape), step)
        return _settled(_encircle(leaders[:, None], genomes, spread, emphasis).mean(axis=0), step)


@component("whale")
class Whale(Move):
    """Spirals in on the best, or encircles it; while |A| ≥ 1 a whale encircles a random member instead."""

    traits = frozenset({"binary", "ordinal"})

    reach: float = param(2.0, "The first bound of A, which falls to 0.", least=0, most=10)
    spiral: float = param(0.5, "The chance of a spiral.", least=0, most=1)
    pitch: float = param(1.0, "How fast the spiral widens, b.", least=0, most=10)

    def propose(self, genomes: Array, step: Step) -> Array:
        count, pod, best = len(genomes), step.population.genomes, step.best.astype(np.float64)
        spread, emphasis = _coefficients(self.reach, (count, 1), step)
        prey = np.where(np.abs(spread) < 1, best, pod[step.rng.integers(len(pod), size=count)])
        turn = step.rng.uniform(-1, 1, (count, 1))
        spiralled = best + np.abs(best - genomes) * np.exp(self.pitch * turn) * np.cos(2 * np.pi * turn)
        spirals = step.rng.random((count, 1)) < self.spiral
        return _settled(np.where(spirals, spiralled, _encircle(prey, genomes, spread, emphasis)), step)


def _coefficients(reach: float, shape: tuple[int, ...], step: Step) -> tuple[Floats, Floats]:
    """A and C."""
    return reach * (1 - step.progress) * step.rng.uniform(-1, 1, shape), step.rng.uniform(0, 2, shape)


def _encircle(prey: Array, hunters: Array, spread: Floats, emphasis: Floats) -> Floats:
    places: Floats = prey - spread * np.abs(emphasis * prey - hunters)
    return places


def _settled(places: Floats, step: Step) -> Array:
    """Numbers stay as they are. A bit is on with a chance that rises steeply about a place of one half."""
    if not step.has("binary"):
        return places
    return step.rng.random(places.shape) < 0.5 + 0.5 * np.tanh(5 * (places - 0.5))
