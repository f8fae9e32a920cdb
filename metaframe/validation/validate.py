"""A validated selection: its tasks, and the result made from their answers."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import attrs
import numpy as np

from metaframe.arrays import Splits
from metaframe.components import Control
from metaframe.data.dataset import Dataset
from metaframe.data.frames import as_dataset
from metaframe.errors import MetaframeError
from metaframe.recipes import RecipeSource, as_table
from metaframe.recipes.writing import as_plain
from metaframe.results.result import FrontPoint, Result, Summary
from metaframe.runs.tasks import Runner, Task
from metaframe.runs.versions import all_versions, needed_versions
from metaframe.scoring.folds import stratified_splits
from metaframe.selection.notes import fold_notes, inner_fold_notes
from metaframe.selection.plan import Genes, Plan, Size, make_plan, overridden
from metaframe.validation import evidence
from metaframe.validation.cohort import cohort_codes, with_cohort
from metaframe.validation.permutation import shuffled_labels
from metaframe.validation.stability import gene_table
from metaframe.validation.study import Counts, Study, make_study
from metaframe.validation.trial import Answer, Trial
from metaframe.validation.verdict import verdict

FOLDS, REPEATS = 5, 2
PANEL = "final panel"


def validate(
    X: Any,
    y: Any = None,
    groups: Any = None,
    *,
    recipe: RecipeSource = None,
    n_genes: Size = None,
    settings: Mapping[str, Any] | None = None,
    estimator: Any = None,
    cv: Any = None,
    scoring: Any = None,
    keep: Genes = None,
    start: Genes = None,
    folds: int = FOLDS,
    repeats: int = REPEATS,
    permutations: int = 0,
    test: Dataset | tuple[Any, Any] | None = None,
    counts: Counts = "auto",
    join_copies: bool = True,
    random_state: int = 0,
    n_jobs: int | None = None,
    client: Any = None,
    time_limit: float | None = None,
) -> Result:
    """Choose a panel on all samples, and measure the whole procedure on held-out ones, as `metaframe select` does.

    `X` is what `read` gives, or a table with labels `y`. `test` is an independent cohort, `client` a Dask client.
    With `repeats=0` nothing is held out. The other parameters are those of `GeneSelector` and of the command.
    """
    data = as_dataset(X, y, groups)
    study = make_study(data, counts=counts, join_copies=join_copies)
    resolved = overridden(recipe, settings, estimator, cv, scoring)
    plan = make_plan(resolved, study.genes, n_genes, keep, start, random_state)
    cohort = None if test is None else as_dataset(*test if isinstance(test, tuple | list) else [test])
    validation = Validation(data, study, plan, folds=folds, repeats=repeats, permutations=permutations, test=cohort)
    control = Control(time_limit)
    result = validation.run(Runner(n_jobs=n_jobs, client=client, control=control))
    if result is None or control.interrupted:
        raise KeyboardInterrupt
    return result


@attrs.frozen(eq=False)
class Validation:
    data: Dataset
    study: Study
    plan: Plan
    folds: int = FOLDS
    repeats: int = REPEATS
    permutations: int = 0
    test: Dataset | None = None

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(count, Integral) for count in (self.folds, self.repeats, self.permutations)):
            raise MetaframeError("folds, repeats and permutations must be whole numbers.")
        if self.folds < 2 or self.repeats < 0 or self.permutations < 0:
            raise MetaframeError("There must be at least 2 folds; repeats and permutations cannot be negative.")
        if self.permutations and not self.repeats:
            raise MetaframeError("A permutation test needs validation; ask for one or the other.")
        if self.test is not None:
            cohort_codes(self.test, self.study.classes)

    def run(self, runner: Runner) -> Result | None:
        """None when Ctrl-C came before there was any panel."""
        study, plan = self.study, self.plan
        splits = stratified_splits(study.y, study.groups, self.folds, self.repeats, plan.seed) if self.repeats else []
        real = {f"fold {n}": Trial(plan, test, evidence=True) for n, (_, test) in enumerate(splits, 1)}
        shuffled = [self._shuffled_trials(number) for number in range(1, self.permutations + 1)]
        tasks = [Task(PANEL, "study", Trial(plan), essential=True)]
        tasks += [Task(name, "study", trial) for trials in (real, *shuffled) for name, trial in trials.items()]
        answers = runner.run(tasks, {"study": study}, needed_versions([plan.recipe]))
        if PANEL not in answers:
            return None

        done = {name: answer for name, answer in answers.items() if answer["finished"]}
        folds = [done[name] for name in real] if done.keys() >= {PANEL, *real} else []
        result = self._panel_result(answers[PANEL], folds, finished=len(done) == len(tasks))
        if folds:
            result = evidence.with_folds(result, study, splits, folds)
        if folds and shuffled and result.finished:
            result = evidence.with_permutations(result, [[(t, done[n]) for n, t in each.items()] for each in shuffled])
        if self.test is not None:
            result = with_cohort(result, self.data, self.test)
        return attrs.evolve(result, verdict=verdict(result))

    def _shuffled_trials(self, number: int) -> dict[str, Trial]:
        study, seed = self.study, self.plan.seed
        labels = shuffled_labels(study.y, study.groups, np.random.default_rng([seed, number]))
        splits: Splits = stratified_splits(labels, study.groups, self.folds, seed=seed)
        trials = (Trial(self.plan, test, labels=labels) for _, test in splits)
        return {f"shuffle {number}, fold {fold}": trial for fold, trial in enumerate(trials, 1)}

    def _panel_result(self, panel: Answer, folds: list[Answer], *, finished: bool) -> Result:
        data, study, plan = self.data, self.study, self.plan
        classes = np.array(study.classes)
        notes = [*study.notes, *inner_fold_notes(plan.recipe, classes, study.y, study.groups)]
        notes += fold_notes("Validation", self.folds, classes, study.y, study.groups) if self.repeats else []
        return Result(
            finished=finished,
            genes=[study.genes[gene] for gene in panel["genes"]],
            verdict=[],
            search_score=panel["score"],
            evaluations=panel["evaluations"],
            gene_table=gene_table(study, panel["genes"], [fold["genes"] for fold in folds], data.symbols),
            history=[(spent, score) for spent, score in panel["history"]],
            front=[FrontPoint(genes=[study.genes[g] for g in genes], search_score=s) for s, genes in panel["front"]],
            stages=panel["stages"],
            classes=dict(zip(study.classes, np.bincount(study.y).tolist(), strict=True)),
            data=Summary(
                name=data.name,
                samples=len(study.y),
                genes=len(study.genes),
                missing=int(np.isnan(study.X).sum()),
                groups=None if study.groups is None else len(np.unique(study.groups)),
                planted=data.X.attrs.get("planted"),
            ),
            notes=notes,
            recipe=as_plain(as_table(plan.recipe)),
            size=(plan.least, plan.most),
            kept=[study.genes[gene] for gene in plan.keep],
            seed=plan.seed,
            versions=all_versions(),
            model=evidence.saved_model(data, study, plan.recipe, panel["genes"]),
        )
