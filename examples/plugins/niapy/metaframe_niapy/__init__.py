"""NiaPy's optimisers as a search stage."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_niapy.stage import NiaPy


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [NiaPy]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
