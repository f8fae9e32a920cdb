"""The solver loop. A search repeats phases, and a phase is pick, moves, evaluate, keep."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from metaframe.arrays import Array, Ints
from metaframe.components import Outcome, Population, Problem, Step
from metaframe.components.control import State
from metaframe.errors import MetaframeError
from metaframe.search.evaluator import Evaluator

if TYPE_CHECKING:
    from metaframe.search.stage import Phase, Search


class Loop:
    """One run of a search on one pool."""

    def __init__(self, search: Search, problem: Problem) -> None:
        self.search, self.problem = search, problem
        self.evaluator = Evaluator(search.fitness, problem, search.size_weight)
        self.generation = self.improved_at = 0
        if state := problem.control.restore(problem.key):
            self._restore(state)
        else:
            genomes = self._first_genomes()[: self._proposals_left()]
            self.population = Population.founded(genomes, *self._evaluate(genomes))

    def run(self) -> Outcome:
        control = self.problem.control
        while not self._ended():
            if control.should_stop():
                break
            control.checkpoint(self.problem.key, self._state)
            self.generation += 1
            try:
                for phase in self.search.phase:
                    if self.generation % phase.every == 0:
                        self._run_phase(phase)
            except KeyboardInterrupt:
                control.interrupt()
                return self.evaluator.outcome(finished=False)
        control.checkpoint(self.problem.key, self._state, last=True)
        return self.evaluator.outcome(finished=self._ended())

    def _run_phase(self, phase: Phase) -> None:
        rng = self.problem.rng(phase.name, self.generation)
        step = self._step(rng)
        members = np.asarray(phase.pick.choose(step), dtype=np.int64)
        batch = self.search.batch or max(len(members), 1)
        for first in range(0, len(members), batch):
            if self._proposals_left() == 0:
                return
            self._breed(phase, members[first : first + batch], step if first == 0 else self._step(rng))

    def _breed(self, phase: Phase, members: Ints, step: Step) -> None:
        population, children = self.population, self.population.genomes.take(members, axis=0)
        step.members = members
        for position, move in enumerate(phase.moves):
            step.owner = f"{phase.name}/{position}"
            proposed = move.propose(children, step)
            blocks, odd = divmod(len(proposed), len(children))
            if odd or not blocks or proposed.shape[1:] != children.shape[1:]:
                raise MetaframeError(f"The move {move.name!r} made shape {proposed.shape} from {children.shape}.")
            children = self.search.representation.repair(proposed, step.space, step.rng)
            if blocks > 1:
                step.members = np.concatenate([step.members] * blocks)
        left = self._proposals_left()
        children, step.members, step.owner = children[:left], step.members[:left], f"{phase.name}/keep"
        scores, sizes = self._evaluate(children, phase.keep.floors(step))
        scores, sizes = np.concatenate((population.scores, scores)), np.concatenate((population.sizes, sizes))
        rows = phase.keep.survivors(scores, sizes, step)
        self.population = population.succeeded(rows, step.members, children, scores, sizes)

    def _evaluate(self, genomes: Array, floors: Array | None = None) -> tuple[Array, Ints]:
        scored = self.evaluator(self.search.representation.decode(genomes, self.problem.space), floors)
        if self.evaluator.best_row is not None:
            self.best, self.improved_at = genomes[self.evaluator.best_row], self.generation
        return scored

    def _first_genomes(self) -> Array:
        representation, space = self.search.representation, self.problem.space
        given = [*self.problem.starts, *([np.arange(space.most)] if self.search.start == "top" else [])]
        genomes = representation.sample(max(self.search.population, len(given)), space, self.problem.rng(""))
        for row, subset in enumerate(given):
            genomes[row] = representation.encode(np.sort(subset), space)
        return genomes

    def _step(self, rng: np.random.Generator) -> Step:
        return Step(
            problem=self.problem,
            representation=self.search.representation,
            population=self.population,
            best=self.best,
            rng=rng,
            generation=self.generation,
            progress=self.search.stop.progress(self.generation - 1, self.evaluator.proposals),
        )

    def _proposals_left(self) -> int | None:
        budget = self.search.stop.evaluations
        return None if budget is None else max(budget - self.evaluator.proposals, 0)

    def _ended(self) -> bool:
        space, stop = self.problem.space, self.search.stop
        return (
            space.least == space.size  # there is only one subset
            or space.kept == space.most
            or stop.progress(self.generation, self.evaluator.proposals) >= 1
            or (stop.stall is not None and self.generation - self.improved_at >= stop.stall)
            or (stop.score is not None and self.evaluator.best[0] >= stop.score)
        )

    def _state(self) -> State:
        own = {"clock": np.array([self.generation, self.improved_at]), "best_genome": self.best}
        return {**own, **self.population.state(), **self.evaluator.state()}

    def _restore(self, state: State) -> None:
        self.generation, self.improved_at = state["clock"].tolist()
        self.best, self.population = state["best_genome"], Population.restored(state)
        self.evaluator.restore(state)
