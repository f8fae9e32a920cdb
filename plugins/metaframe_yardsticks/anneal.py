import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.components import Keep, Step, component, param


@component("anneal")
class Metropolis(Keep):
    """A worse child may replace its parent, with a chance that falls as the search cools."""

    hot: float = param(
        0.016, "The first temperature: a loss of score that is accepted one time in e.", above=0, most=1e6
    )
    cold: float = param(0.008, "The last temperature.", above=0, most=1e6)

    def floors(self, step: Step) -> Floats:
        temperature = self.hot * (self.cold / self.hot) ** step.progress
        lowest: Floats = step.population.scores.take(step.members) + temperature * np.log1p(-step.luck)
        return lowest

    def survivors(self, scores: Floats, sizes: Ints, step: Step) -> Ints:
        count = len(step.population)
        passed = scores[count:] >= self.floors(step)
        rows = np.arange(count)
        rows.put(step.members[passed], count + passed.nonzero()[0])
        return rows
