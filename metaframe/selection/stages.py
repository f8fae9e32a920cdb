"""Runs a recipe's stages, each on the pool that the one before left."""

from collections.abc import Sequence

import attrs
import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Outcome, Problem, Stage
from metaframe.errors import MetaframeError


def run_stages(stages: Sequence[Stage], problem: Problem) -> Outcome:
    """The last stage's answer, within the size limits. `details["stages"]` says what each stage did."""
    space, reports = problem.space, []
    fitting = tuple(start for start in problem.starts if space.least <= len(start) <= space.most)
    pool, total = attrs.evolve(problem, starts=fitting), Outcome(genes=np.arange(space.size))
    for number, stage in enumerate(stages, 1):
        outcome = stage.narrow(attrs.evolve(pool, key=(*problem.key, number)))
        is_last = number == len(stages)
        genes = _checked(outcome.genes, pool, stage, is_last)
        reports.append({"use": stage.name, "genes": len(genes), **outcome.details})
        score = outcome.score if len(genes) == len(outcome.genes) else None
        total = total.then(attrs.evolve(outcome, genes=genes, score=score))
        if not is_last:
            pool = pool.narrowed(genes)
    return attrs.evolve(total, details={"stages": reports})


def _checked(answer: Ints, pool: Problem, stage: Stage, is_last: bool) -> Ints:
    """The stage's genes, with the must-keep genes in front and, for later stages, the starting subsets' behind."""
    space, answer = pool.space, np.asarray(answer, dtype=np.int64)
    if len(np.unique(answer)) != len(answer) or ((answer < 0) | (answer >= space.size)).any():
        raise MetaframeError(f"The stage {stage.name!r} gave repeated genes, or genes outside its pool.")
    genes = np.concatenate((np.arange(space.kept), answer[answer >= space.kept]))
    if len(genes) < space.least:
        raise MetaframeError(f"The stage {stage.name!r} left {len(genes)} genes, but {space.least} are needed.")
    if is_last:
        return genes[: space.most]
    return np.concatenate((genes, np.setdiff1d(np.concatenate((genes, *pool.starts)), genes)))


def panel_of_size(outcome: Outcome, size: int) -> Ints | None:
    """The best subset of that size that the last stage met, or else the start of its answer."""
    if size in outcome.front:
        return outcome.front[size][1]
    return outcome.genes[:size] if size <= len(outcome.genes) else None
