"""Scores batches of subsets, each distinct subset once, and remembers the best."""

import math
from itertools import repeat

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints, Subsets, pad
from metaframe.components import Classifier, Fitness, Outcome, Problem, best_first
from metaframe.components.control import State
from metaframe.errors import MetaframeError
from metaframe.search.threads import threaded

CACHE_ENTRIES = 250_000
DECIMALS = 12  # equal scores may differ in their last bits, and a tie must go to the smaller subset
MARGIN = 1e-9  # keeps that rounding from pushing a tie under a floor


class Evaluator:
    """The only way from a search to a fitness: it enforces the limits, counts the budget and builds the outcome.

    A search maximises (1 - size_weight) * fitness + size_weight * the share of the pool left out.
    """

    def __init__(self, fitness: Fitness, problem: Problem, size_weight: float = 0.0) -> None:
        from metaframe.kernels.subsets import canonical

        self.proposals = 0
        self.evaluations = 0
        self.best = (-math.inf, 0)
        """The best objective so far, and that subset's size."""
        self.best_row: int | None = None
        """Where in the last batch a new best was, if it held one."""
        self._space, self._size_weight, self._canonical = problem.space, size_weight, canonical
        settled = fitness.tuned(problem) if isinstance(fitness, Classifier) else fitness
        self._tuning = _changes(fitness, settled)
        self._score = threaded(settled.bind(problem), problem.control.threads)
        self._cache: dict[int, float] = {}  # NaN: met before, but not scored to the end
        self._front_scores = np.full(problem.space.most + 1, -np.inf)
        self._front: dict[int, Ints] = {}
        self._history: list[tuple[int, float]] = []

    def __call__(self, subsets: Subsets, floors: Floats | None = None) -> tuple[Floats, Ints]:
        """Each subset's objective and size. One that is sure to end below its floor may get -inf."""
        space = self._space
        ordered, sizes, keys, broken = self._canonical(
            np.ascontiguousarray(subsets, dtype=np.int64), space.size, space.least, space.most, space.kept
        )
        if broken >= 0:
            raise MetaframeError(f"The search proposed {subsets[broken].tolist()}, which is no subset of {space}.")
        records = self._front_scores.take(sizes)
        if floors is not None:
            # A subset that would be the best of its size is worth finishing, whatever the keep needs.
            floors = np.minimum(self._fitness_for(floors, sizes), records) - MARGIN
        scores = self._scores(ordered, keys.tolist(), floors)
        objectives = self._objective(scores, sizes)
        self.proposals += len(scores)
        self.best_row = None
        if (scores > records).any() or not self._front:
            self._record(ordered, sizes, scores, objectives)
        return objectives, sizes

    def _scores(self, subsets: Subsets, keys: list[int], floors: Floats | None) -> Floats:
        cache = self._cache
        if len(cache) > CACHE_ENTRIES:
            cache.clear()
        scores = np.fromiter(map(cache.get, keys, repeat(math.nan)), np.float64, len(keys))
        unknown = np.isnan(scores).nonzero()[0]
        if not unknown.size:
            return scores
        if floors is not None:
            unknown = unknown[(-floors[unknown]).argsort()]  # of a repeated subset, the lowest floor comes last
        asked = [keys[row] for row in unknown.tolist()]
        row_of = dict(zip(asked, unknown.tolist(), strict=True))
        rows = np.fromiter(row_of.values(), np.int64, len(row_of))
        fresh = np.asarray(self._score(subsets[rows], None if floors is None else floors[rows]), dtype=np.float64)
        fresh = np.where(fresh == -np.inf, np.nan, np.fmax(fresh.round(DECIMALS), -np.inf))
        known = len(cache)
        cache.update(zip(row_of, fresh.tolist(), strict=True))
        self.evaluations += len(cache) - known
        scores[unknown] = fresh if len(rows) == len(asked) else [cache[key] for key in asked]
        return np.fmax(scores, -np.inf, out=scores)

    def _bonus(self, sizes: Ints) -> Floats:
        return self._size_weight * (1 - sizes / self._space.size)

    def _objective(self, scores: Floats, sizes: Ints) -> Floats:
        if not self._size_weight:
            return scores
        return ((1 - self._size_weight) * scores + self._bonus(sizes)).round(DECIMALS)

    def _fitness_for(self, objectives: Floats, sizes: Ints) -> Floats:
        return (objectives - self._bonus(sizes)) / (1 - self._size_weight) if self._size_weight else objectives

    def _record(self, subsets: Subsets, sizes: Ints, scores: Floats, objectives: Floats) -> None:
        order = best_first(objectives, sizes)
        for row in order[np.unique(sizes[order], return_index=True)[1]]:
            size = int(sizes[row])
            if scores[row] > self._front_scores[size] or size not in self._front:
                self._front_scores[size], self._front[size] = scores[row], subsets[row, :size].copy()
        top = int(order[0])
        if not self._history or (objectives[top], -sizes[top]) > (self.best[0], -self.best[1]):
            self.best, self.best_row = (float(objectives[top]), int(sizes[top])), top
            self._history.append((self.proposals, float(scores[top])))

    def outcome(self, *, finished: bool = True) -> Outcome:
        """The best subset so far, as a stage's answer."""
        size = self.best[1]
        score = float(self._front_scores[size])
        if score == -math.inf:
            raise MetaframeError("No subset could be scored: the fitness gave NaN for all. Try other folds or scoring.")
        history = dict([*self._history, (self.proposals, score)])
        return Outcome(
            genes=self._front[size],
            score=score,
            evaluations=self.evaluations,
            history=tuple((spent, best) for spent, best in history.items() if best > -math.inf),
            front={
                size: (float(self._front_scores[size]), genes)
                for size, genes in sorted(self._front.items())
                if self._front_scores[size] > -math.inf
            },
            details={"tuned": self._tuning} if self._tuning else {},
            finished=finished,
        )

    def state(self) -> State:
        return {
            "counts": np.array([self.proposals, self.evaluations]),
            "best": np.array(self.best),
            "keys": np.fromiter(self._cache, np.uint64, len(self._cache)),
            "cached": np.fromiter(self._cache.values(), np.float64, len(self._cache)),
            "front": pad(self._front.values()),
            "front_scores": self._front_scores.copy(),
            "history": np.array(self._history),
        }

    def restore(self, state: State) -> None:
        self.proposals, self.evaluations = state["counts"].tolist()
        self.best = float(state["best"][0]), int(state["best"][1])
        self._cache = dict(zip(state["keys"].tolist(), state["cached"].tolist(), strict=True))
        self._front = {int((row >= 0).sum()): row[row >= 0] for row in state["front"]}
        self._front_scores = state["front_scores"].copy()
        self._history = [(int(spent), score) for spent, score in state["history"].tolist()]


def _changes(before: Fitness, after: Fitness) -> dict[str, object]:
    if after is before:
        return {}
    old, new = (attrs.asdict(fitness, recurse=False) for fitness in (before, after))  # type: ignore[arg-type]
    return {name: value for name, value in new.items() if value is not old[name]}
