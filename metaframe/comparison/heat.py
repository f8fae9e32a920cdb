"""One recipe on one data set with one seed, and the sums over many."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

import attrs
import numpy as np
from sklearn.metrics import balanced_accuracy_score

from metaframe.arrays import Ints
from metaframe.comparison.result import Curve, Fold, Run, Spread, Summary
from metaframe.runs.tasks import Task
from metaframe.selection.plan import Plan
from metaframe.validation.stability import stability
from metaframe.validation.study import Study
from metaframe.validation.trial import Answer, Trial

LARGER_IS_BETTER = {"held_out": True, "search_score": True, "size": False, "stability": True, "seconds": False}
CURVE_POINTS = 100


@attrs.frozen(eq=False)
class Heat:
    data: str
    recipe: str
    study: Study
    plan: Plan
    tests: list[Ints]
    """Each fold's held-out rows."""

    @property
    def tasks(self) -> list[Task]:
        name = f"{self.recipe!r} on {self.data!r}, seed {self.plan.seed}"
        return [Task(f"{name}, fold {n}", self.data, Trial(self.plan, test)) for n, test in enumerate(self.tests, 1)]

    def answers(self, answers: Mapping[str, Any]) -> list[Answer]:
        """Of every fold, or else of none: the folds that happened to end are no fair sample."""
        own: list[Any] = [answers.get(task.name) for task in self.tasks]
        return own if all(isinstance(answer, dict) and answer["finished"] for answer in own) else []

    def run(self, answers: Sequence[Answer]) -> Run:
        truth, predicted = self.study.y[np.concatenate(self.tests)], [p for each in answers for p in each["predicted"]]
        scores = [each["score"] for each in answers if each["score"] is not None]
        return Run(
            data=self.data,
            recipe=self.recipe,
            seed=self.plan.seed,
            held_out=float(balanced_accuracy_score(truth, predicted)),
            search_score=fmean(scores) if scores else None,
            size=fmean(len(each["genes"]) for each in answers),
            stability=stability([each["genes"] for each in answers], len(self.study.genes)).index,
            seconds=fmean(each["seconds"] for each in answers),
        )

    def folds(self, answers: Sequence[Answer]) -> list[Fold]:
        return [
            Fold(
                data=self.data,
                recipe=self.recipe,
                seed=self.plan.seed,
                fold=number,
                tested=len(test),
                right=int((self.study.y[test] == answer["predicted"]).sum()),
                search_score=answer["score"],
                proposed=answer["history"][-1][0] if answer["history"] else 0,
                evaluations=answer["evaluations"],
                seconds=answer["seconds"],
                genes=[self.study.genes[gene] for gene in answer["genes"]],
            )
            for number, (test, answer) in enumerate(zip(self.tests, answers, strict=True), 1)
        ]


def summaries(runs: Iterable[Run]) -> list[Summary]:
    seeds = defaultdict(list)
    for run in runs:
        seeds[run.data, run.recipe].append(run)
    return [
        Summary(data=data, recipe=recipe, seeds=len(own), **{name: _spread(own, name) for name in LARGER_IS_BETTER})
        for (data, recipe), own in seeds.items()
    ]


def _spread(runs: Iterable[Run], measure: str) -> Any:
    known = [value for run in runs if (value := getattr(run, measure)) is not None]
    if not (values := sorted(known, reverse=LARGER_IS_BETTER[measure])):
        return None
    return Spread(best=values[0], mean=fmean(values), worst=values[-1], sd=stdev(values) if len(values) > 1 else None)


def curves(done: Mapping[Heat, Sequence[Answer]]) -> list[Curve]:
    histories = defaultdict(list)
    for heat, answers in done.items():
        for answer in (each for each in answers if each["history"]):
            histories[heat.data, heat.recipe].append(np.array(answer["history"]).T)
    return [Curve(data=data, recipe=recipe, points=_mean_curve(each)) for (data, recipe), each in histories.items()]


def _mean_curve(histories: Sequence[np.ndarray]) -> list[tuple[int, float]]:
    """From when every search has a score until the last one ends. One that ended earlier stays at its score."""
    first, last = (max(spent[end] for spent, _ in histories) for end in (0, -1))
    grid = np.unique(np.linspace(first, last, CURVE_POINTS).round().astype(int))
    means = np.mean([scores[np.searchsorted(spent, grid, "right") - 1] for spent, scores in histories], axis=0)
    return list(zip(grid.tolist(), means.round(6).tolist(), strict=True))
