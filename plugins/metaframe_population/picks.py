"""Ways to choose the members that a phase works on."""

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.components import Pick, Step, component, param


def _count(share: float, step: Step) -> int:
    return max(1, round(share * len(step.population)))


@component("all")
class All(Pick):
    """Every member, once."""

    def choose(self, step: Step) -> Ints:
        return np.arange(len(step.population))


@component("best")
class Best(Pick):
    """The best members."""

    share: float = param(0.5, "The part of the population to pick.", above=0, most=1)

    def choose(self, step: Step) -> Ints:
        return step.population.ranked()[: _count(self.share, step)]


@component("worst")
class Worst(Pick):
    """The worst members."""

    share: float = param(0.5, "The part of the population to pick.", above=0, most=1)

    def choose(self, step: Step) -> Ints:
        return step.population.ranked()[-_count(self.share, step) :]


@component("roulette")
class Roulette(Pick):
    """Members drawn in proportion to their scores; negative scores are first shifted up to zero."""

    share: float = param(1.0, "Draws, as a part of the population.", above=0, most=10)

    def choose(self, step: Step) -> Ints:
        weights = step.population.scores
        if weights.min() <= 0:
            scored = np.isfinite(weights)
            weights = np.where(scored, weights - weights.min(where=scored, initial=0), 0)
            if not weights.any():
                weights = scored + float(not scored.any())
        wheel: Floats = weights.cumsum()
        spins: Floats = step.rng.random(_count(self.share, step)) * wheel[-1]
        return np.searchsorted(wheel[:-1], spins, side="right")


@component("tournament")
class Tournament(Pick):
    """The winners of contests between random members."""

    size: int = param(2, "Members in each contest.", least=1, most=1000)
    share: float = param(1.0, "Contests, as a part of the population.", above=0, most=10)

    def choose(self, step: Step) -> Ints:
        return step.contest(step.population.ranked(), _count(self.share, step), self.size)


@component("stalled")
class Stalled(Pick):
    """The members that have gone longest without being replaced, once past a limit."""

    limit: int = param(5, "Failed children that a member may have in a row.", least=0)
    count: int = param(1, "The most members to pick.", least=1)

    def choose(self, step: Step) -> Ints:
        stalls = step.population.stalls
        longest = (-stalls).argsort(kind="stable")[: self.count]
        return longest[stalls[longest] > self.limit]
