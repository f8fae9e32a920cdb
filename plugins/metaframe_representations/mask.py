from __future__ import annotations

import numpy as np

from metaframe.arrays import Array, Ints, Subsets
from metaframe.components import Representation, Space, component, param


@component("mask")
class Mask(Representation):
    """One bit for each gene of the pool."""

    traits = frozenset({"binary"})

    density: float = param(0.5, "The share of bits that are on at first, where the size limits allow.", least=0, most=1)

    def bounds(self, space: Space) -> tuple[Array, Array]:
        return np.zeros(space.size, dtype=np.int64), np.ones(space.size, dtype=np.int64)

    def sample(self, count: int, space: Space, rng: np.random.Generator) -> Array:
        chance: float | Array = self.density
        if space.most < self.density * space.size:  # spread over the allowed sizes, rather than pile up at the largest
            chance = rng.integers(space.least, space.most + 1, (count, 1)) / space.size
        return self.repair(rng.random((count, space.size)) < chance, space, rng)

    def repair(self, genomes: Array, space: Space, rng: np.random.Generator) -> Array:
        from metaframe_representations.kernels import repair_bits, seed_from

        bits = genomes.copy() if genomes.dtype == bool else np.greater(genomes, 0.5, order="C")
        repair_bits(bits, space.least, space.most, space.kept, seed_from(rng))
        return bits

    def decode(self, genomes: Array, space: Space) -> Subsets:
        from metaframe_representations.kernels import positions_of_bits

        width = space.most if space.most < 100 else int(np.count_nonzero(genomes, axis=1).max(initial=0))
        return positions_of_bits(np.ascontiguousarray(genomes), width)

    def encode(self, subset: Ints, space: Space) -> Array:
        return np.isin(np.arange(space.size), subset)
