"""The hooks that a plugin may implement."""

from collections.abc import Iterable
from pathlib import Path

import attrs
import pluggy

from metaframe.components import Component

hookspec = pluggy.HookspecMarker("metaframe")


@attrs.frozen(kw_only=True)
class Progress:
    """One more of a run's tasks has ended."""

    task: str
    done: int
    total: int


@hookspec
def metaframe_components() -> Iterable[type[Component]]:
    """The plugin's component classes."""
    raise NotImplementedError


@hookspec
def metaframe_recipes() -> Iterable[Path]:
    """The plugin's TOML recipes; each is named after its file."""
    raise NotImplementedError


@hookspec
def metaframe_progress(event: Progress) -> None:
    """Hear of each task that ends, in the process and thread that started the run."""
