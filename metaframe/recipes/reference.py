"""Components' parameters in words, from their declarations."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

import attrs

from metaframe.components import Component, Move
from metaframe.components.declare import declared
from metaframe.recipes.recipe import Recipe
from metaframe.recipes.structure import describe, hints
from metaframe.recipes.writing import as_table
from metaframe.registry import registry
from metaframe.search import Phase, Stop


def default_of(field: "attrs.Attribute[Any]") -> Any:
    """As a recipe would write it; None where there is nothing to write."""
    value = field.default.factory() if hasattr(field.default, "factory") else field.default  # type: ignore[union-attr]
    return value.name if isinstance(value, Component) else None if value is attrs.NOTHING else as_table(value)


def parameters(cls: type) -> Iterator[tuple[str, str, str, str]]:
    """Each parameter's name, what it takes, its default and its help."""
    for field in attrs.fields(cls):
        rules, default = declared(field), default_of(field)
        bounds = {"≥": rules.least, ">": rules.above, "≤": rules.most}
        takes = [describe(hints(cls)[field.name]), *(f"{sign} {n:g}" for sign, n in bounds.items() if n is not None)]
        yield field.name, ", ".join(takes), "" if default in (None, [], {}) else json.dumps(default), rules.help


def about(cls: type) -> str:
    joiner = " or " if issubclass(cls, Move) else " and "
    text, traits = inspect.getdoc(cls) or "", joiner.join(sorted(getattr(cls, "traits", ())))
    return f"{text}\n\nTraits: {traits}." if traits else text


def as_text(cls: type[Component]) -> str:
    lines = [f"{cls.name} ({cls.kind})", about(cls)]
    for name, takes, default, help in parameters(cls):
        lines += ["", f"  {name}{f' = {default}' if default else ''}    ({takes})", f"      {help}"]
    return "\n".join(lines)


def as_markdown(title: str, cls: type) -> str:
    rows = [
        f"| `{name}` | {takes} | {f'`{default}`' if default else ''} | {help} |"
        for name, takes, default, help in parameters(cls)
    ]
    table = ["", "| Key | Takes | Default | Meaning |", "|---|---|---|---|", *rows] if rows else []
    return "\n".join([f"### {title}", "", about(cls), *table])


def reference_page() -> str:
    parts = ["# Component reference", "Made by `metaframe schema --markdown`.", "## The tables of a recipe"]
    parts += [as_markdown(cls.__name__.lower(), cls) for cls in (Recipe, Phase, Stop)]
    for kind, classes in sorted(registry().components.items()):
        parts += [f"## Kind: {kind}", *(as_markdown(f"`{name}`", classes[name]) for name in sorted(classes))]
    return "\n\n".join(parts)
