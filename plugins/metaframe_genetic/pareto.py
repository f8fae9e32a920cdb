"""NSGA-II's order on score against size: by front, then by crowding distance."""

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.components import Keep, Pick, Step, component


def fronts(scores: Floats, sizes: Ints) -> Ints:
    """Each subset's front, from 0. A repeat of an earlier point counts as dominated, which keeps the front spread."""
    tops: list[float] = []  # each front's best score so far, as sizes rise
    front_of = np.empty(len(scores), dtype=np.int64)
    order = np.lexsort((-scores, sizes))
    for row, score in zip(order.tolist(), scores[order].tolist(), strict=True):
        front_of[row] = front = next((n for n, top in enumerate(tops) if score > top), len(tops))
        tops[front : front + 1] = [score]
    return front_of


def pareto_order(scores: Floats, sizes: Ints) -> Ints:
    """Positions from the most to the least worth keeping."""
    scored = np.isfinite(scores)
    scores = np.where(scored, scores, scores.min(where=scored, initial=0) - 1)
    front_of = fronts(scores, np.where(scored, sizes, sizes.max() + 1))
    along = np.lexsort((sizes, front_of))
    spread = (scores / (np.ptp(scores) or 1) + sizes / (np.ptp(sizes) or 1))[along]  # both rise along a front
    inside = front_of[along[2:]] == front_of[along[:-2]]
    crowding = np.full(len(scores), np.inf)
    crowding[along[1:-1][inside]] = (spread[2:] - spread[:-2])[inside]
    return np.lexsort((-scores, -crowding, front_of))


@component("pareto-tournament")
class ParetoTournament(Pick):
    """The winners of contests between two, judged by Pareto front and then by crowding."""

    def choose(self, step: Step) -> Ints:
        population = step.population
        return step.contest(pareto_order(population.scores, population.sizes), len(population), 2)


@component("pareto")
class ParetoKeep(Keep):
    """The best fronts of score against size, among members and children together."""

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        return pareto_order(scores, sizes)[: len(step.population)]
