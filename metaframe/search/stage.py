"""The `search` stage, as recipes declare it."""

from collections.abc import Iterator
from typing import Literal

import attrs
import numpy as np

from metaframe.components import Fitness, Keep, Move, Outcome, Pick, Problem, Representation, Stage, component, param
from metaframe.registry import part
from metaframe.search.loop import Loop


@attrs.frozen(kw_only=True)
class Stop:
    """When a search ends: at the first limit that it reaches."""

    generations: int | None = param(None, "The most generations; 100 when there is no budget either.", least=0)
    evaluations: int | None = param(None, "The budget of all rounds together: subsets proposed, new or not.", least=1)
    stall: int | None = param(None, "The most generations in a row without a new best.", least=1)
    score: float | None = param(None, "A score that is good enough.")

    def progress(self, generations: int, proposals: int) -> float:
        """The share of the run that is over, 0 to 1."""
        # Even under a budget generations are bounded, as phases may pick nobody and so spend nothing.
        most = self.generations if self.generations is not None else self.evaluations or 100
        return min(max(generations / most if most else 1, proposals / (self.evaluations or np.inf)), 1)


@attrs.frozen(kw_only=True)
class Phase:
    """One pass of pick, moves, evaluate and keep."""

    name: str = param("main", "Names the phase in settings, and seeds its random numbers.")
    every: int = param(1, "Run in every n-th generation.", least=1)
    pick: Pick = part(Pick, "all", "The members to work on.")
    moves: tuple[Move, ...] = param((), "Applied in order to make the children.")
    keep: Keep = part(Keep, "better", "Who lives on.")

    def faults(self) -> Iterator[str]:
        if not self.moves:
            yield 'needs at least one move, such as moves = ["mutation"].'


@component("search")
class Search(Stage):
    """Evolves a population of subsets through phases, and passes on the best subset that it met."""

    representation: Representation = part(Representation, "index", "How a subset is written as a genome.")
    fitness: Fitness = part(Fitness, "svm", "What scores a subset.")
    size_weight: float = param(0.0, "The part of the objective that rewards leaving genes out.", least=0, most=0.999)
    population: int = param(40, "How many members.", least=1, most=1_000_000)
    start: Literal["random", "top"] = param("random", "With top, one member starts as the first genes of the pool.")
    batch: int | None = param(None, "Members a phase updates at a time; left out, all that it picks.", least=1)
    rounds: int = param(1, "The most times to search, each time among the last winner's genes.", least=1)
    stop: Stop = param(Stop(), "When a round ends.")
    phase: tuple[Phase, ...] = param((), "The phases of one generation, in order.")

    def faults(self) -> Iterator[str]:
        names = [phase.name for phase in self.phase]
        if not names:
            yield "needs at least one [[stage.phase]]."
        for name in sorted({name for name in names if names.count(name) > 1}):
            yield f"has several phases named {name!r}; give each its own name."
        for phase in self.phase:
            for move in phase.moves:
                if move.traits and not move.traits & self.representation.traits:
                    yield (
                        f"the move {move.name!r} in phase {phase.name!r} needs a representation that is "
                        f"{' or '.join(sorted(move.traits))}, which {self.representation.name!r} is not."
                    )

    def budgeted(self, evaluations: int) -> "Search":
        # Rounds need their own ending, or the first would spend it all.
        stop = attrs.evolve(self.stop, evaluations=evaluations) if self.rounds > 1 else Stop(evaluations=evaluations)
        return self._until(stop)

    def _until(self, stop: Stop) -> "Search":
        return attrs.evolve(self, stop=stop)  # type: ignore[misc]

    def narrow(self, problem: Problem) -> Outcome:
        outcome = Loop(self, attrs.evolve(problem, key=(*problem.key, 0))).run()
        pools = [problem.space.size, len(outcome.genes)]
        for round_ in range(1, self.rounds):
            left = self.stop.evaluations and self.stop.evaluations - outcome.history[-1][0]
            if pools[-1] == pools[-2] or not outcome.finished or (left is not None and left < self.population):
                break
            # The last winner takes part, so that a round never ends worse than the one before.
            smaller = attrs.evolve(
                problem.narrowed(outcome.genes), key=(*problem.key, round_), starts=(np.arange(pools[-1]),)
            )
            outcome = outcome.then(Loop(self._until(attrs.evolve(self.stop, evaluations=left)), smaller).run())
            pools.append(len(outcome.genes))
        return attrs.evolve(outcome, details={**outcome.details, "pools": pools}) if self.rounds > 1 else outcome
