"""Grey-wolf and whale moves, and the random keys that suit them."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_wolves.keys import RandomKeys
from metaframe_wolves.moves import GreyWolf, Whale


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [GreyWolf, Whale, RandomKeys]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
