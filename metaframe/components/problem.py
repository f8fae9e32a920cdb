"""What a stage is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from zlib import crc32

import attrs
import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.components.control import Control


@attrs.frozen(kw_only=True)
class Space:
    """The subsets that may be scored: `least` to `most` of `size` genes, always with the first `kept` of them."""

    size: int
    least: int
    most: int
    kept: int = 0


@attrs.frozen(kw_only=True, eq=False)
class Problem:
    """The training samples, over an ordered pool of genes. Nothing here has seen a held-out sample."""

    X: Floats
    """(samples, pool), imputed and scaled as the recipe says."""
    y: Ints
    """Class codes, from 0 with no gaps."""
    space: Space
    classes: Array | None = None
    """The user's label for each code."""
    groups: Ints | None = None
    """Samples with the same code must stay on one side of every split."""
    starts: tuple[Ints, ...] = ()
    """Subsets that the user wants in the first generation."""
    key: tuple[int, ...] = (0,)
    """The seed, then the stage and the round."""
    control: Control = attrs.field(factory=Control)

    @property
    def labels(self) -> Array:
        """As the user wrote them, for an estimator or scorer that names a class."""
        return self.y if self.classes is None else self.classes[self.y]

    def rng(self, name: str, generation: int = 0) -> np.random.Generator:
        """The generator for one purpose. It depends on nothing that ran before, so checkpoints hold no state."""
        entropy = np.array([*self.key, generation, crc32(name.encode())], dtype=np.uint32)
        return np.random.Generator(np.random.SFC64(np.random.SeedSequence(entropy)))

    def narrowed(self, genes: Ints) -> Problem:
        """The same samples over a part of the pool, which must begin with the must-keep genes."""
        place = np.full(self.space.size, -1)
        place[genes] = np.arange(len(genes))
        return attrs.evolve(
            self,
            X=self.X.take(genes, axis=1),
            space=attrs.evolve(self.space, size=len(genes), most=min(self.space.most, len(genes))),
            starts=tuple(place[start] for start in self.starts if (place[start] >= 0).all()),
        )


@attrs.frozen(kw_only=True, eq=False)
class Outcome:
    """A stage's answer. Genes are positions in the pool that it was given, the most valued first."""

    genes: Ints
    score: float | None = None
    """The search's own, optimistic score of `genes`."""
    evaluations: int = 0
    """Distinct subsets scored."""
    history: tuple[tuple[int, float], ...] = ()
    """(proposals so far, best score), at each improvement and at the end."""
    front: Mapping[int, tuple[float, Ints]] = attrs.field(factory=dict)
    """The best score and subset met at each size."""
    details: Mapping[str, Any] = attrs.field(factory=dict)
    """Choices made from the data, as JSON values, for the result."""
    finished: bool = True

    def then(self, later: Outcome) -> Outcome:
        """This outcome, narrowed further by one whose pool was `self.genes`."""
        spent = self.history[-1][0] if self.history else 0
        return Outcome(
            genes=self.genes[later.genes],
            score=later.score,
            evaluations=self.evaluations + later.evaluations,
            history=self.history + tuple((spent + proposals, score) for proposals, score in later.history),
            front={size: (score, self.genes[genes]) for size, (score, genes) in later.front.items()},
            details={**self.details, **later.details},
            finished=self.finished and later.finished,
        )
