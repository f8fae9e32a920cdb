"""Turns TOML values into declared classes, strictly, and gathers every mistake with its place."""

import math
import numbers
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs
import numpy as np

from metaframe.components import Component
from metaframe.components.declare import declared
from metaframe.errors import MetaframeError, suggest
from metaframe.recipes.settings import LISTS, item_names
from metaframe.registry import registry

SCALARS: dict[Any, tuple[Any, str]] = {
    bool: (bool | np.bool_, "true or false"),
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    str: (str, "text"),
}


class Mistakes(MetaframeError):
    """Everything that is wrong with a value, as (place, what) pairs."""

    def __init__(self, found: list[tuple[str, str]]) -> None:
        super().__init__(found)
        self.found = found


@cache
def hints(cls: type) -> dict[str, Any]:
    """The type of each field of a declared class."""
    every = get_type_hints(cls)
    return {field.name: every[field.name] for field in attrs.fields(cls)}


def options(hint: Any) -> tuple[Any, ...]:
    """The members of a union, or the one type."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def is_contract(hint: Any) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Component)


def describe(hint: Any) -> str:
    """A type in a user's words."""
    if len(choices := options(hint)) > 1:
        return " or ".join(describe(choice) for choice in choices if choice is not NoneType)
    arguments = get_args(hint)
    if get_origin(hint) is Literal:
        return " or ".join(f'"{word}"' for word in arguments)
    if get_origin(hint) is tuple:
        return f"a list ({describe(arguments[0])} each)" if ... in arguments else f"a list of {len(arguments)} numbers"
    if is_contract(hint):
        return f"a {hint.__name__.lower()}"
    return SCALARS[hint][1] if hint in SCALARS else "a table"


def structure(value: Any, hint: Any, place: str = "") -> Any:
    """`value` as the type `hint`; raises Mistakes."""
    for choice in options(hint):
        arguments = get_args(choice)
        if choice is Any or (choice is NoneType and value is None):
            return value
        if choice in SCALARS:
            if _is_scalar(value, choice):
                return choice(value)
        elif get_origin(choice) is Literal:
            if isinstance(value, str) and value in arguments:
                return value
        elif get_origin(choice) is tuple:
            if isinstance(value, list | tuple) and (... in arguments or len(value) == len(arguments)):
                items = [(item, arguments[0], _within(place, _label(item, n))) for n, item in enumerate(value, 1)]
                return tuple(_all(items))
        elif get_origin(choice) is dict:
            if isinstance(value, Mapping):
                return dict(value)
        elif is_contract(choice):
            if isinstance(value, str | Mapping | choice):
                return _component(value, choice, place)
        elif attrs.has(choice) and isinstance(value, Mapping | choice):
            return _instance(value, choice, place)
        elif isinstance(choice, type) and isinstance(value, choice):  # a type that only Python can give
            return value
    raise Mistakes([(place, f"must be {describe(hint)}, not {value!r}.")])


def _is_scalar(value: Any, kind: type) -> bool:
    if kind is not bool and isinstance(value, bool):
        return False
    return isinstance(value, SCALARS[kind][0]) and (kind is not float or math.isfinite(value))


def _within(place: str, key: object) -> str:
    return f"{place}.{key}" if place else str(key)


def _label(item: Any, number: int) -> str:
    """An item's number in its list, and its name where it has one."""
    name = item.get("name", item.get("use")) if isinstance(item, Mapping) else None
    return f"{number}({name})" if name else str(number)


def _all(items: list[tuple[Any, Any, str]]) -> list[Any]:
    built, found = [], []
    for item in items:
        try:
            built.append(structure(*item))
        except Mistakes as mistakes:
            found += mistakes.found
    if found:
        raise Mistakes(found)
    return built


def _component(value: Any, contract: type[Component], place: str) -> Any:
    if isinstance(value, Component):
        return _instance(value, type(value), place)
    table = {"use": value} if isinstance(value, str) else dict(value)
    name = table.pop("use", None)
    if not isinstance(name, str):
        known = registry().components[contract.kind]
        raise Mistakes([(place, f'needs use = "NAME", to say which {contract.kind} it is. {suggest("", known)}')])
    try:
        cls = registry().find(contract.kind, name)
    except MetaframeError as error:
        raise Mistakes([(place, str(error))]) from None
    if not issubclass(cls, contract):
        raise Mistakes([(place, f"must be {describe(contract)}, which {name!r} is not.")])
    return _instance(table, cls, place)


def _instance(value: Any, cls: type, place: str) -> Any:
    table = value if isinstance(value, Mapping) else attrs.asdict(value, recurse=False)
    fields, values = attrs.fields_dict(cls), {}
    found = [(_within(place, key), _unknown(key, table, fields)) for key in table if key not in fields]
    missing = [key for key, field in fields.items() if field.default is attrs.NOTHING and key not in table]
    failed = [(place, f"needs a value for {key!r}.") for key in missing]
    for key in filter(fields.__contains__, table):
        try:
            values[key] = _field(table[key], fields[key], hints(cls)[key], _within(place, key))
        except Mistakes as mistakes:
            failed += mistakes.found
    built = None
    if not failed:  # rules between fields mean little while a field is wrong
        try:
            built = cls(**values)
            found += [(place, fault) for fault in getattr(built, "faults", list)()]
        except ValueError as error:
            found.append((place, str(error)))
    if found or failed:
        raise Mistakes(found + failed)
    return built


def _unknown(key: str, table: Mapping[str, Any], fields: Iterable[str]) -> str:
    # A setting whose path misspells a phase or a move leaves a table under that name.
    lists = [table[word] for word in LISTS if isinstance(table.get(word), list | tuple)]
    parts = [name for items in lists for name in item_names(items)] if isinstance(table[key], Mapping) else []
    return f"is no known key. {suggest(key, [*fields, *parts])}"


def _field(value: Any, field: "attrs.Attribute[Any]", hint: Any, place: str) -> Any:
    if isinstance(value, Mapping) and "use" not in value and is_contract(hint):
        with suppress(AttributeError):  # a table without `use` adjusts the default component
            value = {"use": field.default.factory().name, **value}  # type: ignore[union-attr]
    if declared(field).live and not isinstance(value, str | numbers.Number | Mapping | None):
        return value
    built = structure(value, hint, place)
    if objection := declared(field).objection(built):
        raise Mistakes([(place, f"{objection}.")])
    return built
