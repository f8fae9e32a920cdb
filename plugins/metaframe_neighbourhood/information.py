"""Neighbourhood mutual information with the class, as a filter and as a fitness."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Filter, Fitness, Problem, Scorer, component, param

if TYPE_CHECKING:
    from metaframe.information.neighbourhoods import ClassInformation


def delta_param() -> float:
    return param(
        0.15, "Samples are neighbours when no gene differs by more than this share of its range.", least=0, most=1
    )


def class_information(problem: Problem, delta: float) -> "ClassInformation":
    from metaframe.information.neighbourhoods import ClassInformation

    return ClassInformation(problem.X, problem.y, delta)


def completed(genes: Ints, problem: Problem, count: int) -> Ints:
    """The first `count` genes, made up with the rest of the pool, the constant genes, where there are too few."""
    return np.concatenate((genes, np.delete(np.arange(problem.space.size), genes)))[:count]


@component("neighbourhood")
class NeighbourhoodFilter(Filter):
    """Adds the gene that most raises the chosen genes' joint neighbourhood mutual information with the class.

    A few genes are enough to reach its ceiling. When no gene raises it, a new round starts among the rest.
    """

    delta: float = delta_param()

    def rank(self, problem: Problem, count: int) -> Ints:
        choices = class_information(problem, self.delta).forward(problem.space.kept)
        return completed(np.fromiter(islice(choices, count), np.int64), problem, count)


@component("neighbourhood")
class NeighbourhoodFitness(Fitness):
    """A subset's neighbourhood mutual information with the class, over the class's entropy. It fits no classifier.

    It is 1 when no sample has a neighbour of another class, as under most large subsets: use it for small panels.
    """

    delta: float = delta_param()

    def bind(self, problem: Problem) -> Scorer:
        information = class_information(problem, self.delta)
        return lambda subsets, floors: information.shares(subsets)
