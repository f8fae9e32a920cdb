"""The population: one table of arrays, whose rows only the framework moves."""

import attrs
import numpy as np

from metaframe.arrays import Array, Floats, Ints
from metaframe.components.control import State


def beats(score: Array, size: Array, other_score: Array, other_size: Array) -> Array:
    """Where the first subset is strictly better: a higher score, or the same score with fewer genes."""
    better: Array = np.where(score == other_score, size < other_size, score > other_score)
    return better


def best_first(scores: Floats, sizes: Ints) -> Ints:
    """Positions from the best subset to the worst; equals stay in order."""
    return np.lexsort((sizes, -scores))


@attrs.define(kw_only=True, eq=False)
class Population:
    """Row i of every array belongs to member i. A child takes over its parent's history and memory."""

    genomes: Array
    scores: Floats
    """Never NaN: a subset that could not be scored has -inf."""
    sizes: Ints
    stalls: Ints
    """Children in a row that failed to replace the member."""
    wins: Ints
    """Times that a child replaced the member."""
    best_genomes: Array
    """The best genome that each member has had."""
    best_scores: Floats
    best_sizes: Ints
    memory: dict[str, Floats] = attrs.field(factory=dict)
    shared: dict[str, Floats] = attrs.field(factory=dict)

    @classmethod
    def founded(cls, genomes: Array, scores: Floats, sizes: Ints) -> "Population":
        zeros = np.zeros(len(genomes), dtype=np.int64)
        return cls(
            genomes=genomes,
            scores=scores,
            sizes=sizes,
            stalls=zeros,
            wins=zeros,
            best_genomes=genomes,
            best_scores=scores,
            best_sizes=sizes,
        )

    def __len__(self) -> int:
        return len(self.scores)

    def ranked(self) -> Ints:
        """Rows from the best member to the worst."""
        return best_first(self.scores, self.sizes)

    def succeeded(self, rows: Ints, parents: Ints, children: Array, scores: Floats, sizes: Ints) -> "Population":
        """The next population. `rows` point into `scores` and `sizes`, which hold the members, then the children."""
        count = len(self)
        is_child = rows >= count
        origin = np.concatenate((np.arange(count), parents)).take(rows)
        genomes = np.concatenate((self.genomes, children)).take(rows, axis=0)
        scores, sizes = scores.take(rows), sizes.take(rows)
        stalls = (self.stalls + np.bincount(parents, minlength=count)).take(origin)
        stalls[is_child] = 0
        best_genomes = self.best_genomes.take(origin, axis=0)
        best_scores, best_sizes = self.best_scores.take(origin), self.best_sizes.take(origin)
        if (improved := beats(scores, sizes, best_scores, best_sizes).nonzero()[0]).size:
            best_genomes[improved] = genomes[improved]
            best_scores[improved], best_sizes[improved] = scores[improved], sizes[improved]
        return Population(
            genomes=genomes,
            scores=scores,
            sizes=sizes,
            stalls=stalls,
            wins=self.wins.take(origin) + is_child,
            best_genomes=best_genomes,
            best_scores=best_scores,
            best_sizes=best_sizes,
            memory={key: column.take(origin, axis=0) for key, column in self.memory.items()},
            shared=self.shared,
        )

    def state(self) -> State:
        columns = attrs.asdict(self, recurse=False)
        private = {f"{kind}/{key}": array for kind in ("memory", "shared") for key, array in columns.pop(kind).items()}
        return columns | private

    @classmethod
    def restored(cls, state: State) -> "Population":
        def private(kind: str) -> dict[str, Floats]:
            return {key.removeprefix(kind): array.copy() for key, array in state.items() if key.startswith(kind)}

        columns = {name: state[name] for name in attrs.fields_dict(cls) if name in state}
        return cls(**columns, memory=private("memory/"), shared=private("shared/"))
