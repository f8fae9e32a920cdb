"""Genes laid out for neighbourhood measures, which need no discretisation."""

from collections.abc import Iterator

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels import neighbourhood as kernels
from metaframe.kernels.bits import Bits, class_members, exact_logs, words_for

_SLACK = 1 + 1e-9
"""In floating point 0.45 - 0.3 exceeds 0.15, and a distance of exactly delta must count however it was scaled."""
_MOST_WORDS = 2**18


@attrs.frozen(eq=False)
class Neighbourhoods:
    """Samples are neighbours in a set of genes when they differ by at most delta in every one of them."""

    padded: Floats
    samples: int
    delta: float

    @classmethod
    def of(cls, X: Floats, delta: float, *, scale: bool = True) -> "Neighbourhoods":
        """From (samples, genes). With `scale`, each gene is first spread over 0 to 1."""
        samples, genes = X.shape
        made = cls(np.full((genes, 64 * words_for(samples)), np.inf), samples, float(delta))
        if scale:
            least, most = X.min(axis=0), X.max(axis=0)
            X = X - least
            X /= np.where(most > least, most - least, 1)
        made.values[:] = X.T
        return made

    def __len__(self) -> int:
        return len(self.padded)

    def __getitem__(self, genes: slice | Ints) -> "Neighbourhoods":
        return Neighbourhoods(self.padded[genes], self.samples, self.delta)

    @property
    def values(self) -> Floats:
        """A writable view, (genes, samples)."""
        return self.padded[:, : self.samples]

    @property
    def reach(self) -> float:
        return self.delta * _SLACK

    def varying(self) -> Ints:
        """Positions of the genes that are not constant."""
        return np.flatnonzero((self.values != self.values[:, :1]).any(axis=1))

    def joint(self) -> Bits:
        """Each sample's neighbours in all the genes together, (samples, words)."""
        sets: Bits = np.bitwise_and.reduce([np.bitwise_and.reduce(sets) for sets in self._batches()])
        return sets

    def redundancies(self, others: "Neighbourhoods") -> Floats:
        """NR of each gene with each of a few others."""
        theirs = kernels.neighbourhoods(others.padded, others.samples, others.reach)
        return np.concatenate([redundancy(*informations(sets, theirs)) for sets in self._batches()])

    def _batches(self) -> Iterator[Bits]:
        size = max(1, _MOST_WORDS // (self.samples * words_for(self.samples)))
        for start in range(0, len(self), size):
            yield kernels.neighbourhoods(self.padded[start : start + size], self.samples, self.reach)


def informations(sets: Bits, others: Bits) -> tuple[Floats, Floats]:
    """Mutual information and joint entropy, in nats, for each pair from two stacks of neighbourhoods."""
    samples = sets.shape[1]
    mutual, joint = kernels.informations(sets, others, exact_logs(samples))
    return mutual / samples, joint / samples


def redundancy(mutual: Floats, joint: Floats) -> Floats:
    """NR. Where all samples are neighbours there is nothing to share, and it is 0."""
    return mutual / np.where(joint > 0, joint, 1)


class ClassInformation:
    """Neighbourhood mutual information between subsets of genes and the class."""

    def __init__(self, genes: Neighbourhoods, y: Ints) -> None:
        self.genes = genes
        self._own = class_members(y)[y]
        self._everyone = class_members(np.zeros_like(y)).repeat(len(y), axis=0)
        self._unexplained = self._impurity(self._everyone)

    def shares(self, subsets: Subsets) -> Floats:
        """Each subset's information over the class's entropy: 1 when no sample has a neighbour of another class."""
        return 1 - self._impurities(np.require(subsets, np.int64, ["C", "W"]), self._everyone) / self._unexplained

    def ranking(self) -> Ints:
        """The varying genes, from the most informative alone to the least; of equals, the earlier first."""
        varying = self.genes.varying()
        return varying[np.argsort(self._impurities(varying.reshape(-1, 1), self._everyone), kind="stable")]

    def forward(self, kept: int = 0) -> Iterator[int]:
        """The first `kept` genes, then always the varying gene that raises their joint information most.

        Of equals, the one that is best alone wins. When none raises it, a new round starts from no genes.
        """
        yield from range(kept)
        ranking = self.ranking()
        candidates, sets = ranking[ranking >= kept], self.genes[:kept].joint() if kept else self._everyone
        while len(candidates):
            sums = self._impurities(candidates.reshape(-1, 1), sets, racing=True)
            place = int(sums.argmin())
            if sums[place] >= self._impurity(sets):
                place, sets = 0, self._everyone
            gene = int(candidates[place])
            yield gene
            candidates, sets = np.delete(candidates, place), sets & self.genes[gene : gene + 1].joint()

    def _impurity(self, sets: Bits) -> float:
        return float(self._impurities(np.full((1, 1), -1), sets)[0])

    def _impurities(self, subsets: Subsets, sets: Bits, *, racing: bool = False) -> Floats:
        # A pure neighbourhood stays pure and adds nothing. The most mixed go first, to end lost races early.
        strangers = np.bitwise_count(sets & ~self._own).sum(axis=1, dtype=np.int64)
        mixed = np.argsort(-strangers)[: np.count_nonzero(strangers)]
        genes, logs = self.genes, exact_logs(self.genes.samples)
        return kernels.impurities(genes.padded, subsets, genes.reach, mixed, sets, self._own, logs, racing)
