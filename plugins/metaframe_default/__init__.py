"""The default recipe: a smooth, shrunken criterion in place of counted errors, and the model that goes with it."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_default.model import SoftLda
from metaframe_default.screen import PairScreen
from metaframe_default.separation import Separation
from metaframe_default.sweep import Sweep


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [PairScreen, Separation, Sweep, SoftLda]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
