"""Laws of stages, filters and whole recipes."""

import tomllib
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from metaframe.components import Outcome, Problem, Stage
from metaframe.errors import MetaframeError
from metaframe.recipes import as_toml, load_recipe
from metaframe.selection.panel import choose
from metaframe.testing.laws.case import Case, require, require_array, require_same, require_subset
from metaframe.testing.probes import Pausing
from metaframe.testing.strategies import Scene, scenes

POOL, BUDGET = 10, 150


def require_resumes(run: Callable[[Problem], Outcome], scene: Scene, pause: int) -> None:
    whole, broken = Pausing(), Pausing(pause)
    expected = run(scene.problem(whole))
    run(scene.problem(broken))
    broken.patience = np.inf
    resumed = run(scene.problem(broken))
    mend = "Keep all that must last in `step.memory` or `step.shared`, or in a stage's checkpoint."
    require_same(
        {"outcome": expected, "state": whole.states},
        {"outcome": resumed, "state": broken.states},
        f"The resumed run differs in {{}}. {mend}",
    )


@attrs.frozen(kw_only=True)
class Run(Case):
    """Something that takes a problem to an outcome."""

    scene: Scene
    pause: int = 1
    """How often a run that is to be resumed may ask whether to stop, and hear no."""

    @classmethod
    def drawn(cls, parts: st.SearchStrategy[Any]) -> st.SearchStrategy["Run"]:
        return st.builds(cls, part=parts, scene=scenes(POOL), pause=st.integers(1, 4))

    def inputs(self) -> dict[str, Any]:
        return {"problem": self.scene.problem()}

    def act(self, problem: Problem, budget: int = BUDGET) -> Outcome:
        outcome: Outcome = self.part.budgeted(budget).narrow(problem)
        return outcome

    def law_resumes(self) -> None:
        """ends the same when it is saved, stopped and resumed"""
        require_resumes(self.act, self.scene, self.pause)


@attrs.frozen(kw_only=True)
class StageCase(Run):
    def act(self, problem: Problem, budget: int = BUDGET) -> Outcome:
        try:
            return super().act(problem, budget)
        except MetaframeError:
            if self._has_defaults():
                raise
            reject()  # a stage may refuse parameters that do not suit the problem, but not its own defaults

    def _has_defaults(self) -> bool:
        fields = attrs.fields(type(self.part))
        return all(getattr(self.part, f.name) == f.default for f in fields if isinstance(f.default, int | float | str))

    def _require_valid(self, outcome: Outcome) -> None:
        require(isinstance(outcome, Outcome), f"It must return an Outcome, not {type(outcome).__name__}.")
        space, genes = self.scene.space, require_array(outcome.genes, "The genes", "iu", 1)
        with_kept = np.append(genes, np.setdiff1d(np.arange(space.kept), genes))
        require_subset(with_kept, attrs.evolve(space, most=space.size))

    def law_valid(self) -> None:
        """passes on enough distinct genes of its pool"""
        self._require_valid(self.result())

    def law_budget(self) -> None:
        """keeps to a budget that it is given"""
        stage: Stage = self.part
        for budget in (1, 10 * self.pause) if stage.budgeted(1) != stage.budgeted(2) else ():
            outcome = self.act(self.scene.problem(), budget)
            require(outcome.history, "It reports no history. Score through an Evaluator, and return its `outcome()`.")
            require(outcome.history[-1][0] <= budget, f"It proposed {outcome.history[-1][0]} subsets, not {budget}.")

    def law_stops(self) -> None:
        """answers with its best so far when it is told to stop"""
        outcome = self.act(self.scene.problem(Pausing(0)), budget := 2000)
        self._require_valid(outcome)
        spent = outcome.history[-1][0] if outcome.history else 0
        require(spent < budget, "It spent its whole budget. Ask `problem.control.should_stop()` between batches.")
        if outcome.finished:
            whole = self.act(self.scene.problem(), budget)
            require_same(outcome, whole, "It was cut short in {}, yet says that it finished. Set `finished=False`.")


@attrs.frozen(kw_only=True)
class FilterCase(StageCase):
    def law_count(self) -> None:
        """ranks as many genes as it is asked for"""
        for count in (self.scene.space.least, self.scene.space.size):
            ranking = self.part.rank(self.scene.problem(), count)
            require(len(ranking) == count, f"Asked for {count} genes, it gave {len(ranking)}.")

    def law_ties(self) -> None:
        """ranks the earlier of two equal genes first"""
        problem, space = self.scene.problem(), self.scene.space
        if space.size - space.kept >= 2:
            problem.X[:, -1] = problem.X[:, space.kept]
            ranking = list(self.part.rank(problem, space.size))
            in_order = ranking.index(space.kept) < ranking.index(space.size - 1)
            require(in_order, f'Gene {space.size - 1} copies gene {space.kept}, but ranks above it. Sort "stable".')


@attrs.frozen(kw_only=True)
class RecipeCase(Run):
    """Each stage gets a small budget."""

    def act(self, problem: Problem, budget: int = BUDGET) -> Outcome:
        return choose(attrs.evolve(self.part, stage=tuple(s.budgeted(budget) for s in self.part.stage)), problem)

    def law_valid(self) -> None:
        """gives a panel of an allowed size, with the must-keep genes"""
        require_subset(self.result().genes, self.scene.space)

    def law_declared(self) -> None:
        """explains itself, and reads back the same from the TOML that a run's folder keeps"""
        require(self.part.description, "It has no `description` for `metaframe list` to show.")
        require(load_recipe(tomllib.loads(as_toml(self.part))) == self.part, "It holds a value that TOML cannot.")
