"""Sampling as in EDA-SVM (doi 10.1155/2013/393570). Our copy lacks the update formula: this is a reconstruction."""

from typing import Literal

import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Move, Step, component, param

MOST_CHANCE = 0.95  # no gene becomes certain, so the search can still drop it


@component("eda")
class Eda(Move):
    """Samples bits from chances learnt from the best members: p ← rate β p + (1 − rate)(1 − β) M W.

    M is a bit's frequency among them, W its mean weight, and β is uniform.
    """

    traits = frozenset({"binary"})

    rate: float = param(0.08, "The learning rate.", least=0, most=1)
    share: float = param(0.5, "The part of the population to learn from.", above=0, most=1)
    weights: Literal["none", "svm"] = param("none", "Whether W is 1, or the gene's linear SVM weight scaled to 0..1.")
    rescale: bool = param(
        True, "Scale p so that children are as large as those members; else p halves each generation."
    )

    def propose(self, genomes: Array, step: Step) -> Array:
        population = step.population
        teachers = population.ranked()[: max(1, round(self.share * len(population)))]
        carriers = np.count_nonzero(population.genomes[teachers], axis=0)
        target = carriers / len(teachers)
        if self.weights == "svm":
            mean_weight = _svm_weights(teachers, step).sum(axis=0) / np.maximum(carriers, 1)
            target *= mean_weight / (mean_weight.max() or 1)
        chances, beta = step.shared("chances", start=0.5), step.rng.random(len(target))
        chances[:] = self.rate * beta * chances + (1 - self.rate) * (1 - beta) * target
        if self.rescale and chances.any():
            chances[:] = np.minimum(chances * population.sizes[teachers].mean() / chances.sum(), MOST_CHANCE)
        return step.rng.random(genomes.shape) < chances


def _svm_weights(rows: Ints, step: Step) -> Floats:
    """(rows, pool). A member's weights are fitted once, and again only after it has been replaced."""
    from metaframe.scoring import linear_weights

    weights, fitted_at = step.memory("weights"), step.memory("fitted at", start=-1, width=1)[:, 0]
    stale = rows[fitted_at[rows] != step.population.wins[rows]]
    if stale.size:
        subsets = step.representation.decode(step.population.genomes[stale], step.space)
        fresh, used = linear_weights(step.problem.X, step.problem.y, subsets), subsets >= 0
        weights[stale] = 0
        weights[stale[used.nonzero()[0]], subsets[used]] = fresh[used]
        fitted_at[stale] = step.population.wins[stale]
    return weights[rows]
