"""Particle swarm optimisation."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_swarm.pso import Pso


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Pso]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
