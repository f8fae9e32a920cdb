"""The JSON Schema of recipes, from the same declarations that check them."""

from types import NoneType
from typing import Any, Literal, get_args, get_origin

import attrs

from metaframe.components.declare import Param, declared, summary
from metaframe.recipes.recipe import Recipe
from metaframe.recipes.reference import default_of
from metaframe.recipes.structure import hints, is_contract, options
from metaframe.registry import registry

Schema = dict[str, Any]
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", dict: "object"}


def recipe_schema() -> Schema:
    definitions: dict[str, Schema] = {}
    recipe = _table(Recipe, definitions)
    recipe["properties"]["extends"] = {"type": "string", "description": "A recipe or file to start from."}
    recipe["properties"]["set"] = {"type": "object", "description": "Values to change in it, by path."}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **recipe, "definitions": definitions}


def _table(cls: type, definitions: dict[str, Schema]) -> Schema:
    properties = {}
    for field in attrs.fields(cls):
        rules, default = declared(field), default_of(field)
        hint = hints(cls)[field.name]
        choices = [_value(choice, rules, definitions) for choice in options(hint) if choice is not NoneType]
        if is_contract(hint) and default:  # a table without `use` adjusts the default component
            choices.append(_table(registry().find(hint.kind, default), definitions))
        properties[field.name] = {"description": rules.help, "anyOf": choices}
        if default is not None:
            properties[field.name]["default"] = default
    return {"type": "object", "description": summary(cls), "properties": properties, "additionalProperties": False}


def _value(hint: Any, rules: Param, definitions: dict[str, Schema]) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        length = {} if ... in arguments else {"minItems": len(arguments), "maxItems": len(arguments)}
        return {"type": "array", "items": _value(arguments[0], rules, definitions), **length}
    if is_contract(hint):
        return _contract(hint, definitions)
    if (origin or hint) in TYPES:
        bounds = {"minimum": rules.least, "exclusiveMinimum": rules.above, "maximum": rules.most}
        return {"type": TYPES[origin or hint]} | {key: bound for key, bound in bounds.items() if bound is not None}
    return _table(hint, definitions) if attrs.has(hint) else {}


def _contract(contract: Any, definitions: dict[str, Schema]) -> Schema:
    if contract.__name__ not in definitions:
        classes = {name: cls for name, cls in registry().components[contract.kind].items() if issubclass(cls, contract)}
        choices: list[Schema] = [{"enum": sorted(classes)}]
        definitions[contract.__name__] = {"anyOf": choices}
        for name, cls in sorted(classes.items()):
            choices.append(_table(cls, definitions) | {"required": ["use"]})
            choices[-1]["properties"]["use"] = {"const": name, "description": summary(cls)}
    return {"$ref": f"#/definitions/{contract.__name__}"}
