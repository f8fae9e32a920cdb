"""The recipes of a comparison: the yardsticks beside them, the user's settings, and one budget for all."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from metaframe.comparison.result import Entrant
from metaframe.components import Stage
from metaframe.errors import MetaframeError, suggest
from metaframe.recipes import Recipe, RecipeSource, as_table, load_recipe
from metaframe.recipes.settings import with_setting
from metaframe.recipes.writing import as_plain
from metaframe.selection.plan import Plan
from metaframe.selection.size import FOLDS

YARDSTICKS = ("random", "f-test")


def load_entrants(sources: Iterable[RecipeSource], settings: Mapping[str, Any]) -> dict[str, Recipe]:
    """By name. A setting `A,B:KEY` changes those recipes; a plain `KEY` changes all that have its stage."""
    recipes: dict[str, Recipe] = {}
    for recipe in map(load_recipe, [*sources, *YARDSTICKS]):
        if recipes.setdefault(recipe.name, recipe) != recipe:
            raise MetaframeError(f"Two different recipes are called {recipe.name!r}; give yours another `name`.")
    tables, changed = {name: as_table(recipe) for name, recipe in recipes.items()}, dict[str, Any]()
    for key, value in settings.items():
        changed |= _changed(tables | changed, key, value)
    try:
        return recipes | {name: load_recipe(table) for name, table in changed.items()}
    except MetaframeError as error:
        raise MetaframeError(f"{error}\nTo change only some recipes, name them: --set A,B:KEY=VALUE.") from None


def _changed(tables: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    chosen, _, path = key.rpartition(":")
    names = [name.strip() for name in chosen.split(",")] if chosen else list(tables)
    changed, refusals = {}, []
    for name in names:
        if name not in tables:
            raise MetaframeError(f"Cannot set {key}: no recipe here is called {name!r}. {suggest(name, tables)}")
        try:
            changed[name] = with_setting(tables[name], path, value)
        except MetaframeError as error:
            refusals.append(f"{name}: {error}")
    if refusals and (chosen or not changed):
        raise MetaframeError(refusals[0])
    return changed


def searches(plan: Plan) -> int:
    """How many times the plan spends a budget to make one panel."""
    return _passes(plan) * sum(stage.budgeted(1) != stage.budgeted(2) for stage in plan.recipe.stage)


def _passes(plan: Plan) -> int:
    """How many times its stages run: once for the panel, and once in each inner fold that picks the size."""
    return 1 + FOLDS if plan.recipe.size == "one-standard-error" and plan.least < plan.most else 1


def budgeted(plan: Plan, budget: int) -> Plan:
    """The plan, with the budget shared evenly among its searches."""
    share = max(budget // max(searches(plan), 1), 1)
    stages = tuple(stage.budgeted(share) for stage in plan.recipe.stage)
    return attrs.evolve(plan, recipe=attrs.evolve(plan.recipe, stage=stages))


def described(plans: Mapping[str, Plan], budget: int) -> dict[str, Entrant]:
    letters: dict[str, str] = {}
    entrants = {}
    for name, plan in plans.items():
        measure = _measure(plan.recipe.stage[-1])
        # Scaling and imputing change what a fitness sees.
        key = measure and repr((measure, plan.recipe.scale, plan.recipe.impute))
        letter = letters.setdefault(key, _letter(len(letters))) if key else None
        table, left = as_plain(as_table(plan.recipe)), max(budget // _passes(plan), 1)
        entrants[name] = Entrant(recipe=table, fitness=letter, searches=searches(plan), budget=left)
    return entrants


def _measure(stage: Stage) -> Any:
    """What the stage's score is a measure of."""
    fitness = getattr(stage, "fitness", None)
    return fitness and (as_table(fitness), float(getattr(stage, "size_weight", 0)))


def _letter(number: int) -> str:
    return chr(ord("A") + number % 26) * (number // 26 + 1)
