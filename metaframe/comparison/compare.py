"""A comparison: its tasks, and the result made from their answers."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from metaframe.comparison import entrants
from metaframe.comparison.heat import Heat, curves, summaries
from metaframe.comparison.ranking import ranking
from metaframe.comparison.result import Comparison, Failure, Source
from metaframe.comparison.verdict import verdict
from metaframe.components import Control
from metaframe.data.dataset import Dataset
from metaframe.data.frames import as_dataset
from metaframe.data.reading import read
from metaframe.errors import MetaframeError
from metaframe.recipes import Recipe, RecipeSource
from metaframe.runs.tasks import Runner
from metaframe.runs.versions import all_versions, needed_versions
from metaframe.scoring.folds import stratified_splits
from metaframe.selection.notes import fold_notes
from metaframe.selection.plan import Plan, Size, make_plan
from metaframe.validation.study import Counts, Study, make_study

Data = Dataset | str | os.PathLike[str] | tuple[Any, ...]


def compare(
    data: Data | Sequence[Data] | Mapping[str, Data],
    recipes: RecipeSource | Sequence[RecipeSource],
    *,
    n_genes: Size = None,
    settings: Mapping[str, Any] | None = None,
    budget: int = 5000,
    seeds: int = 5,
    folds: int = 5,
    counts: Counts = "auto",
    join_copies: bool = True,
    random_state: int = 0,
    n_jobs: int | None = None,
    client: Any = None,
    time_limit: float | None = None,
) -> Comparison:
    """Run recipes × data sets × seeds on the same folds and budget, as `metaframe compare` does.

    A data set is a path, what `read` gives, or a tuple (X, y) or (X, y, groups); give one, a list, or a mapping
    from names. `client` is a Dask client. A task that fails is listed in `failures`, and the others finish.
    """
    sources: Any = recipes if isinstance(recipes, list | tuple) else [recipes]
    chosen = entrants.load_entrants(sources, settings or {})
    studies = make_studies(read_all(data), counts=counts, join_copies=join_copies)
    contest = Contest.between(chosen, studies, n_genes, budget, range(random_state, random_state + seeds), folds)
    return contest.run(Runner(n_jobs=n_jobs, client=client, control=Control(time_limit)))


def read_all(data: Any, **options: Any) -> dict[str, Dataset]:
    """By name: the mapping's key, or else a file's name without its endings, or its path where those clash."""
    if not isinstance(data, Mapping):
        is_several = isinstance(data, list) or (
            isinstance(data, tuple) and all(isinstance(each, Dataset | str | os.PathLike | tuple) for each in data)
        )
        items = list(data) if is_several else [data]
        paths = [str(item if isinstance(item, str | os.PathLike) else getattr(item, "name", "")) for item in items]
        stems = [Path(path).name.split(".")[0] or f"data {number}" for number, path in enumerate(paths, 1)]
        names = [stem if stems.count(stem) == 1 else path for stem, path in zip(stems, paths, strict=True)]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise MetaframeError(f"Several data sets are called {repeated[0]!r}; give each once, under its own name.")
        data = dict(zip(names, items, strict=True))
    return {str(name): _dataset(item, options) for name, item in data.items()}


def _dataset(item: Any, options: Mapping[str, Any]) -> Dataset:
    if isinstance(item, str | os.PathLike):
        return read(item, **options)
    return as_dataset(*item) if isinstance(item, tuple) else as_dataset(item)


def make_studies(data: Mapping[str, Dataset], *, counts: Counts, join_copies: bool) -> dict[str, Study]:
    studies = {}
    for name, dataset in data.items():
        try:
            studies[name] = make_study(dataset, counts=counts, join_copies=join_copies)
        except MetaframeError as error:
            raise MetaframeError(f"{name}: {error}") from None
    return studies


@attrs.frozen(eq=False)
class Contest:
    studies: Mapping[str, Study]
    heats: list[Heat]
    budget: int
    folds: int
    size: tuple[int, int | None] | None

    @classmethod
    def between(
        cls,
        recipes: Mapping[str, Recipe],
        studies: Mapping[str, Study],
        n_genes: Size,
        budget: int,
        seeds: Sequence[int],
        folds: int,
    ) -> "Contest":
        """Check the request, and deal the folds, before any work."""
        if not studies or not seeds or budget < 1 or folds < 2:
            raise MetaframeError("A comparison needs at least 1 data set, 1 seed, 2 folds and a budget of 1.")
        heats = []
        for seed, (data, study) in product(seeds, studies.items()):  # a run cut short then has whole seeds
            try:
                plans = {name: make_plan(recipe, study.genes, n_genes, seed=seed) for name, recipe in recipes.items()}
                tests = [test for _, test in stratified_splits(study.y, study.groups, folds, seed=seed)]
            except MetaframeError as error:
                raise MetaframeError(f"{data}: {error}") from None
            for name, plan in plans.items():
                heats.append(Heat(data, name, study, entrants.budgeted(plan, budget), tests))
        size = None if n_genes is None else (heats[0].plan.least, np.array(n_genes).item(-1))
        return cls(studies, heats, budget, folds, size)

    @property
    def plans(self) -> dict[str, Plan]:
        return {heat.recipe: heat.plan for heat in self.heats}

    def run(self, runner: Runner) -> Comparison:
        """After the time limit, the result holds the runs whose folds all ended. Ctrl-C gives none."""
        tasks, plans = [task for heat in self.heats for task in heat.tasks], self.plans
        needs = needed_versions(plan.recipe for plan in plans.values())
        answers = runner.run(tasks, self.studies, needs, keep_going=True)
        if runner.control.interrupted:
            raise KeyboardInterrupt

        order = list(self.studies), list(plans)
        heats = sorted(self.heats, key=lambda heat: (order[0].index(heat.data), order[1].index(heat.recipe)))
        done = {heat: found for heat in heats if (found := heat.answers(answers))}
        runs = [heat.run(found) for heat, found in done.items()]
        summary, seeds = summaries(runs), sorted({heat.plan.seed for heat in heats})
        result = Comparison(
            finished=len(done) == len(heats),
            verdict=[],
            ranking=ranking(summary, len(self.studies), len(seeds)),
            summary=summary,
            runs=runs,
            folds=[fold for heat, found in done.items() for fold in heat.folds(found)],
            curves=curves(done),
            failures=list(_failures(heats, answers)),
            recipes=entrants.described(plans, self.budget),
            data={name: _source(study) for name, study in self.studies.items()},
            budget=self.budget,
            size=self.size,
            seeds=seeds,
            notes=self._notes(),
            versions=all_versions(),
        )
        return attrs.evolve(result, verdict=verdict(result))

    def _notes(self) -> list[str]:
        """Each note once, after the data sets that it is about."""
        about = defaultdict(list)
        for name, study in self.studies.items():
            folds = fold_notes("Validation", self.folds, np.array(study.classes), study.y, study.groups)
            for note in study.notes + folds:
                about[note].append(name)
        return [f"{', '.join(names)}: {note}" for note, names in about.items()]


def _failures(heats: Iterable[Heat], answers: Mapping[str, Any]) -> Iterator[Failure]:
    for heat in heats:
        for fold, task in enumerate(heat.tasks, 1):
            if isinstance(error := answers.get(task.name), Exception):
                message = str(error) if isinstance(error, MetaframeError) else f"{type(error).__name__}: {error}"
                yield Failure(data=heat.data, recipe=heat.recipe, seed=heat.plan.seed, fold=fold, error=message)


def _source(study: Study) -> Source:
    classes = dict(zip(study.classes, np.bincount(study.y).tolist(), strict=True))
    return Source(samples=len(study.y), genes=len(study.genes), classes=classes)
