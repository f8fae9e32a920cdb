"""Estimation of distribution algorithms."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_eda.eda import Eda


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Eda]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
