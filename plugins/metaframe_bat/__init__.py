"""The bat algorithm."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_bat.bat import Bat


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Bat]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
