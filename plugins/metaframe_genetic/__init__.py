"""Genetic algorithms, with Levy flights and in NSGA-II's form."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_genetic.crossover import Crossover
from metaframe_genetic.levy import Levy
from metaframe_genetic.mutation import Mutation
from metaframe_genetic.pareto import ParetoKeep, ParetoTournament


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Crossover, Mutation, Levy, ParetoTournament, ParetoKeep]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
