"""One selection from scratch, on the samples that a fold leaves for training."""

import time
from contextlib import suppress
from typing import Any, NotRequired, TypedDict

import attrs
import numpy as np

from metaframe.arrays import Ints
from metaframe.components import Classifier, Control, Outcome, Problem
from metaframe.recipes import load_recipe
from metaframe.recipes.writing import as_plain
from metaframe.registry import registry
from metaframe.selection.model import PanelModel
from metaframe.selection.panel import choose, pose
from metaframe.selection.plan import Plan
from metaframe.selection.size import candidate_sizes
from metaframe.selection.stages import panel_of_size, run_stages
from metaframe.validation.study import Study

RANDOM_PANELS = 5


class Answer(TypedDict):
    """Genes are columns of the study. Lists about held-out samples follow the order of `Trial.test`."""

    finished: bool
    genes: list[int]
    score: float | None
    evaluations: int
    history: list[list[Any]]
    front: list[list[Any]]
    stages: list[dict[str, Any]]
    seconds: float
    predicted: NotRequired[list[int]]
    probabilities: NotRequired[list[list[float]]]
    baselines: NotRequired[dict[str, list[float]]]
    """For each baseline, the share of its tries that got each sample right."""
    by_size: NotRequired[dict[str, list[float]]]


@attrs.frozen(eq=False)
class Trial:
    plan: Plan
    test: Ints = attrs.field(factory=lambda: np.empty(0, dtype=np.int64))
    """The held-out rows; with none, the trial chooses the final panel."""
    evidence: bool = False
    """Also give probabilities, baselines and other panel sizes."""
    labels: Ints | None = None
    """In place of the study's, for a permutation test."""

    def __call__(self, study: Study, control: Control) -> Answer:
        began = time.perf_counter()
        train = np.setdiff1d(np.arange(len(study.y)), self.test)
        y = study.y if self.labels is None else self.labels
        groups = None if study.groups is None else study.groups[train]
        problem, columns = pose(
            study.X[train] if self.test.size else study.X, study.labels[y[train]], groups, self.plan, control
        )
        outcome = choose(self.plan.recipe, problem)
        answer = Answer(
            finished=outcome.finished,
            genes=columns[outcome.genes].tolist(),
            score=outcome.score,
            evaluations=outcome.evaluations,
            history=[list(point) for point in outcome.history],
            front=[[score, columns[genes].tolist()] for score, genes in outcome.front.values()],
            stages=as_plain(outcome.details["stages"]),
            seconds=time.perf_counter() - began,
        )
        if self.test.size and outcome.finished:
            fold = _Fold(self.plan, study, y, train, self.test, problem, columns)
            model, held_out = fold.fit(outcome.genes), study.X[np.ix_(self.test, columns[outcome.genes])]
            answer["predicted"] = model.predict(held_out).tolist()
            if self.evidence:
                answer["probabilities"] = model.probabilities(held_out).tolist()
                answer["baselines"], answer["by_size"] = fold.baselines(len(outcome.genes)), fold.by_size(outcome)
                answer["finished"] = not control.should_stop()
        return answer


@attrs.frozen(eq=False)
class _Fold:
    """Fits and tests panels, given as positions in the problem's pool."""

    plan: Plan
    study: Study
    y: Ints
    train: Ints
    test: Ints
    problem: Problem
    columns: Ints

    def fit(self, genes: Ints, classifier: Classifier | None = None) -> PanelModel:
        recipe, values = self.plan.recipe, self.study.X[np.ix_(self.train, self.columns[genes])]
        labels, classes = self.y[self.train], self.study.labels
        return PanelModel(
            classifier or recipe.final_model(), recipe.scale, values, labels, self.problem.groups, classes
        )

    def hits(self, genes: Ints, classifier: Classifier | None = None) -> list[float]:
        predicted = self.fit(genes, classifier).predict(self.study.X[np.ix_(self.test, self.columns[genes])])
        return [float(hit) for hit in predicted == self.y[self.test]]

    def baselines(self, size: int) -> dict[str, list[float]]:
        pool, rng = self.problem.space.size, self.problem.rng("random genes", int(self.test.sum()))
        tries = [self.hits(rng.choice(pool, size, replace=False)) for _ in range(RANDOM_PANELS)]
        f_test: Any = registry().find("stage", "f-test")()
        return {
            "random genes": np.mean(tries, axis=0).tolist(),
            "F-test": self.hits(f_test.rank(self.problem, size)),
            # The recipe's own model may be hopeless with thousands of genes, which would flatter the panel.
            "all genes": self.hits(np.arange(pool), load_recipe().final_model()),
        }

    def by_size(self, outcome: Outcome) -> dict[str, list[float]]:
        recipe, space = self.plan.recipe, self.problem.space
        if recipe.size != "search" and space.least < space.most:
            outcome = run_stages(recipe.stage, attrs.evolve(self.problem, key=(self.plan.seed, 2**31)))
        panels = {size: panel_of_size(outcome, size) for size in candidate_sizes(max(space.kept, 1), space.most)}
        hits = {}
        for size, genes in panels.items():
            with suppress(ValueError):  # the user's model may need more genes than this
                if genes is not None:
                    hits[str(size)] = self.hits(genes)
        return hits
