"""Changes one value in a recipe's table, found by a dotted path such as `search.onlookers.crossover.rate`."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from metaframe.errors import MetaframeError, suggest

LISTS = ("stage", "phase", "moves")


def parse_setting(text: str) -> tuple[str, Any]:
    """KEY=VALUE from a command line. The value is TOML, or else plain text."""
    path, equals, value = text.partition("=")
    if not equals:
        raise MetaframeError(f"--set {text}: write KEY=VALUE, such as search.population=100.")
    try:
        return path.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return path.strip(), value.strip()


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Paths and values. A table that names a component or lists moves is one value; any other holds more paths."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and not {"use", "moves"} & value.keys():
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def with_setting(table: Mapping[str, Any], path: str, value: Any) -> dict[str, Any]:
    """A copy of the table with one value changed."""
    try:
        changed: dict[str, Any] = _set(table, path.split("."), value)
    except LookupError as error:
        raise MetaframeError(f"Cannot set {path}: {error.args[0]}") from None
    return changed


def _set(node: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    key, rest = keys[0], keys[1:]
    if isinstance(node, list | tuple):
        return _set_item(list(node), key, rest, value)
    table = {"use": node} if isinstance(node, str) else node
    if not isinstance(table, Mapping):
        raise LookupError(f"{node!r} has no part {key!r}.")
    if key not in table:  # the words of LISTS may be left out of a path
        for word in LISTS:
            if isinstance(items := table.get(word), list | tuple) and _matches(items, key):
                return {**table, word: _set(items, keys, value)}
    if rest and key not in table and "stage" in table and key != "model":
        raise LookupError(f"the recipe has no stage {key!r}. {suggest(key, item_names(table['stage']))}")
    return {**table, key: _set(table.get(key, {}), rest, value)}


def _set_item(items: list[Any], key: str, rest: list[str], value: Any) -> list[Any]:
    matches = _matches(items, key)
    is_phase = not rest and isinstance(value, Mapping) and "moves" in value
    if is_phase and not key.isdecimal():
        value = {"name": key, **value}
    if not matches and is_phase:
        return [*items, value]
    if not matches:
        raise LookupError(f"nothing there is called {key!r}. {suggest(key, item_names(items))}")
    if len(matches) > 1:
        raise LookupError(f"several are called {key!r}; give a number: {' or '.join(str(n + 1) for n in matches)}.")
    items[matches[0]] = _set(items[matches[0]], rest, value)
    return items


def item_names(items: Any) -> list[str]:
    return [str(item.get("name", item.get("use", "main")) if isinstance(item, Mapping) else item) for item in items]


def _matches(items: Any, key: str) -> list[int]:
    return [position for position, name in enumerate(item_names(items)) if key in (name, str(position + 1))]
