"""A recipe or component as plain values, with every default spelt out."""

from typing import Any

import attrs

from metaframe.components import Component


def as_table(part: Any) -> Any:
    """What `load_recipe` turns back into the same part. Python objects, such as a splitter, stay as they are."""
    if isinstance(part, tuple):
        return [as_table(item) for item in part]
    if not attrs.has(type(part)):
        return part
    fields = {key: as_table(value) for key, value in attrs.asdict(part, recurse=False).items() if value is not None}
    return {"use": part.name, **fields} if isinstance(part, Component) else fields


def as_plain(value: Any) -> Any:
    """A table that JSON and TOML can hold: a Python object is replaced by its description."""
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [as_plain(item) for item in value]
    if isinstance(value, str | int | float):
        return value
    return getattr(value, "__qualname__", None) or repr(value)


def as_toml(part: Any) -> str:
    import tomli_w

    return tomli_w.dumps(as_plain(as_table(part)))
