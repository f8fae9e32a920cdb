"""Picks, keeps and moves that belong to no one algorithm."""

from metaframe.components import Component, hookimpl
from metaframe_population.keeps import Always, Better, Children, Fittest
from metaframe_population.moves import FromBest, Restart
from metaframe_population.picks import All, Best, Roulette, Stalled, Tournament, Worst


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [All, Best, Worst, Roulette, Tournament, Stalled, Better, Always, Children, Fittest, FromBest, Restart]
