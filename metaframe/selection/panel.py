"""The whole choice of a panel, from one set of training samples."""

import attrs
import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Control, Outcome, Problem, Space
from metaframe.errors import MetaframeError
from metaframe.recipes import Recipe
from metaframe.selection.plan import Plan
from metaframe.selection.prepare import Preparation, fill_from_neighbours, varies
from metaframe.selection.size import smallest_good_size
from metaframe.selection.stages import run_stages


def pose(X: Floats, labels: Array, groups: Ints | None, plan: Plan, control: Control) -> tuple[Problem, Ints]:
    """The problem for the first stage, and the column of X behind each gene of its pool."""
    kept, wanted = np.array(plan.keep, dtype=np.int64), varies(X)
    wanted[[*plan.keep, *plan.start]] = True
    if (short := plan.least - wanted.sum()) > 0:  # constant genes come last, and only to fill the panel
        known = np.flatnonzero(~wanted & ~np.isnan(X).all(axis=0))
        if len(known) < short:
            raise MetaframeError(
                f"{plan.least} genes were asked for, but only {wanted.sum() + len(known)} have values."
            )
        kept_then_varying = np.concatenate((kept, np.setdiff1d(np.flatnonzero(wanted), kept)))
        columns = np.concatenate((kept_then_varying, known[:short]))
    else:
        wanted[kept] = False
        columns = np.concatenate((kept, np.flatnonzero(wanted)))
    values = X if np.array_equal(columns, np.arange(X.shape[1])) else X.take(columns, axis=1)
    if plan.recipe.impute == "knn":
        values = fill_from_neighbours(values)
    classes, y = np.unique(labels, return_inverse=True)
    problem = Problem(
        X=np.ascontiguousarray(Preparation.learn(values, plan.recipe.scale)[1]),
        y=y,
        classes=classes,
        groups=groups,
        space=Space(size=len(columns), least=plan.least, most=min(plan.most, len(columns)), kept=len(kept)),
        starts=(np.flatnonzero(np.isin(columns, plan.start)),) if plan.start else (),
        key=(plan.seed, 0),
        control=control,
    )
    return problem, columns


def choose(recipe: Recipe, problem: Problem) -> Outcome:
    """The panel, as positions in the problem's pool."""
    if recipe.size == "search" or problem.space.least == problem.space.most:
        return run_stages(recipe.stage, problem)
    size = smallest_good_size(recipe, problem)
    outcome = run_stages(recipe.stage, attrs.evolve(problem, space=attrs.evolve(problem.space, least=size, most=size)))
    return attrs.evolve(outcome, finished=outcome.finished and not problem.control.should_stop())


def select_panel(X: Floats, labels: Array, groups: Ints | None, plan: Plan, control: Control) -> Outcome:
    """The panel, as columns of X."""
    problem, columns = pose(X, labels, groups, plan, control)
    return Outcome(genes=columns).then(choose(plan.recipe, problem))
