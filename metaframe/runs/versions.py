"""The software that a result depends on."""

import platform
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any

import attrs

from metaframe.components import Component
from metaframe.recipes import Recipe
from metaframe.registry import DISTRIBUTION, registry

LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn")


def all_versions() -> dict[str, str]:
    return {"python": platform.python_version(), **needed_versions([]), **registry().versions}


def needed_versions(recipes: Iterable[Recipe]) -> dict[str, str]:
    """Of the distributions that another machine needs to run these recipes."""
    providers = {registry().providers.get((part.kind, part.name)) for part in _components(tuple(recipes))}
    plugins = {name: known for name, known in registry().versions.items() if name in {DISTRIBUTION, *providers}}
    return plugins | {name: version(name) for name in LIBRARIES}


def _components(value: Any) -> Iterator[Component]:
    if isinstance(value, Component):
        yield value
    if isinstance(value, tuple) or attrs.has(type(value)):
        for inner in value if isinstance(value, tuple) else attrs.astuple(value, recurse=False):
            yield from _components(inner)
