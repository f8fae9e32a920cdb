"""Genes laid out for neighbourhood measures, which need no discretisation."""

from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.kernels import neighbourhood as kernels
from metaframe.kernels.bits import BLOCK, Bits, class_members, exact_logs, in_blocks, words_for

_STEPS = 2**30
"""Scaled genes are rounded to this many steps, so that 32-bit integers, which compare twice as fast, hold them."""
_SLACK = 2 / _STEPS
"""In floating point 0.45 - 0.3 exceeds 0.15, and a distance of exactly delta must count however it was rounded."""
_MOST_WORDS = 2**18


def _steps(X: Floats) -> kernels.Int32s:
    """Each gene spread over 0 to _STEPS; a constant one is all 0."""
    least, most = X.min(axis=0), X.max(axis=0)
    spread = X - least
    spread /= np.where(most > least, most - least, 1) / _STEPS
    return np.asarray(np.rint(spread, out=spread), dtype=np.int32, order="C")


@attrs.frozen(eq=False)
class Neighbourhoods:
    """Samples are neighbours in a set of genes when they differ by at most delta in every one of them."""

    padded: Floats
    samples: int
    reach: float
    """Delta, and a little more."""

    @classmethod
    def of(cls, X: Floats, delta: float, *, scale: bool = True) -> "Neighbourhoods":
        """From (samples, genes). With `scale`, each gene is first spread over 0 to 1."""
        return cls.of_steps(_steps(X), delta) if scale else cls._laid_out(X, delta * (1 + _SLACK))

    @classmethod
    def of_steps(cls, steps: kernels.Int32s, delta: float) -> "Neighbourhoods":
        return cls._laid_out(steps / _STEPS, delta + _SLACK)

    @classmethod
    def _laid_out(cls, X: Floats, reach: float) -> "Neighbourhoods":
        made = cls(np.full((X.shape[1], 64 * words_for(len(X))), np.inf), len(X), reach)
        made.values[:] = X.T
        return made

    def __len__(self) -> int:
        return len(self.padded)

    def __getitem__(self, genes: slice | Ints) -> "Neighbourhoods":
        return Neighbourhoods(self.padded[genes], self.samples, self.reach)

    @property
    def values(self) -> Floats:
        """A writable view, (genes, samples)."""
        return self.padded[:, : self.samples]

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
    """Neighbourhood mutual information between subsets of scaled genes and the class."""

    def __init__(self, X: Floats, y: Ints, delta: float) -> None:
        self._steps, self._delta = _steps(X), min(delta, 1)
        self._own = class_members(y)[y]
        self._everyone = class_members(np.zeros_like(y)).repeat(len(y), axis=0)
        self._logs = exact_logs(len(y))
        self._entropy = self._terms(self._everyone).sum()

    @cached_property
    def genes(self) -> Neighbourhoods:
        return Neighbourhoods.of_steps(self._steps, self._delta)

    def shares(self, subsets: Subsets) -> Floats:
        """Each subset's information over the class's entropy: 1 when no sample has a neighbour of another class."""
        genes, subsets = self.genes, np.require(subsets, np.int64, ["C", "W"])
        impurities = kernels.impurities(genes.padded, subsets, genes.reach, self._everyone, self._own, self._logs)
        return np.asarray(1 - impurities / self._entropy)

    def ranking(self) -> Ints:
        """The varying genes, from the most informative alone to the least; of equals, the earlier first."""
        varying = np.flatnonzero(self._steps.max(axis=0))
        sums = self._impurities(in_blocks(self._steps, varying), self._everyone)
        return varying[np.argsort(sums[: len(varying)], kind="stable")]

    def forward(self, kept: int = 0) -> Iterator[int]:
        """The first `kept` genes, then always the varying gene that raises their joint information most.

        Of equals, the one that is best alone wins. When none raises it, a new round starts from no genes.
        """
        yield from range(kept)
        ranking = self.ranking()
        # The classes themselves are pure, so with no kept genes the first step starts a round.
        ranking, sets = ranking[ranking >= kept], self._joint(slice(kept)) if kept else self._own
        blocks = in_blocks(self._steps, ranking)
        barred = np.where(np.arange(len(blocks) * BLOCK) < len(ranking), 0, np.inf)
        for _ in ranking:
            left = self._terms(sets).sum()
            if left and (sums := self._impurities(blocks, sets, barred)).min() < left:
                place = sums.argmin()
            else:
                place, sets = barred.argmin(), self._everyone
            yield (gene := int(ranking[place]))
            barred[place], sets = np.inf, sets & self._joint(slice(gene, gene + 1))

    def _joint(self, genes: slice) -> Bits:
        return Neighbourhoods.of_steps(self._steps[:, genes], self._delta).joint()

    def _terms(self, sets: Bits) -> Floats:
        """Each sample's impurity. Their sum is the class's entropy less the information, times samples."""
        sizes, alike = (np.bitwise_count(bits).sum(axis=1) for bits in (sets, sets & self._own))
        return np.asarray(self._logs[sizes] - self._logs[alike])

    def _impurities(self, blocks: kernels.Int32s, sets: Bits, barred: Floats | None = None) -> Floats:
        """Of `sets` narrowed by each gene. Given inf for each gene that is barred, only the winner's is complete."""
        # A pure neighbourhood stays pure and adds nothing. The most mixed go first, to end lost races early.
        terms = self._terms(sets)
        mixed, racing = np.argsort(-terms)[: np.count_nonzero(terms)], barred is not None
        sums = np.zeros((len(blocks), BLOCK)) if barred is None else barred.reshape(-1, BLOCK).copy()
        reach = int((self._delta + _SLACK) * _STEPS)
        kernels.add_impurities(blocks, reach, mixed, sets, self._own, self._logs, racing, sums)
        return sums.ravel()
