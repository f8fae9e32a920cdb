"""Contracts of the parts of a search: representation, pick, move and keep."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

import attrs
import numpy as np

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.components.declare import Component
from metaframe.components.population import Population, best_first
from metaframe.components.problem import Problem, Space


class Representation(Component, ABC):
    """How a subset is written as a genome, a row of numbers.

    Traits say which moves make sense: "binary" for bits, "ordinal" for numbers where near means alike,
    "positions" for one gene a place, then a length where the size may vary.
    """

    kind: ClassVar[str] = "representation"
    traits: ClassVar[frozenset[str]]

    @abstractmethod
    def bounds(self, space: Space) -> tuple[Array, Array]:
        """The least and the greatest value of each place in a genome."""

    @abstractmethod
    def sample(self, count: int, space: Space, rng: np.random.Generator) -> Array:
        """`count` random, valid genomes, (count, width)."""

    @abstractmethod
    def repair(self, genomes: Array, space: Space, rng: np.random.Generator) -> Array:
        """Valid genomes, made from any finite numbers. Those that are valid already stay as they are."""

    @abstractmethod
    def decode(self, genomes: Array, space: Space) -> Subsets:
        """The subset that each valid genome stands for."""

    @abstractmethod
    def encode(self, subset: Ints, space: Space) -> Array:
        """A genome that stands for one valid subset."""


@attrs.define(kw_only=True, eq=False)
class Step:
    """What a pick, move or keep may look at."""

    problem: Problem
    representation: Representation
    population: Population
    best: Array
    """The best genome of the whole search so far."""
    rng: np.random.Generator
    generation: int
    """Counted from 1."""
    progress: float
    """The share of the budget that is spent, 0 to 1."""
    members: Ints = attrs.field(factory=lambda: np.empty(0, dtype=np.int64))
    """For each genome in hand, the row of the member that it came from."""
    owner: str = ""
    """The move in hand, so that no two moves share a memory."""
    _luck: Floats | None = attrs.field(default=None, init=False)

    @property
    def space(self) -> Space:
        return self.problem.space

    @property
    def luck(self) -> Floats:
        """A uniform number for each child, drawn once, so that a keep's `floors` and `survivors` see the same."""
        if self._luck is None:
            self._luck = self.rng.random(len(self.members))
        return self._luck

    def has(self, trait: str) -> bool:
        return trait in self.representation.traits

    def below(self, bound: int, count: int) -> Ints:
        """`count` random whole numbers from 0 to `bound` - 1, at a fraction of the cost of `rng.integers`."""
        return (self.rng.random(count) * bound).astype(np.int64)

    def places(self, genomes: Array, rate: float | None) -> Array:
        """Where to change the genomes: each place with chance `rate`, or with no rate one place in each."""
        if rate is not None:
            return self.rng.random(genomes.shape) < rate
        one: Array = np.arange(genomes.shape[1]) == self.below(genomes.shape[1], len(genomes))[:, None]
        return one

    def contest(self, ranking: Ints, count: int, entrants: int) -> Ints:
        """The winners of `count` contests between random members; `ranking` lists the rows from best to worst."""
        places: Ints = self.below(len(ranking), count * entrants).reshape(entrants, count).min(axis=0)
        return ranking[places]

    def heirs(self, scores: Floats, sizes: Ints) -> Ints:
        """For a keep: each member's best child, or the member itself where it has none."""
        count = len(self.population)
        worst_first = best_first(scores[count:], sizes[count:])[::-1]
        heirs = np.arange(count)
        heirs.put(self.members.take(worst_first), worst_first + count)  # `put` works in order, so the best stays
        return heirs

    def memory(self, name: str, start: float = 0.0, width: int | None = None) -> Floats:
        """This move's own writable array, a row for each member. A row follows its member and passes to its children.

        Rows are as wide as a genome unless `width` says otherwise.
        """
        key, memory = f"{self.owner}/{name}", self.population.memory
        if key not in memory:
            memory[key] = np.full((len(self.population), width or self.population.genomes.shape[1]), float(start))
        return memory[key]

    def shared(self, name: str, start: float = 0.0, width: int | None = None) -> Floats:
        """This move's own writable row that belongs to no member, such as a model of the population."""
        key, shared = f"{self.owner}/{name}", self.population.shared
        if key not in shared:
            shared[key] = np.full(width or self.population.genomes.shape[1], float(start))
        return shared[key]


class Pick(Component, ABC):
    """Chooses the members that a phase works on."""

    kind: ClassVar[str] = "pick"

    @abstractmethod
    def choose(self, step: Step) -> Ints:
        """Rows of `step.population`. They may repeat, and there may be none."""


class Move(Component, ABC):
    """Makes children from genomes."""

    kind: ClassVar[str] = "move"
    traits: ClassVar[frozenset[str]] = frozenset()
    """The representation must have one of these; with none named, any will do."""

    @abstractmethod
    def propose(self, genomes: Array, step: Step) -> Array:
        """A child for each genome, or several such blocks stacked. The representation repairs them afterwards."""


class Keep(Component, ABC):
    """Decides who lives on."""

    kind: ClassVar[str] = "keep"

    @abstractmethod
    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        """Who fills each row of the population, as positions in `scores` and `sizes`.

        Both hold the members, then the children; child i came from `step.members[i]`.
        """

    def floors(self, step: Step) -> Floats | None:
        """For each child, a score below which it has no effect on `survivors`, so that scoring it can stop early."""
        return None
