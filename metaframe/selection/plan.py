"""What the user asked for: a recipe, a size, genes to keep, and a seed."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from metaframe.components import Classifier, Stage
from metaframe.errors import MetaframeError, listing, suggest
from metaframe.recipes import Recipe, RecipeSource, as_table, load_recipe
from metaframe.registry import registry

Size = int | tuple[int, int | None] | None
Genes = Iterable[str | int] | str | None


@attrs.frozen(kw_only=True)
class Plan:
    recipe: Recipe
    least: int
    most: int
    keep: tuple[int, ...] = ()
    """Columns that every subset holds."""
    start: tuple[int, ...] = ()
    """Columns of a subset for the first generation."""
    seed: int = 0


def make_plan(
    recipe: Recipe, genes: Sequence[str], n_genes: Size = None, keep: Genes = None, start: Genes = None, seed: int = 0
) -> Plan:
    """Check a request against the data's genes, before any work."""
    if not isinstance(seed, numbers.Integral) or not 0 <= seed < 2**32:
        raise MetaframeError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    kept, started = _columns(keep, genes), _columns(start, genes)
    least, most = _limits(recipe.genes if n_genes is None else n_genes, len(genes))
    if n_genes is None:  # the recipe's size is only a default, so it gives way
        least, most = min(least, len(genes)), max(most, len({*kept, *started}))
    elif least > len(genes):
        raise MetaframeError(f"{least} genes were asked for, but the data has only {len(genes)} feature(s).")
    if len(kept) > most:
        raise MetaframeError(f"{len(kept)} genes must be kept, but the panel may have only {most}; allow more genes.")
    if started:
        started = tuple(dict.fromkeys(kept + started))
        if not least <= len(started) <= most:
            sizes = least if least == most else f"{least} to {most}"
            raise MetaframeError(f"The starting subset has {len(started)} genes, but the panel must have {sizes}.")
    least, most = max(least, len(kept)), min(most, len(genes))
    return Plan(recipe=recipe, least=least, most=most, keep=kept, start=started, seed=int(seed))


def _limits(size: Any, available: int) -> tuple[int, int]:
    if size is None:
        return 1, available
    pair = list(size) if isinstance(size, tuple | list) else [size, size]
    if len(pair) == 2 and pair[1] is None and isinstance(pair[0], numbers.Integral):
        pair[1] = max(available, pair[0])
    whole = all(isinstance(n, numbers.Integral) and not isinstance(n, bool) for n in pair)
    if len(pair) != 2 or not whole or not 1 <= pair[0] <= pair[1]:
        raise MetaframeError(f"The number of genes must be 1 or more, or a (least, most) pair, not {size!r}.")
    return int(pair[0]), int(pair[1])


def _columns(wanted: Genes, genes: Sequence[str]) -> tuple[int, ...]:
    """Positions of genes given by name or by position."""
    if wanted is None:
        return ()
    position: dict[Any, int] = {name: column for column, name in enumerate(genes)}
    position |= {column: column for column in range(len(genes))}
    names = [wanted] if isinstance(wanted, str | numbers.Integral) else list(wanted)
    if any(isinstance(name, bool | np.bool_) for name in names):
        raise MetaframeError("Give genes by name or by column position, not as a mask.")
    if unknown := [name for name in names if name not in position]:
        raise MetaframeError(f"The data has no gene {listing(map(repr, unknown))}. {suggest(unknown[0], genes)}")
    return tuple(dict.fromkeys(position[name] for name in names))


def overridden(
    source: RecipeSource, settings: Mapping[str, Any] | None, estimator: Any = None, cv: Any = None, scoring: Any = None
) -> Recipe:
    """The recipe, with each fitness made the cross-validated score that the three arguments describe."""
    recipe = load_recipe(source, settings)
    if estimator is None and cv is None and scoring is None:
        return recipe
    if isinstance(cv, Iterable) and not isinstance(cv, str):  # a generator can be read only once
        cv = [(np.asarray(train), np.asarray(test)) for train, test in cv]
        if not cv:
            raise MetaframeError("cv holds no splits. A generator is used up by one fit; pass a list instead.")
    if (cv is not None or scoring is not None) and not any(hasattr(stage, "fitness") for stage in recipe.stage):
        raise MetaframeError(f"The recipe {recipe.name} scores no subsets, so it has no use for cv or scoring.")
    given = {key: value for key, value in {"cv": cv, "scoring": scoring}.items() if value is not None}
    own = {"use": "sklearn", "classifier": estimator}

    def changed(stage: Stage) -> Any:
        if (fitness := getattr(stage, "fitness", None)) is None:
            return stage
        table = as_table(fitness if isinstance(fitness, Classifier) else registry().find("fitness", "svm")())
        if estimator is not None:
            table = {"cv": table["cv"], "scoring": table["scoring"], **own}
        return as_table(stage) | {"fitness": table | given}

    # The user's score now judges subsets, so it settles their size too.
    table = as_table(recipe) | {"stage": [changed(stage) for stage in recipe.stage], "size": "search"}
    return load_recipe(table if estimator is None else table | {"model": own})
