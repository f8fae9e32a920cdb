"""From a name, a path or a mapping to a checked recipe."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from metaframe.errors import MetaframeError, suggest
from metaframe.recipes.recipe import FORMAT, Recipe
from metaframe.recipes.settings import flatten, with_setting
from metaframe.recipes.structure import Mistakes, structure
from metaframe.recipes.writing import as_table
from metaframe.registry import registry

DEFAULT_RECIPE = "default"
RecipeSource = str | os.PathLike[str] | Mapping[str, Any] | Recipe | None


def load_recipe(source: RecipeSource = None, settings: Mapping[str, Any] | None = None) -> Recipe:
    """The recipe with `settings` applied, or an error that lists all of its mistakes."""
    table = _table(DEFAULT_RECIPE if source is None else source, Path(), ())
    for path, value in (settings or {}).items():
        table = with_setting(table, path, value)
    try:
        recipe: Recipe = structure(table, Recipe)
    except Mistakes as mistakes:
        title = source if isinstance(source, str | os.PathLike) else table.get("name", "")
        count = f"{len(mistakes.found)} mistakes" if len(mistakes.found) > 1 else "a mistake"
        lines = [f"  {place or 'the recipe'}: {what}" for place, what in mistakes.found]
        raise MetaframeError("\n".join([f"The recipe {title} has {count}:".replace("  ", " "), *lines])) from None
    return recipe


def _table(source: Any, folder: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    """The recipe's table, with what it extends and sets worked in."""
    if isinstance(source, Recipe):
        return dict(as_table(source))
    if isinstance(source, Mapping):
        table = {"name": "custom", **source}
    elif isinstance(source, str | os.PathLike):
        path = _locate(source, folder)
        if path in extending:
            raise MetaframeError(f"{path} extends itself, directly or through other recipes.")
        table, folder, extending = {"name": path.stem, **_read(path)}, path.parent, (*extending, path)
    else:
        raise MetaframeError(f"A recipe is a name, a path or a mapping, not {source!r}.")
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise MetaframeError(f"The recipe {table['name']} has format {table['format']}; upgrade metaframe to use it.")
    settings = table.pop("set", {})
    if not isinstance(settings, Mapping):
        raise MetaframeError(f"In the recipe {table['name']}, `set` must be a table of paths and values.")
    if "extends" in table:
        table = _table(table.pop("extends"), folder, extending) | table
    for key, value in flatten(settings):
        table = with_setting(table, key, value)
    return table


def _locate(source: str | os.PathLike[str], folder: Path) -> Path:
    known = registry().recipes
    if isinstance(source, str) and source in known:
        return known[source]
    if (path := folder / source).is_file():
        return path.resolve()
    raise MetaframeError(f"There is no recipe or file {os.fspath(source)!r}. {suggest(source, known)}")


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise MetaframeError(f"{path} is not a TOML file in UTF-8: {error}") from None
