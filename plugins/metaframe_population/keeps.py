"""Ways to decide who lives on."""

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.components import Keep, Step, beats, best_first, component, param


@component("better")
class Better(Keep):
    """A member's best child replaces it when strictly better."""

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        count, heirs = len(step.population), step.heirs(scores, sizes)
        return np.where(beats(scores[heirs], sizes[heirs], scores[:count], sizes[:count]), heirs, np.arange(count))

    def floors(self, step: Step) -> Floats:
        return step.population.scores.take(step.members)


@component("always")
class Always(Keep):
    """A member's best child replaces it, better or not."""

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        return step.heirs(scores, sizes)


@component("children")
class Children(Keep):
    """The best children form the next generation, beside an elite; members fill any places left."""

    elite: int = param(1, "How many of the best members always stay.", least=0)

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        count, members = len(step.population), step.population.ranked()
        children = count + best_first(scores[count:], sizes[count:])
        return np.concatenate((members[: self.elite], children, members[self.elite :]))[:count]


@component("fittest")
class Fittest(Keep):
    """The best of members and children together."""

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        return best_first(scores, sizes)[: len(step.population)]

    def floors(self, step: Step) -> Floats:
        return np.full(len(step.members), step.population.scores.min())
