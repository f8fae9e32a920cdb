"""A representation in real numbers, so that no small step is lost to rounding."""

import numpy as np

from metaframe.arrays import Array, Ints, Subsets
from metaframe.components import Representation, Space, component


@component("keys")
class RandomKeys(Representation):
    """A key from 0 to 1 for each gene; the highest keys make the subset, and a last number sets its size."""

    traits = frozenset({"ordinal"})

    def bounds(self, space: Space) -> tuple[Array, Array]:
        return np.zeros(space.size + 1), np.ones(space.size + 1)

    def sample(self, count: int, space: Space, rng: np.random.Generator) -> Array:
        return rng.random((count, space.size + 1))

    def repair(self, genomes: Array, space: Space, rng: np.random.Generator) -> Array:
        # Clipping would leave many keys tied at 1, so a key that leaves the range is drawn again.
        return np.where((genomes < 0) | (genomes > 1), rng.random(genomes.shape), genomes)

    def decode(self, genomes: Array, space: Space) -> Subsets:
        keys = np.where(np.arange(space.size) < space.kept, np.inf, genomes[:, :-1])
        leaders = np.argsort(-keys, axis=1, kind="stable")[:, : space.most]
        sizes = space.least + np.floor(genomes[:, -1:] * (space.most - space.least + 1))
        return np.where(np.arange(space.most) < sizes, leaders, -1)

    def encode(self, subset: Ints, space: Space) -> Array:
        keys = np.where(np.isin(np.arange(space.size), subset), 0.75, 0.25)
        return np.append(keys, (len(subset) - space.least + 0.5) / (space.most - space.least + 1))
