from __future__ import annotations

import numpy as np

from metaframe.arrays import Array, Ints, Subsets
from metaframe.components import Representation, Space, component


@component("index")
class Index(Representation):
    """A vector of distinct positions in the ranked pool.

    Must-keep genes need no place in it. Where the size may vary, a last number says how many positions count.
    """

    traits = frozenset({"ordinal", "positions"})

    def bounds(self, space: Space) -> tuple[Array, Array]:
        slots = space.most - space.kept
        low, high = [space.kept] * slots, [space.size - 1] * slots
        if space.least < space.most:
            low, high = [*low, space.least - space.kept], [*high, slots]
        return np.array(low, dtype=np.int64), np.array(high, dtype=np.int64)

    def sample(self, count: int, space: Space, rng: np.random.Generator) -> Array:
        low, high = self.bounds(space)
        return self.repair(low - 0.5 + (high - low + 1) * rng.random((count, len(low))), space, rng)

    def repair(self, genomes: Array, space: Space, rng: np.random.Generator) -> Array:
        from metaframe_representations.kernels import repair_positions, seed_from

        numbers, kept = np.array(genomes, dtype=np.float64, order="C"), space.kept
        return repair_positions(numbers, space.most - kept, kept, space.size - 1, space.least - kept, seed_from(rng))

    def decode(self, genomes: Array, space: Space) -> Subsets:
        if space.least < space.most:
            genomes = np.where(np.arange(space.most - space.kept) < genomes[:, -1:], genomes[:, :-1], -1)
        if space.kept:
            genomes = np.hstack((np.tile(np.arange(space.kept), (len(genomes), 1)), genomes))
        return genomes

    def encode(self, subset: Ints, space: Space) -> Array:
        free = subset[subset >= space.kept]
        spare = np.setdiff1d(np.arange(space.kept, space.size), free)[: space.most - len(subset)]
        return np.concatenate((free, spare, np.full(int(space.least < space.most), len(free))))
