"""ICMSOM: "An efficient gene selection technique based on Self-organizing Map and Particle Swarm Optimization"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Filter, Problem, component, param
from metaframe_neighbourhood.information import class_information, completed, delta_param

if TYPE_CHECKING:
    from metaframe.information.neighbourhoods import Neighbourhoods


@component("som")
class Som(Filter):
    """Clusters the genes on a self-organising map; the clusters take turns to give their most informative gene."""

    winner: Literal["nr", "euclidean"] = param(
        "nr", "A gene's neuron is the one with the largest neighbourhood redundancy (NR) with it, or the nearest."
    )
    rows: int = param(3, "Rows of neurons.", least=1)
    columns: int = param(3, "Columns of neurons.", least=1)
    iterations: int = param(500, "Training steps, each on one gene drawn at random.", least=1)
    rate: float = param(0.3, "The first learning rate; it falls evenly towards 0.", above=0, most=1)
    radius: float = param(1.0, "The first width, in neurons, of the pull round a winner; it falls likewise.", above=0)
    delta: float = delta_param()

    def rank(self, problem: Problem, count: int) -> Ints:
        information = class_information(problem, self.delta)
        ranking = information.ranking()
        if len(ranking):
            clusters = self.clusters(information.genes[ranking], problem.rng("som"))
            turns = np.empty_like(clusters)
            for cluster in np.unique(clusters):
                members = np.flatnonzero(clusters == cluster)
                turns[members] = np.arange(len(members))
            ranking = ranking[np.argsort(turns, kind="stable")]
        return completed(ranking, problem, count)

    def clusters(self, genes: Neighbourhoods, rng: np.random.Generator) -> Ints:
        """Train a map, and give each gene's neuron."""
        grid = np.indices((self.rows, self.columns)).reshape(2, -1).T
        neurons = genes.of(rng.random((genes.samples, len(grid))), self.delta, scale=False)
        weights = neurons.values
        for step, drawn in enumerate(rng.integers(len(genes), size=self.iterations)):
            gene, left = genes[drawn : drawn + 1], 1 - step / self.iterations
            distances = np.linalg.norm(grid - grid[self._winners(gene, neurons)], axis=1)
            pulls = self.rate * left * np.exp(-((distances / (self.radius * left)) ** 2) / 2)
            weights += pulls[:, None] * (gene.values - weights)
        return self._winners(genes, neurons)

    def _winners(self, genes: Neighbourhoods, neurons: Neighbourhoods) -> Ints:
        from scipy.spatial.distance import cdist

        nearness = genes.redundancies(neurons) if self.winner == "nr" else -cdist(genes.values, neurons.values)
        return np.asarray(nearness.argmax(axis=1), dtype=np.int64)
