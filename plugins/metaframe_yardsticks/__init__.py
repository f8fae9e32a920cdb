"""Searches to measure others by: chance, proof and annealing."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_yardsticks.anneal import Metropolis
from metaframe_yardsticks.exhaustive import Exhaustive


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Exhaustive, Metropolis]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
