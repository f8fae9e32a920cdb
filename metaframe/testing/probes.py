"""Stand-ins that surround the component under test."""

from collections.abc import Callable
from io import BytesIO

import numpy as np

from metaframe.arrays import Array, Floats, Ints, Subsets
from metaframe.components import Control, Fitness, Keep, Move, Problem, Scorer, Step, component
from metaframe.components.control import State


@component("landscape")
class Landscape(Fitness):
    """An instant fitness with many ties, which cuts short every subset that its floors allow."""

    def bind(self, problem: Problem) -> Scorer:
        worth = np.append(problem.X[0], 0)  # the padding, -1, is worth nothing

        def score(subsets: Subsets, floors: Floats | None) -> Floats:
            scores: Floats = (0.5 + 0.5 * np.sin(worth[subsets].sum(axis=1))).round(1)
            return scores if floors is None else np.where(scores < floors, -np.inf, scores)

        return score


@component("redraw")
class Redraw(Move):
    """New random genomes."""

    def propose(self, genomes: Array, step: Step) -> Array:
        return step.representation.sample(len(genomes), step.space, step.rng)


@component("lottery")
class Lottery(Keep):
    """Random members and children in a random order, as any other phase may leave them."""

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        return step.rng.permutation(len(scores))[: len(step.population)]


class Pausing(Control):
    """Says stop once it has been asked `patience` times, and keeps each search's last state as a file would."""

    def __init__(self, patience: float = np.inf) -> None:
        super().__init__()
        self.patience = patience
        self.states: dict[tuple[int, ...], State] = {}

    def should_stop(self) -> bool:
        self.patience -= 1
        return self.patience < 0

    def restore(self, key: tuple[int, ...]) -> State | None:
        return {name: _stored(array) for name, array in self.states[key].items()} if key in self.states else None

    def checkpoint(self, key: tuple[int, ...], state: Callable[[], State], *, last: bool = False) -> None:
        if last:
            self.states[key] = {name: np.copy(array) for name, array in state().items()}


def _stored(array: Array) -> Array:
    file = BytesIO()
    np.save(file, array, allow_pickle=False)
    loaded: Array = np.load(BytesIO(file.getvalue()))
    return loaded
