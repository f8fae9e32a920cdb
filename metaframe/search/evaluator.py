"""Scores batches of subsets, each distinct subset once, and remembers the best."""

import math

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints, Subsets, pad
from metaframe.components import Classifier, Fitness, Outcome, Problem
from metaframe.components.control import State
from metaframe.errors import MetaframeError
from metaframe.search.threads import threaded

CACHE_ENTRIES = 250_000
NO_FLOORS = np.empty(0)


class Evaluator:
    """The only way from a search to a fitness: it enforces the limits, counts the budget and builds the outcome.

    A search maximises (1 - size_weight) * fitness + size_weight * the share of the pool left out.
    """

    def __init__(self, fitness: Fitness, problem: Problem, size_weight: float = 0.0) -> None:
        from metaframe.kernels import subsets

        self.proposals = 0
        self.evaluations = 0
        self.best = (-math.inf, 0)
        """The best objective so far, and that subset's size."""
        self.best_row: int | None = None
        """Where in the last batch a new best was, if it held one."""
        space = self._space = problem.space
        self._limits = (int(space.size), int(space.least), int(space.most), int(space.kept))
        self._size_weight, self._kernels = float(size_weight), subsets
        settled = fitness.tuned(problem) if isinstance(fitness, Classifier) else fitness
        self._tuning = _changes(fitness, settled)
        self._score = threaded(settled.bind(problem), problem.control)
        # A key with the score NaN was met before, but not scored to the end.
        self._keys, self._cached, self._entries = np.zeros(0, np.uint64), np.empty(0), 0
        self._tried = np.empty(0)  # It only saves time, so it is neither rehashed nor stored.
        self._front_scores = np.full(space.most + 1, -np.inf)
        self._front: dict[int, Ints] = {}
        self._history: list[tuple[int, float]] = []

    def __call__(self, subsets: Subsets, floors: Floats | None = None) -> tuple[Floats, Ints]:
        """Each subset's objective and size. One that is sure to end below its floor may get -inf."""
        subsets, weight, records = np.ascontiguousarray(subsets, np.int64), self._size_weight, self._front_scores
        if 2 * (self._entries + len(subsets)) > len(self._keys):
            self._make_room(len(subsets))
        given = NO_FLOORS if floors is None else np.ascontiguousarray(floors, np.float64).reshape(len(subsets))
        needed, needed_floors, notes, new, broken = self._kernels.look_up(
            subsets, given, self._limits, weight, records, self._keys, self._cached, self._tried
        )
        if broken >= 0:
            raise MetaframeError(
                f"The search proposed {subsets[broken].tolist()}, which is no subset of {self._space}."
            )
        fresh = self._score(needed, None if floors is None else needed_floors) if len(needed) else NO_FLOORS
        fresh = np.ascontiguousarray(fresh, np.float64)
        if fresh.shape != (len(needed),):
            raise MetaframeError(f"The fitness gave scores of shape {fresh.shape} for {len(needed)} subsets.")
        objectives, record_rows = self._kernels.settle(fresh, notes, self._limits[0], weight, records, self._cached)
        self.proposals += len(subsets)
        self.evaluations += new
        self._entries += new
        self.best_row = None if self.best[1] else 0  # until a subset can be scored, any stands in as the best
        if len(record_rows):
            self._record(subsets, notes[0], objectives, record_rows)
        return objectives, notes[0]

    def _make_room(self, more: int) -> None:
        if self._entries > CACHE_ENTRIES:
            self._keys, self._entries = self._keys[:0], 0
        length = 1 << (4 * (self._entries + more) + 1024).bit_length()
        keys, cached = np.zeros(length, np.uint64), np.empty(length)
        self._kernels.rehash(self._keys, self._cached, keys, cached)
        self._keys, self._cached, self._tried = keys, cached, np.full(length, np.nan)

    def _record(self, subsets: Subsets, sizes: Ints, objectives: Floats, rows: Ints) -> None:
        for size, row in dict(zip(sizes[rows].tolist(), rows.tolist(), strict=True)).items():
            self._front[size] = np.sort(subsets[row])[-size:]
            if (objectives[row], -size) > (self.best[0], -self.best[1]):
                self.best, self.best_row = (float(objectives[row]), size), row
        if self.best_row is not None:
            self._history.append((self.proposals, float(self._front_scores[self.best[1]])))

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
            history=tuple(history.items()),
            front={size: (float(self._front_scores[size]), genes) for size, genes in sorted(self._front.items())},
            details={"tuned": self._tuning} if self._tuning else {},
            finished=finished,
        )

    def state(self) -> State:
        return {
            "counts": np.array([self.proposals, self.evaluations, len(self._keys)]),
            "best": np.array(self.best),
            "keys": self._keys[self._keys != 0],
            "cached": self._cached[self._keys != 0],
            "front": pad(self._front.values()),
            "front_scores": self._front_scores.copy(),
            "history": np.array(self._history),
        }

    def restore(self, state: State) -> None:
        self.proposals, self.evaluations, length = state["counts"].tolist()
        self.best = float(state["best"][0]), int(state["best"][1])
        self._keys, self._cached, self._entries = np.zeros(length, np.uint64), np.empty(length), len(state["keys"])
        self._tried = np.full(length, np.nan)
        self._kernels.rehash(state["keys"], state["cached"], self._keys, self._cached)
        self._front = {int((row >= 0).sum()): row[row >= 0] for row in state["front"]}
        self._front_scores = state["front_scores"].copy()
        self._history = [(int(spent), score) for spent, score in state["history"].tolist()]


def _changes(before: Fitness, after: Fitness) -> dict[str, object]:
    if after is before:
        return {}
    old, new = (attrs.asdict(fitness, recurse=False) for fitness in (before, after))  # type: ignore[arg-type]
    return {name: value for name, value in new.items() if value is not old[name]}
