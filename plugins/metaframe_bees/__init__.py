"""The artificial bee colony and the Genetic Bee Colony."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_bees.neighbour import Neighbour
from metaframe_bees.prefix import ShortestPrefix


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Neighbour, ShortestPrefix]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
